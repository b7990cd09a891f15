import type { Obstacle } from '../model/dispatch';
import type { Instant } from '../model/time';

/** One thing for a scheduler to start. Plain JSON, so that it can be stored before it is sent. */
export interface Order {
  /** Unique to this attempt. A scheduler that can carry a label is given it. */
  id: string;
  /** `backfill` runs exactly `slot`, whether or not a schedule planned it. */
  action: 'rerun' | 'recover' | 'resume' | 'backfill';
  workflowCode: string;
  slot: Instant | null;
  instanceId: number | null;
  /** The latest end among the run's instances, as the sender saw it. A later one means `changed`. */
  lastEndedAt?: Instant | null;
}

/** `baseline` is what `trace` will compare with, as JSON. It holds no secret. */
export type Inspection = { obstacle: Obstacle } | { baseline: string };

/** A `message` is for people and holds no secret. */
export type Reply =
  | { kind: 'accepted' }
  /** Certainly not started, and it would be refused again. */
  | { kind: 'refused'; message: string }
  /** Certainly not started, and worth trying later. */
  | { kind: 'unreachable'; message: string }
  /** It may have been started, or may yet be. */
  | { kind: 'unknown'; message: string };

/** `queued`: the scheduler has the order. `dropped`: it took the order and threw it away. */
export type Trace = 'absent' | 'queued' | 'started' | 'dropped';

/** Starts work in one scheduler. Only the executor uses it. */
export interface Commander {
  /** Looks at the scheduler itself, not at a snapshot. Fails with a `SourceError`. */
  inspect(order: Order): Promise<Inspection>;
  /**
   * One call, never repeated. It does not throw. If it awaits anything first, it asks `inTime` right
   * before the call, and on false replies `unreachable`: the process may have been frozen meanwhile.
   */
  send(order: Order, inTime?: () => boolean): Promise<Reply>;
  /** What the scheduler shows of the order since the baseline. Fails with a `SourceError`. */
  trace(order: Order, baseline: string): Promise<Trace>;
}
