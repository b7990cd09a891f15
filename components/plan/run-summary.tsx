import type { ReactNode } from 'react';
import type { StepRow } from '@/lib/plan/room-types';
import type { PlanWords } from './plan-words';

/** A run and why it is bad, where there is nothing to tick. */
export function RunSummary({
  row,
  words,
  children,
}: {
  row: StepRow;
  words: PlanWords;
  /** Badges. */
  children?: ReactNode;
}): ReactNode {
  return (
    <span className="block min-w-0 flex-1 wrap-anywhere">
      <span className="flex flex-wrap items-center gap-x-2 gap-y-0.5">
        <span className="font-medium">{row.workflow}</span>
        <span className="text-xs text-muted tabular-nums">
          {words.when(row)} · {row.project}
        </span>
        {children}
      </span>
      <span className="block text-xs leading-5 text-muted">{words.why(row)}</span>
    </span>
  );
}
