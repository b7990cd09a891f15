import type { Instance, TaskAttempt } from './run';
import type { Instant, Span } from './time';

/** What the scheduler is about to do. */
export interface Pending {
  /** By schedule id. */
  triggers: ReadonlyMap<string, Trigger>;
  /** Schedule times that a queued command will run, by workflow code: one entry for each with a command. */
  queuedSlots: ReadonlyMap<string, Span[]>;
  /** Instances that a queued command will rerun or recover. */
  queuedInstances: ReadonlySet<number>;
}

export interface Trigger {
  /** When it was last put in place; no earlier slot is its business. */
  armedAt: Instant;
  lastFire: Instant | null;
  /** Null when it is paused, broken or finished. */
  nextFire: Instant | null;
  /** It fires every overdue slot when the scheduler comes back. */
  catchesUp: boolean;
  /** Airflow: the first slot that it has yet to create. Unless it catches up, only the latest follows. */
  owedFrom?: Instant;
}

/** Rows read from the scheduler. Reading one twice does no harm. */
export interface Activity {
  /** No two of one source have the same id. */
  instances: Instance[];
  attempts: TaskAttempt[];
  deletedInstanceIds: number[];
  /** These are all the attempts of these instances, numbered from 1: any others are gone. */
  renumbered?: boolean;
}

/** Tells a source which of the rows it gave before may have changed since. */
export interface Watch {
  instanceIds: number[];
  attemptIdsOf(instance: Instance): number[];
}
