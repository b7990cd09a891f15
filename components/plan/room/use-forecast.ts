import { useDeferredValue, useMemo } from 'react';
import { useSource } from '@/components/shell/source-context';
import { SECOND, type Instant } from '@/lib/model/time';
import { forecast } from '@/lib/plan/forecast';
import { doneAt, progressForForecast } from '@/lib/plan/progress';
import type { Outlook } from '@/lib/plan/room-types';
import type { ForecastPanelProps, ForecastPanelStep } from '../forecast-panel';
import type { RoomView } from './room-context';

const CLOCK_STEP = 20 * SECOND;
const NO_WATCHES: Outlook['watches'] = [];

interface RoomForecast {
  input: Pick<ForecastPanelProps, 'steps' | 'watches' | 'lanes' | 'now'>;
  finish: Instant;
  rankOf(id: string): number;
}

/** Worked out after a tick has been drawn, never before it. */
export function useForecast({ rows, states, progress, live }: RoomView): RoomForecast {
  const now = Math.ceil(useSource().now / CLOCK_STEP) * CLOCK_STEP;
  const { lanes } = live.data.details;
  const { outlook } = live.watch;
  const plan = useDeferredValue(
    useMemo(
      () => ({ rows, states, progress, outlook, lanes, now }),
      [rows, states, progress, outlook, lanes, now],
    ),
  );
  return useMemo(() => {
    const steps = plan.rows.map(
      ({ id, workflowCode, workflow, slot, after, anyOf, seconds }): ForecastPanelStep => {
        const state = plan.states.get(id) ?? {};
        return {
          ...{ id, workflowCode, workflow, slot, after, anyOf, seconds },
          ...progressForForecast(state),
          doneAt: doneAt(state),
          held: plan.progress.get(id)!.phase === 'held',
          deadline: plan.outlook?.deadlines[id],
        };
      },
    );
    const input = {
      steps,
      lanes: plan.lanes,
      now: plan.now,
      watches: plan.outlook?.watches ?? NO_WATCHES,
    };
    const { steps: ranked, finish } = forecast(input);
    return { input, finish, rankOf: (id) => ranked.get(id)?.rank ?? steps.length };
  }, [plan]);
}
