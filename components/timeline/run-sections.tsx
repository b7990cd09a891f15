import { clsx } from 'clsx';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { StatusBadge, StatusIcon } from '@/components/ui/status-badge';
import { useTimeFormat } from '@/components/ui/use-time-format';
import { isHidden } from '@/lib/model/hidden';
import type { State, Status, TaskAttempt } from '@/lib/model/run';
import type { Capped, RunDetail, RunRef, TaskDetail } from '@/lib/timeline/run-detail';

const FIRST_SHOWN = 8;

export interface SectionProps {
  run: RunDetail;
  open(run: RunRef): void;
}

function statusOf(state: State): Status {
  return state === 'serial-wait' ? 'waiting' : state === 'paused' ? 'stopped' : state;
}

export function Section({
  title,
  count,
  children,
}: {
  title: string;
  count?: number;
  children: ReactNode;
}): ReactNode {
  return (
    <section aria-label={title}>
      <h3 className="mb-1.5 text-xs font-semibold text-muted">
        {title}{' '}
        {count !== undefined && <span className="ml-0.5 font-normal text-faint">{count}</span>}
      </h3>
      {children}
    </section>
  );
}

function List<T>({ list, children }: { list: Capped<T>; children(item: T): ReactNode }): ReactNode {
  const t = useTranslations('today.run');
  const [all, setAll] = useState(false);
  const items = all ? list.items : list.items.slice(0, FIRST_SHOWN);
  return (
    <ul className="divide-y rounded-md border">
      {items.map((item, index) => (
        <li key={index}>{children(item)}</li>
      ))}
      {items.length < list.total && (
        <li className="p-0.5 text-center text-xs text-muted">
          {all ? (
            t('leftOut', { count: list.total - items.length })
          ) : (
            <Button variant="ghost" size="sm" className="w-full" onClick={() => setAll(true)}>
              {t('showMore', { count: list.total - items.length })}
            </Button>
          )}
        </li>
      )}
    </ul>
  );
}

const whole = <T,>(items: T[]): Capped<T> => ({ items, total: items.length });

function useLogicalText(): (run: RunRef) => string | undefined {
  const t = useTranslations('airflow');
  const format = useTimeFormat();
  return ({ logicalDate }) =>
    logicalDate === undefined ? undefined : t('logical', { date: format.dateTime(logicalDate) });
}

function RunButton({
  target,
  detail,
  run,
  open,
}: SectionProps & { target: RunRef; detail: string }): ReactNode {
  const format = useTimeFormat();
  const logical = useLogicalText();
  return (
    <button
      type="button"
      disabled={isHidden(target.id)}
      onClick={() => open(target)}
      className="flex w-full items-center gap-2 px-2.5 py-1.5 text-left -outline-offset-2 hover:bg-sunken"
    >
      <span className="min-w-0 flex-1">
        <span className="block wrap-anywhere">{target.workflow}</span>
        <span className="block text-xs text-muted wrap-anywhere">
          {[format.timeOn(target.at, run.date), logical(target), detail]
            .filter(Boolean)
            .join(' · ')}
        </span>
      </span>
      <StatusBadge status={target.kind} />
    </button>
  );
}

export function AwaitedSection(props: SectionProps): ReactNode {
  const t = useTranslations('today.run');
  const ties = useTranslations('airflow.edge');
  const { awaited } = props.run;
  if (awaited.length === 0) return null;
  return (
    <Section title={t('awaited')}>
      <List list={whole(awaited)}>
        {({ workflow, window, tie, run }) =>
          run ? (
            <RunButton {...props} target={run} detail={tie ? ties(tie) : t('window', { window })} />
          ) : (
            <p className="px-2.5 py-1.5 wrap-anywhere">
              {workflow}
              <span className="block text-xs text-warning">
                {t('noRunInWindow', { window: tie ? ties(tie) : window })}
              </span>
            </p>
          )
        }
      </List>
    </Section>
  );
}

export function UpstreamsSection(props: SectionProps): ReactNode {
  const t = useTranslations('today.run');
  const ties = useTranslations('airflow.edge');
  const { upstreams } = props.run;
  return (
    <Section title={t('upstreams')} count={upstreams.total}>
      {upstreams.total === 0 ? (
        <p className="text-muted">{t('noUpstreams')}</p>
      ) : (
        <List list={upstreams}>
          {(upstream) => (
            <RunButton
              {...props}
              target={upstream}
              detail={
                upstream.tie
                  ? ties(upstream.tie)
                  : t(`edge.${upstream.edge}`, { table: upstream.table ?? '' })
              }
            />
          )}
        </List>
      )}
    </Section>
  );
}

function Timing({
  startedAt,
  endedAt,
  date,
}: Pick<TaskAttempt, 'startedAt' | 'endedAt'> & { date: string }): ReactNode {
  const format = useTimeFormat();
  return (
    <span className="ml-auto shrink-0 text-xs text-muted tabular-nums">
      {startedAt !== null && format.timeOn(startedAt, date)}
      {startedAt !== null && endedAt !== null && ` · ${format.duration(endedAt - startedAt)}`}
    </span>
  );
}

function TaskItem({
  task: { name, type, enabled, attempts },
  date,
}: {
  task: TaskDetail;
  date: string;
}): ReactNode {
  const t = useTranslations('today.run');
  const latest = attempts.findLast(({ current }) => current);
  return (
    <div className="px-2.5 py-1.5">
      <div className="flex items-center gap-2">
        {latest ? (
          <StatusIcon status={statusOf(latest.state)} />
        ) : (
          <span className="mx-px size-3 shrink-0 rounded-full border border-line-strong" />
        )}
        <span className={clsx('min-w-0 wrap-anywhere', !latest && 'text-muted')}>{name}</span>
        <Badge>{type ?? t('removedTask')}</Badge>
        {latest ? (
          <Timing {...latest} date={date} />
        ) : (
          <span className="ml-auto shrink-0 text-xs text-faint">
            {t(enabled ? 'notRun' : 'disabled')}
          </span>
        )}
      </div>
      {attempts.length > Number(latest !== undefined) && (
        <ol className="mt-1 ml-1.5 space-y-0.5 border-l pl-3.5 text-xs text-muted">
          {attempts.map((attempt, index) => (
            <li key={attempt.id} className="flex items-center gap-1.5">
              <StatusIcon status={statusOf(attempt.state)} />
              {t('attempt', { number: index + 1 })}
              <Timing {...attempt} date={date} />
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}

export function TasksSection({ run }: SectionProps): ReactNode {
  const t = useTranslations('today.run');
  if (run.tasks.total === 0) return null;
  return (
    <Section title={t('tasks')} count={run.tasks.total}>
      <List list={run.tasks}>{(task) => <TaskItem task={task} date={run.date} />}</List>
    </Section>
  );
}

export function OtherInstancesSection({ run }: SectionProps): ReactNode {
  const t = useTranslations('today.run');
  if (run.otherInstances.length === 0) return null;
  return (
    <Section title={t('otherInstances')}>
      <List list={whole(run.otherInstances)}>
        {(instance) => (
          <p className="flex items-center gap-2 px-2.5 py-1.5">
            <StatusIcon status={statusOf(instance.state)} />#{instance.id} ·{' '}
            {t(`origin.${instance.origin}`)}
            {!instance.whole && <Badge tone="warning">{t('partial')}</Badge>}
            <Timing {...instance} date={run.date} />
          </p>
        )}
      </List>
    </Section>
  );
}

function centre(button: HTMLButtonElement | null): void {
  const list = button?.offsetParent;
  if (list) list.scrollTop = button.offsetTop - list.clientHeight / 2;
}

/** Also how the runs inside a merged mark are reached. */
export function SiblingsSection({ run, open }: SectionProps): ReactNode {
  const t = useTranslations('today.run');
  const format = useTimeFormat();
  const logical = useLogicalText();
  const { items, total } = run.siblings;
  if (total < 2) return null;
  const timeOf =
    new Set(items.map(({ at }) => format.time(at))).size < items.length
      ? format.seconds
      : format.time;
  return (
    <Section title={t('siblings')} count={total}>
      <div className="relative grid max-h-40 grid-cols-[repeat(auto-fill,minmax(5rem,1fr))] overflow-y-auto rounded-md border p-1">
        {items.map((sibling) => (
          <button
            key={sibling.id}
            ref={sibling.id === run.id ? centre : undefined}
            type="button"
            title={logical(sibling)}
            aria-current={sibling.id === run.id}
            onClick={() => open(sibling)}
            className="flex h-7 items-center gap-1.5 rounded px-1.5 text-xs tabular-nums -outline-offset-2 hover:bg-sunken aria-current:bg-accent-soft aria-current:font-semibold"
          >
            <StatusIcon status={sibling.kind} />
            {timeOf(sibling.at)}
          </button>
        ))}
      </div>
      {items.length < total && (
        <p className="mt-1 text-xs text-muted">{t('nearest', { count: items.length })}</p>
      )}
    </Section>
  );
}
