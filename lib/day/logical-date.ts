import type { Workflow } from '../model/catalog';
import type { Run } from '../model/run';
import type { Instant } from '../model/time';
import { airflowScheduleOf, logicalDateAt } from '../schedule/airflow-timetable';

/** The date that a run of an Airflow DAG processes, or will. Undefined where there is none. */
export function logicalDateOf(
  workflow: Workflow | undefined,
  { slot, instance }: Pick<Run, 'slot' | 'instance'>,
): Instant | undefined {
  if (instance || slot === null || !workflow?.dag) return instance?.logicalDate;
  return logicalDateAt(airflowScheduleOf(workflow.schedules), slot);
}
