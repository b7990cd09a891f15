import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { RuleEvidence } from '@/components/rules/rule-links';
import { Badge } from '@/components/ui/badge';
import type { Snapshot } from '@/lib/day/types';
import { isGuessed, type Edge, type EdgeWindow } from '@/lib/graph/types';
import { familyOf } from '@/lib/model/family';
import { Excerpt, KindBadge, TableLink } from './parts';

function WindowText({ window }: { window: EdgeWindow }): ReactNode {
  const t = useTranslations('dependencies.window');
  if (window.kind === 'usual') return t('usual');
  if (window.kind === 'declared') return t('declared', { name: window.name });
  if (window.kind === 'sensor')
    return window.daysBack === null ? t('guessed') : t('daysBack', { count: window.daysBack });
  if (window.kind === 'started')
    return window.asset === null ? t('triggered') : t('asset', { asset: window.asset });
  if (window.first === window.last && window.last <= 0)
    return t('daysBack', { count: Math.abs(window.last) });
  const day = (offset: number): string =>
    offset === 0 ? 'T' : `T${offset > 0 ? '+' : ''}${offset}`;
  return t('range', { first: day(window.first), last: day(window.last) });
}

export function EdgeEvidence({ snapshot, edge }: { snapshot: Snapshot; edge: Edge }): ReactNode {
  const t = useTranslations('dependencies.edge');
  const { workflows } = snapshot.catalog;
  const task = (workflowCode: string, taskCode: string | null): string => {
    if (taskCode === null) return t('wholeWorkflow');
    const member = familyOf(snapshot.catalog, workflows.get(workflowCode)!).tasks.get(taskCode);
    if (!member) return t('deletedTask', { code: taskCode });
    return member.caller ? `${member.owner.name} / ${member.task.name}` : member.task.name;
  };
  const declared = edge.kind === 'declared';
  const facts: [string, ReactNode, string?][] = [
    [
      t(edge.window.kind === 'started' ? 'starter' : declared ? 'awaited' : 'writer'),
      task(edge.upstream, edge.writingTask),
      edge.evidence?.write,
    ],
    [
      t(declared ? 'waiter' : 'reader'),
      task(edge.downstream, edge.readingTask),
      edge.evidence?.read,
    ],
    [t('window'), <WindowText key="window" window={edge.window} />],
  ];
  if (edge.through) facts.push([t('through'), workflows.get(edge.through)?.name]);
  if (edge.alternatives.length > 0) {
    facts.push([
      t('alternatives'),
      edge.alternatives
        .map(({ workflowCode }) => workflows.get(workflowCode)?.name ?? workflowCode)
        .join(', '),
    ]);
  }
  return (
    <li className="rounded-lg border p-3">
      <p className="mb-2 flex flex-wrap items-center gap-2">
        <KindBadge kind={edge.kind} />
        {isGuessed(edge) && <Badge tone="warning">{t('guessed')}</Badge>}
        {edge.table ? (
          <TableLink table={edge.table} />
        ) : edge.followOn ? (
          <RuleEvidence snapshot={snapshot} target={edge.downstream} />
        ) : (
          <span className="text-muted">{t(edge.kind)}</span>
        )}
      </p>
      <dl className="space-y-2">
        {facts.map(([term, value, excerpt]) => (
          <div key={term}>
            <dt className="text-xs text-muted">{term}</dt>
            <dd className="wrap-anywhere">
              {value}
              {excerpt && <Excerpt>{excerpt}</Excerpt>}
            </dd>
          </div>
        ))}
      </dl>
      {edge.readsUnknownParts && <p className="mt-2 text-muted">{t('unknownParts')}</p>}
    </li>
  );
}
