export const SCHEDULER_KINDS = ['dolphinscheduler', 'airflow', 'azkaban'] as const;
export type SchedulerKind = (typeof SCHEDULER_KINDS)[number];

export const SCHEDULER_NAMES: Record<SchedulerKind, string> = {
  dolphinscheduler: 'DolphinScheduler',
  airflow: 'Airflow',
  azkaban: 'Azkaban',
};

export interface Scheduler {
  kind: SchedulerKind;
  /** `3.2`, or the exact release where that matters and is known (`2.0.5`). */
  version: string;
  /** The zone of its clock, in which it resolves dates and dependency windows. */
  zone: string;
  /** Azkaban: the flow parameter that names the date to process, and its value as a time placeholder. */
  dateParameter?: { name: string; placeholder: string; daysBack: number };
}
