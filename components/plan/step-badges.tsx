import { TriangleAlert } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Hazard } from '@/lib/plan/hazards';
import type { Advice, StepRow } from '@/lib/plan/room-types';
import type { Step, StepWarning } from '@/lib/plan/types';
import { actionKey } from './plan-words';
import { HazardBadge } from './step-hazards';

/** Without those that a hazard, or the explanation, states already. */
export function warningsBeside(hazards: Hazard['kind'][], warnings: StepWarning[]): StepWarning[] {
  return warnings.filter(
    (warning) =>
      warning !== 'restores-newer' &&
      (warning !== 'edited-since' || !hazards.includes('old-version')),
  );
}

export function ActionBadge({ action, scheduler }: Pick<Step, 'action' | 'scheduler'>): ReactNode {
  const t = useTranslations('plan');
  const key = actionKey(action, scheduler);
  return (
    <Badge title={t(`${key}.detail`)} className="text-ink!">
      {t(`${key}.label`)}
    </Badge>
  );
}

export function WarningBadge({ warning }: { warning: StepWarning }): ReactNode {
  const t = useTranslations('plan.warning');
  return (
    <Badge tone="warning" title={t(`${warning}.detail`)}>
      <TriangleAlert aria-hidden />
      {t(`${warning}.label`)}
    </Badge>
  );
}

interface StepBadgesProps {
  row: StepRow;
  advice?: Advice;
  hazards?: Hazard['kind'][];
}

/** What to do, what to beware of, and what comes with it. */
export function StepBadges({ row, advice = row, hazards = [] }: StepBadgesProps): ReactNode {
  const t = useTranslations('plan.step');
  return (
    <>
      <ActionBadge action={advice.action} scheduler={row.scheduler} />
      {warningsBeside(hazards, advice.warnings).map((warning) => (
        <WarningBadge key={warning} warning={warning} />
      ))}
      {hazards.map((kind) => (
        <HazardBadge key={kind} kind={kind} />
      ))}
      {row.repeats.length > 0 && (
        <Badge title={row.repeats.join(', ')}>{t('repeats', { count: row.repeats.length })}</Badge>
      )}
      {row.coverCount > 0 && <Badge>{t('covers', { count: row.coverCount })}</Badge>}
    </>
  );
}
