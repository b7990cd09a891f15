import { useTranslations } from 'next-intl';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { dependenciesHref } from '@/components/dependencies/href';
import { Badge, type Tone } from '@/components/ui/badge';
import { StatusBadge } from '@/components/ui/status-badge';
import { useTimeFormat } from '@/components/ui/use-time-format';
import type { DayView, NamedWorkflow, RuleView } from '@/lib/server/follow-on-views';

const TONES: Record<DayView['kind'], Tone> = {
  early: 'neutral',
  waiting: 'info',
  ready: 'info',
  started: 'accent',
  'already-ran': 'neutral',
  'own-schedule': 'neutral',
  unwatched: 'warning',
  offline: 'warning',
  doubtful: 'warning',
  'timed-out': 'danger',
  'upstream-failed': 'danger',
  missing: 'danger',
  refused: 'danger',
};

export function WorkflowName({ workflow }: { workflow: NamedWorkflow }): ReactNode {
  const { code, name, project } = workflow;
  if (!code) return <span className="font-medium wrap-anywhere">{name}</span>;
  return (
    <Link
      prefetch={false}
      href={dependenciesHref({ workflow: code })}
      className="wrap-anywhere hover:underline"
    >
      <span className="font-medium">{name}</span>{' '}
      <span className="text-xs font-normal text-muted">{project}</span>
    </Link>
  );
}

/** How one day of a rule stands, and which workflows that is down to. */
export function DayState({ day, rule }: { day: DayView; rule: RuleView }): ReactNode {
  const t = useTranslations('followOn');
  const format = useTimeFormat();
  const { kind, at, status, message, blockers, date } = day;
  return (
    <div className="min-w-0 flex-1 space-y-1">
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Badge tone={TONES[kind]}>{t(`state.${kind}.name`)}</Badge>
        {at && <span className="text-muted">{format.time(at)}</span>}
        {status && <StatusBadge status={status} />}
        <span className="text-muted wrap-anywhere">
          {t(`state.${kind}.why`, { notBefore: rule.notBefore, limit: rule.limit })} {message}
        </span>
      </p>
      {blockers.length > 0 && (
        <ul className="list-disc space-y-0.5 pl-5">
          {blockers.map(({ workflow, why, at: time }, index) => (
            <li key={index}>
              <WorkflowName workflow={workflow} />
              {' · '}
              {t(`blocker.${why}`, { time: time === null ? '' : format.timeOn(time, date) })}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
