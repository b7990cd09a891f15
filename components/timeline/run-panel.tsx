import { ExternalLink, Flag, Network, SearchX } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { Fragment, type ReactNode } from 'react';
import { DelayWords } from '@/components/checker/delay-words';
import { LogicalDate } from '@/components/checker/logical-date';
import { dependenciesHref } from '@/components/dependencies/href';
import { Chain } from '@/components/plan/chain';
import { useSource } from '@/components/shell/source-context';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { Notice } from '@/components/ui/notice';
import { SidePanel } from '@/components/ui/side-panel';
import { Skeleton } from '@/components/ui/skeleton';
import { StatusBadge } from '@/components/ui/status-badge';
import { useTimeFormat } from '@/components/ui/use-time-format';
import { SCHEDULER_NAMES } from '@/lib/model/scheduler';
import { MINUTE, type Instant } from '@/lib/model/time';
import type { RunRef } from '@/lib/timeline/run-detail';
import { loadRun, type LoadedRun } from './actions';
import { useProblemText } from './row-parts';
import {
  AwaitedSection,
  OtherInstancesSection,
  Section,
  SiblingsSection,
  TasksSection,
  UpstreamsSection,
  type SectionProps,
} from './run-sections';
import { ScheduleFact } from './schedule-fact';
import { useServerData } from './use-server-data';

/** The status, and in words why it is so and whether anything needs doing. */
function Standing({ run, open }: SectionProps): ReactNode {
  const t = useTranslations('today');
  const format = useTimeFormat();
  const { now } = useSource();
  const problemText = useProblemText();
  const airflow = useTranslations('airflow');
  const { status, kind, note, finding, instance, queue, delay } = run;
  const isDag = run.scheduler === 'airflow';
  const reworded = isDag && (note === 'dependency' || note === 'only-partial');
  const later = finding?.supersededBy;
  return (
    <div className="space-y-2">
      <div className="flex flex-wrap gap-1.5">
        <StatusBadge status={status} />
        {kind !== status && <StatusBadge status={kind} />}
        {instance?.state === 'paused' && <Badge tone="warning">{t('run.paused')}</Badge>}
        {finding?.chronic && <Badge>{t('chronic')}</Badge>}
        {!run.online && (
          <Badge tone="warning">{isDag ? airflow('paused') : t('run.offline')}</Badge>
        )}
      </div>
      {note && (reworded || !delay) && (
        <p>{reworded ? airflow(`note.${note}`) : t(`note.${note}`)}</p>
      )}
      {delay && !reworded && (
        <Notice tone="info" title={airflow('why')}>
          <DelayWords delay={delay} />
        </Notice>
      )}
      {!note && !delay && status === 'missed' && <p>{t('run.missed')}</p>}
      {queue && instance && (
        <p>{t('run.queue', { ...queue, age: format.duration(now - instance.startedAt) })}</p>
      )}
      {(finding?.reason === 'marked' || finding?.reason === 'unfinished') && (
        <p>{t(`run.${finding.reason}`)}</p>
      )}
      {finding?.reason === 'stale' && (
        <p>{t(finding.certain ? 'run.stale' : 'run.possiblyStale')}</p>
      )}
      {run.accepted && <Notice tone="neutral">{t('run.accepted')}</Notice>}
      {later && (
        <Notice tone="success">
          {t.rich('run.superseded', {
            time: format.timeOn(later.at, run.date),
            run: (text) => (
              <button type="button" className="link" onClick={() => open(later)}>
                {text}
              </button>
            ),
          })}
        </Notice>
      )}
      {run.problems.length > 0 && delay?.kind !== 'import-error' && (
        <Notice tone="warning">{problemText(run.problems)}</Notice>
      )}
    </div>
  );
}

function Facts({ run }: { run: LoadedRun }): ReactNode {
  const t = useTranslations('today.run');
  const format = useTimeFormat();
  const { now } = useSource();
  const airflow = useTranslations('airflow');
  const { slot, crontab, instance, usualWork } = run;
  const isDag = run.scheduler === 'airflow';
  const when = slot !== null && `${format.full(slot)} ${format.offset(slot)}`;
  const origin = instance?.origin ?? 'schedule';
  const facts = {
    slot: !isDag && (when || t('noSlot')),
    due: isDag && (when || airflow('noSlot')),
    logicalDate: isDag && <LogicalDate at={run.logicalDate ?? null} />,
    crontab: crontab && <ScheduleFact run={run} crontab={crontab} />,
    started: instance && format.full(instance.startedAt),
    ended: instance?.endedAt && format.full(instance.endedAt),
    [instance?.endedAt ? 'took' : 'elapsed']:
      instance && format.duration((instance.endedAt ?? now) - instance.startedAt),
    usual: usualWork !== null && format.duration(usualWork),
    instance:
      instance &&
      [
        `#${instance.id}`,
        isDag && (origin === 'manual' || origin === 'backfill')
          ? airflow(`origin.${origin}`)
          : t(`origin.${origin}`),
        instance.runTimes > 1 && t('runTimes', { count: instance.runTimes }),
      ]
        .filter(Boolean)
        .join(' · '),
    version:
      instance &&
      instance.version !== run.version &&
      t('oldVersion', { ran: instance.version, current: run.version }),
  };
  return (
    <dl className="grid grid-cols-[auto_1fr] gap-x-5 gap-y-1 tabular-nums">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <Fragment key={name}>
              <dt className="text-muted">
                {name === 'due' || name === 'logicalDate'
                  ? airflow(name)
                  : t(`fact.${name as 'slot'}`)}
              </dt>
              <dd className="wrap-anywhere">{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

function Links({ run }: { run: LoadedRun }): ReactNode {
  const t = useTranslations('today.run');
  const { demo } = useSource().status;
  const format = useTimeFormat();
  const workflow = run.workflowCode;
  const scheduler = SCHEDULER_NAMES[run.scheduler];
  const minute = (at: Instant): string => `${format.date(at)}T${format.time(at)}`;
  // The whole day would declare the workflow's other runs bad too.
  const span =
    run.siblings.total > 1
      ? { from: minute(run.at), to: minute(run.at + MINUTE) }
      : { from: run.date, to: run.date };
  return (
    <div className="flex flex-wrap gap-1.5">
      {run.link && (
        <Button asChild size="sm">
          <a href={run.link} target="_blank" rel="noreferrer">
            <ExternalLink aria-hidden />
            {t('openInScheduler', { scheduler })}
          </a>
        </Button>
      )}
      <Button asChild size="sm">
        <Link href={dependenciesHref({ workflow })} prefetch={false}>
          <Network aria-hidden />
          {t('dependencies')}
        </Link>
      </Button>
      {run.status !== 'upcoming' && (
        <Button asChild size="sm" title={t('badDataHint')}>
          <Link href={`/plans/new?${new URLSearchParams({ ...span, workflow })}`} prefetch={false}>
            <Flag aria-hidden />
            {t(run.kind === 'succeeded' ? 'badData' : 'planFromHere')}
          </Link>
        </Button>
      )}
      {!run.link && !demo && (
        <p className="w-full text-xs text-muted">
          {t(run.scheduler === 'dolphinscheduler' ? 'noLink' : 'noApi', { scheduler })}
        </p>
      )}
    </div>
  );
}

interface RunPanelProps {
  id: string;
  /** The day on the page, which decides what the server has loaded. */
  date: string;
  open(run: RunRef): void;
  onClose(): void;
}

export function RunPanel({ id, date, open, onClose }: RunPanelProps): ReactNode {
  const t = useTranslations();
  const {
    data: run,
    behind,
    failed,
  } = useServerData<LoadedRun | null | undefined>(id, () => loadRun(id, date), undefined);
  return (
    <SidePanel
      title={run?.workflow ?? t('today.run.title')}
      subtitle={run && [run.project, run.description].filter(Boolean).join(' · ')}
      onClose={onClose}
    >
      {failed && <Notice tone="danger" className="mb-4" title={t('today.loadFailed')} />}
      {run === null && (
        <EmptyState icon={SearchX} title={t('today.run.gone')}>
          {t('today.run.goneHint')}
        </EmptyState>
      )}
      {run === undefined && !failed && (
        <div role="status" aria-label={t('common.loading')} className="space-y-4">
          <Skeleton className="h-5 w-24" />
          <Skeleton className="h-28" />
          <Skeleton className="h-40" />
        </div>
      )}
      {run && (
        <div
          aria-busy={behind}
          className="space-y-5 transition-opacity aria-busy:opacity-50 aria-busy:delay-150"
        >
          <Standing run={run} open={open} />
          {run.finding?.chain[0] && (
            <Section title={t('today.run.why')}>
              <Chain links={run.finding.chain} date={run.date} />
            </Section>
          )}
          <AwaitedSection run={run} open={open} />
          <Facts run={run} />
          <Links run={run} />
          <SiblingsSection run={run} open={open} />
          <TasksSection run={run} open={open} />
          <UpstreamsSection run={run} open={open} />
          <OtherInstancesSection run={run} open={open} />
        </div>
      )}
    </SidePanel>
  );
}
