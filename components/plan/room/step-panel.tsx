import { ExternalLink, Network } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { dependenciesHref } from '@/components/dependencies/href';
import { PolicyForm } from '@/components/dependencies/policy-form';
import { useServerData } from '@/components/timeline/use-server-data';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { SidePanel } from '@/components/ui/side-panel';
import { Skeleton } from '@/components/ui/skeleton';
import { SECOND } from '@/lib/model/time';
import { adviceFor, isContradicted, isDone, isLaunched, isRejection } from '@/lib/plan/progress';
import type { StepDetails, StepRow } from '@/lib/plan/room-types';
import { Chain } from '../chain';
import { fetchJson } from '../fetch-json';
import { PhaseBadge } from '../phase-badge';
import { ShortList } from '../side-card';
import { SCHEDULER_NAMES } from '@/lib/model/scheduler';
import { actionKey } from '../plan-words';
import { ActionBadge, WarningBadge, warningsBeside } from '../step-badges';
import { StepDatesView } from '../step-dates';
import { StepHazards } from '../step-hazards';
import { FetchedLog } from './plan-log';
import { useRoom } from './room-context';
import { VerbButtons } from './verbs';

const UPSTREAMS_SHOWN = 100;

function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="space-y-1.5 wrap-anywhere">
      <h3 className="font-semibold">{title}</h3>
      {children}
    </section>
  );
}

function Standing({ row }: { row: StepRow }): ReactNode {
  const { words, progress, stateOf, rowOf } = useRoom();
  const state = stateOf(row.id);
  const { verdict, claim, notes } = state;
  const standing = progress.get(row.id)!;
  return (
    <div className="space-y-2 wrap-anywhere">
      <p className="flex flex-wrap items-center gap-x-2">
        <PhaseBadge phase={standing.phase} contradicted={isContradicted(state)} />
        {words.standing(standing, state, rowOf)}
      </p>
      {claim && <p className="text-muted">{words.t('step.claimed', { by: claim.by })}</p>}
      {isRejection(verdict) && !isLaunched(state) && (
        <Notice tone="warning">{words.verdict(verdict)}</Notice>
      )}
      {verdict?.kind === 'no-complaint' && <p className="text-muted">{words.verdict(verdict)}</p>}
      {notes?.map(({ id, by, at, text }) => (
        <p key={id} className="rounded-md bg-sunken px-2.5 py-1.5">
          <span className="block text-xs text-muted">
            {words.t('standing.ticked', { by, time: words.time(at) })}
          </span>
          {text}
        </p>
      ))}
      <div className="flex flex-wrap gap-1.5">
        <VerbButtons ids={[row.id]} />
      </div>
    </div>
  );
}

function Upstreams({ row }: { row: StepRow }): ReactNode {
  const { words, progress, rowOf, open } = useRoom();
  if (row.after.length === 0) return null;
  return (
    <Section title={words.t('panel.after')}>
      <ShortList rest={row.after.length - UPSTREAMS_SHOWN}>
        {row.after.slice(0, UPSTREAMS_SHOWN).map((id) => (
          <li key={id} className="flex items-start justify-between gap-2">
            <span>
              <button type="button" className="link text-left" onClick={() => open(id)}>
                {words.run(rowOf(id)!)}
              </button>{' '}
              {row.anyOf.some((group) => group.includes(id)) && (
                <span className="text-xs text-muted">{words.t('panel.anyOf')}</span>
              )}
            </span>
            <PhaseBadge phase={progress.get(id)!.phase} />
          </li>
        ))}
      </ShortList>
    </Section>
  );
}

function StepBody({ row }: { row: StepRow }): ReactNode {
  const { planId, words, stateOf, live, demo } = useRoom();
  const { t, format } = words;
  const elsewhere = useTranslations();
  const state = stateOf(row.id);
  const { action, warnings } = adviceFor(row, state);
  const { data, failed } = useServerData<StepDetails | null>(
    JSON.stringify(live.data.states.get(row.id) ?? {}),
    () => fetchJson(`${planId}/steps/${row.id}`),
    null,
  );
  const link = data?.link ?? row.link;
  const scheduler = SCHEDULER_NAMES[row.scheduler ?? 'dolphinscheduler'];
  const fault = words.fault(row);
  return (
    <div className="space-y-5">
      <Standing row={row} />
      <Section title={t('panel.why')}>
        {fault && <p>{fault}</p>}
        {data && <Chain links={data.step.chain} date={words.date} />}
      </Section>
      <Section title={t('panel.todo')}>
        <p>
          <ActionBadge action={action} scheduler={row.scheduler} />{' '}
          {t(`${actionKey(action, row.scheduler)}.detail`)}
        </p>
        {warningsBeside(state.hazards ?? [], warnings).map((warning) => (
          <p key={warning}>
            <WarningBadge warning={warning} /> {t(`warning.${warning}.detail`)}
          </p>
        ))}
        <p className="text-muted empty:hidden">
          {words.sentences([
            row.seconds !== null &&
              t('panel.usual', { duration: format.duration(row.seconds * SECOND) }),
            row.repeats.length > 0 &&
              t('panel.repeats', { names: row.repeats.join(t('separator')) }),
            data?.step.covers[0] !== undefined &&
              t('panel.covers', { count: row.coverCount, first: words.time(data.step.covers[0]) }),
          ])}
        </p>
        <div className="flex flex-wrap gap-1.5">
          {link && (
            <Button asChild size="sm">
              <a href={link} target="_blank" rel="noreferrer">
                <ExternalLink aria-hidden />
                {t('step.open', { scheduler })}
              </a>
            </Button>
          )}
          <Button asChild size="sm">
            <Link prefetch={false} href={dependenciesHref({ workflow: row.workflowCode })}>
              <Network aria-hidden />
              {t('panel.dependencies')}
            </Link>
          </Button>
        </div>
        {!link && !demo && (
          <p className="text-xs text-muted">
            {elsewhere(row.scheduler ? 'today.run.noApi' : 'today.run.noLink', { scheduler })}
          </p>
        )}
      </Section>
      {failed && <Notice tone="danger">{t('panel.failed')}</Notice>}
      {!data && !failed && <Skeleton className="h-28" />}
      {data && !isDone(state) && <StepHazards hazards={data.hazards} owner={data.owner} />}
      {data?.dates && <StepDatesView dates={data.dates} />}
      <Upstreams row={row} />
      {data?.dates && (
        <Section title={elsewhere('dependencies.policy.title')}>
          <PolicyForm workflowCode={row.workflowCode} policy={data.policy} />
        </Section>
      )}
      <Section title={t('panel.history')}>
        <FetchedLog stepId={row.id} />
      </Section>
    </div>
  );
}

/** All that is known of the open step. */
export function StepPanel(): ReactNode {
  const { openId, open, rowOf, words } = useRoom();
  const row = openId === null ? undefined : rowOf(openId);
  if (!row) return null;
  const slot =
    row.slot === null
      ? words.slot(null)
      : `${words.format.full(row.slot)} ${words.format.offset(row.slot)}`;
  return (
    <SidePanel
      title={row.workflow}
      subtitle={`${row.project} · ${words.when(row, slot)} · ${words.t('panel.wave', { wave: row.wave })}`}
      onClose={() => open(null)}
    >
      <StepBody key={row.id} row={row} />
    </SidePanel>
  );
}
