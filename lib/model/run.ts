import { sharedCache } from './shared';
import { SECOND, type Instant } from './time';

/** Most urgent first: the order in which counts and merged marks show them. */
export const STATUSES = [
  'failed',
  'missed',
  'stopped',
  'unknown',
  'waiting',
  'running',
  'queued',
  'succeeded',
  'upcoming',
] as const;
export type Status = (typeof STATUSES)[number];

export const STATES = [
  'queued',
  'serial-wait',
  'running',
  'succeeded',
  'failed',
  'stopped',
  'paused',
  'unknown',
] as const;
/** What a scheduler says of an instance or a task attempt. */
export type State = (typeof STATES)[number];

export const ORIGINS = ['schedule', 'backfill', 'manual', 'parent'] as const;

/** One execution of a workflow, as the scheduler records it. A rerun overwrites it. */
export interface Instance {
  id: number;
  workflowCode: string;
  version: number;
  state: State;
  origin: (typeof ORIGINS)[number];
  /** False when it was started for only some of the tasks. */
  whole: boolean;
  /** It was started with parameter values other than the definition's, so maybe for another date. */
  ownParameters?: boolean;
  /** The scheduler does not say which slot it is for, so it is matched by when it was submitted. */
  slotGuessed?: boolean;
  scheduleTime: Instant | null;
  /** Airflow: the date that it processes. */
  logicalDate?: Instant;
  /** When it last started from the top; a recovery leaves this alone. */
  startedAt: Instant;
  /** Null until it has finished. */
  endedAt: Instant | null;
  runTimes: number;
}

/** How long after a slot its start may be submitted: two of Azkaban's scans, and a little. */
export const SLOT_REACH = 150 * SECOND;

export interface TaskAttempt {
  id: number;
  instanceId: number;
  taskCode: string;
  state: State;
  /** False once a retry, rerun or recovery has replaced it. */
  current: boolean;
  startedAt: Instant | null;
  endedAt: Instant | null;
}

/** Why a run has a status that its instance alone does not explain. */
export type RunNote =
  | 'in-grace'
  | 'command-queued'
  | 'trigger-behind'
  | 'schedule-unknown'
  | 'source-behind'
  | 'no-history'
  | 'only-partial'
  | 'by-other-start'
  | 'slot-guessed'
  | 'serial-queue'
  | 'dependency';

/** A workflow at a slot, or a start of it that belongs to no slot. */
export interface Run {
  workflowCode: string;
  /** Null for a manual start. */
  slot: Instant | null;
  /** The slot, or else the start: this decides the day that the run belongs to. */
  at: Instant;
  /** The crontab that planned the slot; null when no known schedule did. */
  crontab: string | null;
  status: Status;
  note: RunNote | null;
  /** The instance that counts. */
  instance: Instance | null;
  /** Every instance for the slot, partial ones included. */
  instances: readonly Instance[];
}

const ids = sharedCache<object, string>('run-ids');

/** Stable across reruns and safe in a URL. A plan's step has the id of its run. */
export function runId(run: Pick<Run, 'workflowCode' | 'slot' | 'instance'>): string {
  // Remembered, because a new string must be hashed anew for each look-up.
  let id = ids.get(run);
  if (id === undefined) {
    id = `${run.workflowCode}-${run.slot === null ? `m${run.instance?.id}` : run.slot / 1000}`;
    ids.set(run, id);
  }
  return id;
}

export function isFinished(state: State): boolean {
  return state === 'succeeded' || state === 'failed' || state === 'stopped' || state === 'paused';
}
