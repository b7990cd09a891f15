import { Plus } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { SCHEDULER_NAMES } from '@/lib/model/scheduler';
import { isGuessed } from '@/lib/graph/types';
import { edgesOn, kindsOf, pairsOf, SIDES, tablesOf, type Side } from '@/lib/graph/pairs';
import type { Workflow } from '@/lib/model/catalog';
import { FocusHeader } from './focus-header';
import { dependenciesHref, withoutPanel } from './href';
import { NeighbourhoodGraph } from './neighbourhood-graph';
import { PagedList } from './paged-list';
import { EvidenceButton, KindBadge, Section, TableLink, UnreadScript, WorkflowLink } from './parts';
import { PolicyForm } from './policy-form';
import type { ViewProps } from './query';

const SHOWN = 50;

type WorkflowProps = ViewProps & { workflow: Workflow };

function Neighbours({
  snapshot,
  query,
  workflow,
  side,
}: WorkflowProps & { side: Side }): ReactNode {
  const t = useTranslations('dependencies');
  const { graph, catalog } = snapshot;
  const near = side === 'upstream' ? 'downstream' : 'upstream';
  const inForce = pairsOf(edgesOn(graph, workflow.code, side));
  const ignored = pairsOf(graph.ignored.filter((edge) => edge[near] === workflow.code));
  return (
    <Section
      title={t(`side.${side}`, { count: inForce.length })}
      action={
        <Button size="sm" variant="ghost" asChild>
          <Link
            prefetch={false}
            scroll={false}
            href={dependenciesHref({ ...withoutPanel(query), add: side })}
          >
            <Plus aria-hidden />
            {t(`add.${side}`)}
          </Link>
        </Button>
      }
    >
      <PagedList
        items={[...inForce, ...ignored]}
        page={query[`${side}Page`]}
        hrefOf={(page) => dependenciesHref({ ...query, [`${side}Page`]: page })}
        empty={t(`none.${side}`)}
      >
        {(pair) => {
          const other = catalog.workflows.get(pair[side]);
          return (
            <>
              <div className="min-w-0 flex-1">
                <WorkflowLink snapshot={snapshot} code={pair[side]} />{' '}
                <span className="ml-1 text-xs text-muted">
                  {other === workflow ? t('ownEarlierRun') : other?.project.name}
                </span>
                <p className="mt-0.5 flex flex-wrap items-center gap-x-1.5 gap-y-0.5 text-xs text-muted wrap-anywhere">
                  {ignored.includes(pair) ? (
                    <Badge tone="warning">{t('ignored')}</Badge>
                  ) : (
                    kindsOf(pair.edges).map((kind) => <KindBadge key={kind} kind={kind} />)
                  )}
                  {other?.online === false && <Badge tone="warning">{t('offline')}</Badge>}
                  {pair.edges.some(isGuessed) && <Badge tone="warning">{t('edge.guessed')}</Badge>}
                  {tablesOf(pair.edges).join(' · ')}
                </p>
              </div>
              <EvidenceButton snapshot={snapshot} query={query} pair={pair} />
            </>
          );
        }}
      </PagedList>
    </Section>
  );
}

function Tables({ snapshot, workflow }: Omit<WorkflowProps, 'query'>): ReactNode {
  const t = useTranslations('dependencies.tables');
  const tables = [...snapshot.graph.tables.values()];
  return (
    <Section title={t('title')}>
      <dl className="space-y-2 p-3">
        {(['readers', 'writers'] as const).map((role) => {
          const used = tables.filter((table) => table[role].includes(workflow.code));
          return (
            <div key={role}>
              <dt className="text-xs text-muted">{t(role)}</dt>
              {used.slice(0, SHOWN).map((table, index) => (
                <dd key={index}>
                  <TableLink table={table} />{' '}
                  <span className="text-xs text-muted">{table.catalog}</span>{' '}
                  {table.shared && <Badge tone="warning">{t('shared')}</Badge>}
                </dd>
              ))}
              {used.length === 0 && <dd>{t('none')}</dd>}
              {used.length > SHOWN && <dd>{t('more', { count: used.length - SHOWN })}</dd>}
            </div>
          );
        })}
      </dl>
    </Section>
  );
}

export function WorkflowView({
  schedulerHref,
  ...props
}: WorkflowProps & { schedulerHref: string | null }): ReactNode {
  const t = useTranslations('dependencies');
  const { snapshot, query, workflow } = props;
  const focus = { kind: 'workflow', key: workflow.code } as const;
  const spots = snapshot.graph.blindSpots.filter((spot) => spot.workflowCode === workflow.code);
  const dangling = snapshot.graph.dangling.filter((it) => it.workflowCode === workflow.code);
  return (
    <>
      <FocusHeader
        focus={focus}
        name={workflow.name}
        schedulerHref={schedulerHref}
        scheduler={SCHEDULER_NAMES[snapshot.schedulerOf(workflow.code).kind]}
        description={
          <p className="wrap-anywhere">
            {!workflow.online && (
              <Badge tone="warning" className="mr-1.5">
                {t('offline')}
              </Badge>
            )}
            {[workflow.project.name, workflow.description].filter(Boolean).join(' · ')}
          </p>
        }
      />
      <div className="space-y-4">
        <NeighbourhoodGraph snapshot={snapshot} query={query} focus={focus} />
        <div className="grid grid-cols-1 items-start gap-4 md:grid-cols-2 xl:grid-cols-3">
          {SIDES.map((side) => (
            <Neighbours key={side} {...props} side={side} />
          ))}
          <div className="space-y-4">
            {spots.length + dangling.length > 0 && (
              <Section title={t('blindSpots')}>
                <ul className="space-y-2 p-3">
                  {dangling.map(({ task, missingCode }, index) => (
                    <li key={index} className="text-muted wrap-anywhere">
                      {t('dangling', { task, code: missingCode })}
                    </li>
                  ))}
                  {spots.slice(0, SHOWN).map((spot, index) => (
                    <li key={index}>
                      <UnreadScript spot={spot} />
                    </li>
                  ))}
                  {spots.length > SHOWN && (
                    <li>{t('tables.more', { count: spots.length - SHOWN })}</li>
                  )}
                </ul>
              </Section>
            )}
            <Section title={t('policy.title')}>
              <div className="p-3">
                <PolicyForm
                  workflowCode={workflow.code}
                  policy={snapshot.decisions.policies.get(workflow.code)}
                />
              </div>
            </Section>
            <Tables snapshot={snapshot} workflow={workflow} />
          </div>
        </div>
      </div>
    </>
  );
}
