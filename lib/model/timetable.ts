import type { Instant } from './time';

/** When a schedule fires, where that is not a Quartz crontab. Plain JSON, in the schedule's zone. */
export type Timetable = AirflowTimetable | PeriodTimetable;

/** Azkaban's older kind of schedule. With a count of 0 it fires only at `anchor`. */
export interface PeriodTimetable {
  kind: 'period';
  anchor: Instant;
  count: number;
  unit: 'y' | 'M' | 'w' | 'd' | 'h' | 'm' | 's';
}

/** A slot is when a run is due. What it processes, its logical date, can be earlier. */
export interface AirflowTimetable {
  kind: 'airflow';
  /** A cron expression or preset, or the milliseconds between runs. */
  every: string | number;
  /**
   * `ticks`: a run covers the time from one tick to the next, and is due at its end. A number: it is
   * due at a tick, and covers that many milliseconds before.
   */
  covers: 'ticks' | number;
  /** The DAG's start date. For a delta, the first tick from then that is in step with its runs. */
  start: Instant;
}
