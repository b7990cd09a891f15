import { TriangleAlert } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import type { Caution } from '@/lib/plan/room-types';
import type { PreviewedStep } from '@/lib/server/plans/run-preview';
import { useRoom } from '../room/room-context';
import { ActionBadge, WarningBadge } from '../step-badges';
import { HazardBadge } from '../step-hazards';

const PAGE = 200;

export function CautionBadge({ caution }: { caution: Caution }): ReactNode {
  const t = useTranslations('execution.caution');
  if (caution === 'outranked') return <WarningBadge warning={caution} />;
  if (caution !== 'stopped' && caution !== 'policy') return <HazardBadge kind={caution} />;
  return (
    <Badge tone="warning">
      <TriangleAlert aria-hidden />
      {t(`${caution}.label`)}
    </Badge>
  );
}

interface PreviewedStepsProps<S> {
  steps: S[];
  /** Given, each step has a box to choose it by. */
  choice?: { chosen: ReadonlySet<string>; toggle(id: string): void };
  noteOf?(step: S): string;
}

/** What each step would do, and for which day. */
export function PreviewedSteps<S extends PreviewedStep>({
  steps,
  choice,
  noteOf,
}: PreviewedStepsProps<S>): ReactNode {
  const t = useTranslations('execution.preview');
  const { words } = useRoom();
  const [count, setCount] = useState(PAGE);
  const Line = choice ? 'label' : 'div';
  const timing = ({ action, ready }: S): string =>
    t(action === 'wait' ? 'afterWait' : ready ? 'now' : 'later');
  return (
    <ul tabIndex={0} className="max-h-44 divide-y overflow-y-auto rounded-md border">
      {steps.slice(0, count).map((step) => (
        <li key={step.id}>
          <Line className="flex flex-wrap items-center gap-x-2 gap-y-0.5 px-2 py-1">
            {choice && (
              <input
                type="checkbox"
                checked={choice.chosen.has(step.id)}
                onChange={() => choice.toggle(step.id)}
              />
            )}
            <span title={step.project} className="min-w-0 font-medium wrap-anywhere">
              {step.workflow}
            </span>
            <span className="text-xs text-muted tabular-nums">
              {words.when({
                scheduler: step.scheduler,
                slot: step.slot === null ? null : Date.parse(step.slot),
                logicalDate: step.logicalDate ? Date.parse(step.logicalDate) : undefined,
              })}
              {step.businessDate &&
                ` · ${words.t('step.businessDate', { date: step.businessDate })}`}
            </span>
            <ActionBadge action={step.action} scheduler={step.scheduler} />
            {step.cautions.map((caution) => (
              <CautionBadge key={caution} caution={caution} />
            ))}
            <span className="ml-auto text-xs text-muted">{(noteOf ?? timing)(step)}</span>
          </Line>
        </li>
      ))}
      {steps.length > count && (
        <li className="p-1">
          <Button size="sm" variant="ghost" onClick={() => setCount(count * 2)}>
            {t('more', { count: steps.length - count })}
          </Button>
        </li>
      )}
    </ul>
  );
}
