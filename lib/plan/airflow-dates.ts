/** Airflow gives a cleared or created run the dates of its slot. Only a script's own clock can stray. */
import type { Snapshot } from '../day/types';
import type { Instant } from '../model/time';
import { dayNumber } from '../schedule/java-calendar';
import { wallTime } from '../schedule/zone-offsets';
import type { StepDates } from './step-dates';
import { taskNames, tasksToRun } from './step-tasks';
import type { Action, Step } from './types';

export interface AirflowDates {
  due: Instant | null;
  logicalDate: Instant | null;
}

export function airflowDates(snapshot: Snapshot, step: Step, action: Action): StepDates {
  const { now, catalog } = snapshot;
  const zone = catalog.workflows.get(step.workflowCode)?.schedules[0]?.zone ?? snapshot.zone;
  const at = step.slot ?? step.startedAt ?? now;
  const running =
    dayNumber(zone, now) === dayNumber(zone, at) ? [] : tasksToRun(snapshot, step, action);
  const byClock = running
    .map(({ task }) => task)
    .filter((task) => snapshot.lineageOf(task)?.datesFromClock);
  return {
    ...{ zone, businessDate: '', verified: true, priority: [], parameters: [] },
    version: snapshot.schedulerOf(step.workflowCode).version,
    scheduleTime: wallTime(zone, at),
    wrongDay: byClock.length > 0 ? { reason: 'clock-in-script', tasks: taskNames(byClock) } : null,
    airflow: { due: step.slot, logicalDate: step.logicalDate ?? null },
  };
}
