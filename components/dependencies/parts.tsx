import { ArrowRight } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { Fragment, type ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import type { Snapshot } from '@/lib/day/types';
import type { Ends } from '@/lib/graph/pairs';
import type { BlindSpot, Edge } from '@/lib/graph/types';
import { tableKey, type TableName } from '@/lib/lineage/types';
import { isHidden } from '@/lib/model/hidden';
import { dependenciesHref, pairHref } from './href';
import type { ViewProps } from './query';

const KIND_TONES: Record<Edge['kind'], Tone> = {
  declared: 'neutral',
  inferred: 'info',
  manual: 'accent',
};

export function KindBadge({ kind }: { kind: Edge['kind'] }): ReactNode {
  const t = useTranslations('dependencies.kind');
  return <Badge tone={KIND_TONES[kind]}>{t(kind)}</Badge>;
}

export function WorkflowLink({ snapshot, code }: { snapshot: Snapshot; code: string }): ReactNode {
  const t = useTranslations('dependencies');
  const workflow = snapshot.catalog.workflows.get(code);
  if (!workflow) return <span className="text-muted">{t('deletedWorkflow', { code })}</span>;
  if (isHidden(code)) return <span className="text-muted">{workflow.name}</span>;
  return (
    <Link
      prefetch={false}
      href={dependenciesHref({ workflow: code })}
      title={workflow.project.name}
      className="font-medium text-ink wrap-anywhere hover:underline"
    >
      {workflow.name}
    </Link>
  );
}

/** Each workflow feeds the next. */
export function WorkflowChain({
  snapshot,
  codes,
}: {
  snapshot: Snapshot;
  codes: string[];
}): ReactNode {
  const t = useTranslations('dependencies');
  return codes.map((code, index) => (
    <Fragment key={index}>
      {index > 0 && (
        <ArrowRight
          role="img"
          aria-hidden={false}
          aria-label={t('feeds')}
          className="mx-1.5 inline size-3.5 text-faint"
        />
      )}
      <WorkflowLink snapshot={snapshot} code={code} />
    </Fragment>
  ));
}

export function TableLink({ table }: { table: TableName }): ReactNode {
  return (
    <Link
      prefetch={false}
      href={dependenciesHref({ table: tableKey(table) })}
      className="link font-mono text-xs wrap-anywhere"
    >
      {table.name}
    </Link>
  );
}

export function EvidenceButton({ snapshot, query, pair }: ViewProps & { pair: Ends }): ReactNode {
  const t = useTranslations('dependencies');
  const nameOf = (code: string): string => snapshot.catalog.workflows.get(code)?.name ?? code;
  const label = t('evidenceFor', {
    upstream: nameOf(pair.upstream),
    downstream: nameOf(pair.downstream),
  });
  return (
    <Button size="sm" asChild>
      <Link prefetch={false} scroll={false} href={pairHref(query, pair)} aria-label={label}>
        {t('evidence')}
      </Link>
    </Button>
  );
}

/** Only for text whose credentials are already masked. */
export function Excerpt({ children }: { children: string }): ReactNode {
  return (
    <pre className="mt-1 rounded bg-sunken px-2 py-1.5 font-mono text-xs whitespace-pre-wrap text-ink wrap-anywhere">
      {children}
    </pre>
  );
}

export function UnreadScript({ spot }: { spot: BlindSpot }): ReactNode {
  const t = useTranslations('dependencies.unread');
  return (
    <>
      <p className="text-muted wrap-anywhere">{t(spot.reason, { task: spot.task })}</p>
      {spot.detail && <Excerpt>{spot.detail}</Excerpt>}
    </>
  );
}

export function Section({
  title,
  action,
  children,
}: {
  title: ReactNode;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="card min-w-0">
      <div className="flex min-h-11 flex-wrap items-center justify-between gap-x-2 border-b px-3 py-1.5">
        <h2 className="font-semibold">{title}</h2>
        {action}
      </div>
      {children}
    </section>
  );
}
