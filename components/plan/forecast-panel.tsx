'use client';

import { useTranslations } from 'next-intl';
import dynamic from 'next/dynamic';
import { useId, useMemo, type ReactNode } from 'react';
import { Select } from '@/components/ui/select';
import { useTimeFormat } from '@/components/ui/use-time-format';
import { SECOND, type Instant } from '@/lib/model/time';
import { burnDown } from '@/lib/plan/burn-down';
import {
  deadlineOutlooks,
  type DeadlineWatch,
  type NamedRun,
  type WorkflowRun,
} from '@/lib/plan/deadline-outlook';
import { forecast, type Forecast, type ForecastStep } from '@/lib/plan/forecast';
import { DeadlineList } from './deadline-list';
import { toMinutes } from './to-minutes';

// The checklist should not wait for Recharts.
const BurnDownChart = dynamic(
  () => import('./burn-down-chart').then((module) => module.BurnDownChart),
  { ssr: false, loading: () => <div className="h-32" /> },
);

const LANE_CHOICES = [1, 2, 4, 8, 16, 32, 64, 128];
const PATH_STEPS_SHOWN = 50;
/** A finish this close to the critical path's is not worth more lanes. */
const NEAR_ENOUGH = 1.05;

export interface ForecastPanelStep extends ForecastStep, WorkflowRun {
  /** When it was done or skipped, for the burn-down. */
  doneAt?: Instant | null;
  held?: boolean;
}

export interface ForecastPanelProps {
  /** Every step of the plan, done ones too, with deadlines from `withDeadlines`. */
  steps: readonly ForecastPanelStep[];
  /** From `watchDeadlines`. */
  watches: readonly DeadlineWatch[];
  lanes: number;
  onLanesChange(lanes: number): void;
  /** When the plan was made: the burn-down starts there. */
  since: Instant;
  now: Instant;
}

function CriticalPath({
  plan,
  steps,
  today,
}: {
  plan: Forecast;
  steps: readonly NamedRun[];
  today: string;
}): ReactNode {
  const t = useTranslations('forecast');
  const format = useTimeFormat();
  const count = plan.criticalPath.length;
  return (
    <details>
      <summary className="font-medium">
        {t('path', { count, duration: format.duration(toMinutes(plan.criticalSeconds * SECOND)) })}
      </summary>
      <ol className="mt-1.5 ml-1 space-y-1 border-l pl-3">
        {plan.criticalPath.slice(0, PATH_STEPS_SHOWN).map((id) => {
          const { workflow, slot } = steps.find((step) => step.id === id)!;
          const { start, end, guessed } = plan.steps.get(id)!;
          const duration = format.duration(toMinutes(end - start));
          return (
            <li key={id} className="flex justify-between gap-3">
              <span className="min-w-0 wrap-anywhere">
                {workflow}{' '}
                {slot !== null && (
                  <span className="whitespace-nowrap text-muted tabular-nums">
                    {format.timeOn(slot, today)}
                  </span>
                )}
              </span>
              <span className="shrink-0 text-muted tabular-nums">
                {guessed ? t('about', { value: duration }) : duration}
              </span>
            </li>
          );
        })}
        {count > PATH_STEPS_SHOWN && (
          <li className="text-muted">{t('pathMore', { count: count - PATH_STEPS_SHOWN })}</li>
        )}
      </ol>
    </details>
  );
}

/** When a plan will be over. It fits a side column or the full width. */
export function ForecastPanel({
  steps,
  watches,
  lanes,
  onLanesChange,
  since,
  now,
}: ForecastPanelProps): ReactNode {
  const t = useTranslations('forecast');
  const format = useTimeFormat();
  const titleId = useId();
  const { plan, points, outlooks } = useMemo(() => {
    const plan = forecast({ steps, lanes, now });
    const doneAt = steps.flatMap((step) => (step.done ? (step.doneAt ?? since) : []));
    return {
      plan,
      points: burnDown({ doneAt, forecast: plan, since, now }),
      outlooks: deadlineOutlooks({ watches, steps, forecast: plan, now }),
    };
  }, [steps, watches, lanes, since, now]);

  const today = format.date(now);
  const open = plan.steps.size > 0;
  const held = steps.filter((step) => step.held && !step.done).length;
  return (
    <section aria-labelledby={titleId} className="card @container p-3">
      <div className="flex items-center justify-between gap-2">
        <h2 id={titleId} className="font-semibold">
          {t('title')}
        </h2>
        {open && (
          <label className="flex items-center gap-2 text-muted">
            {t('lanes')}
            <Select value={lanes} onChange={(event) => onLanesChange(Number(event.target.value))}>
              {[...new Set([...LANE_CHOICES, lanes])]
                .sort((a, b) => a - b)
                .map((choice) => (
                  <option key={choice}>{choice}</option>
                ))}
            </Select>
          </label>
        )}
      </div>
      <div className="mt-1 grid grid-cols-1 gap-x-6 gap-y-2 @2xl:grid-cols-2">
        {open ? (
          <div className="space-y-1.5">
            <p className="text-muted">
              {t('finish')}
              <span className="block">
                <time
                  dateTime={new Date(plan.finish).toISOString()}
                  className="mr-1 text-2xl font-semibold text-ink tabular-nums"
                >
                  {format.timeOn(plan.finish, today)}
                </time>{' '}
                {t('in', { duration: format.duration(toMinutes(plan.finish - now)) })}
              </span>
            </p>
            <p className="text-muted">
              {plan.seconds <= plan.criticalSeconds * NEAR_ENOUGH
                ? t('limit.path')
                : t('limit.lanes', {
                    time: format.timeOn(now + plan.criticalSeconds * SECOND, today),
                  })}
            </p>
            {plan.guesses > 0 && (
              <p className="text-muted">{t('guesses', { count: plan.guesses })}</p>
            )}
            {held > 0 && <p className="text-warning">{t('held', { count: held })}</p>}
            <CriticalPath plan={plan} steps={steps} today={today} />
          </div>
        ) : (
          <p className="text-muted">{t('nothingOpen')}</p>
        )}
        {steps.length > 0 && <BurnDownChart points={points} now={now} />}
      </div>
      {outlooks.length > 0 && (
        <div className="mt-3 border-t pt-3">
          <h3 className="font-semibold">{t('deadlines.title')}</h3>
          <DeadlineList outlooks={outlooks} date={today} />
        </div>
      )}
    </section>
  );
}
