import type { Edge, Graph } from '../graph/types';
import type { Lineage } from '../lineage/types';
import type { Catalog, Task, Workflow } from '../model/catalog';
import type { Decisions } from '../model/decisions';
import type { Instance, Run, TaskAttempt } from '../model/run';
import type { Scheduler } from '../model/scheduler';
import type { Instant, Span } from '../model/time';

/** One workflow's day in a few bytes a run, so that counting and filtering need no objects. */
export interface DayRow {
  workflow: Workflow;
  /** Each run's `at`, ascending: the same order as `runsOf` gives for the day. */
  times: Float64Array;
  /** Each run's index in `STATUSES`. */
  statuses: Uint8Array;
  /** The slots that schedules planned for the day; null when they planned none. */
  planned: { crontabs: string[]; first: Instant; last: Instant; count: number } | null;
}

export type Reason = 'failed' | 'stopped' | 'missed' | 'stale' | 'marked' | 'unfinished';

/** An upstream run and the edge by which a run depends on it. */
export interface RunLink {
  edge: Edge;
  run: Run;
  /** False when the two overlap on ordinary days, or the dates read are not known. */
  firm: boolean;
}

export interface Cause extends RunLink {
  /** When the affected run read; null when it has not got that far. */
  readAt: Instant | null;
  /** When the input became good; null while it is still bad. */
  goodAt: Instant | null;
}

/** A bad run. */
export interface Finding {
  run: Run;
  reason: Reason;
  /** False when it is only possibly bad. */
  certain: boolean;
  causes: Cause[];
  /** A task that succeeded read bad input, so a recovery would keep bad data. */
  tainted?: boolean;
  /** All that is wrong with it lies in tables that the next run replaces whole. */
  onlyWholeTables?: boolean;
  /** A later success that overwrote the same target, so that this run needs no step. */
  supersededBy: Run | null;
  /** Its workflow fails every day. */
  chronic: boolean;
}

/** How a workflow or one of its tasks goes on ordinary days, in milliseconds after its slot. */
export interface UsualTimes {
  start: number;
  earliestStart: number;
  end: number;
  latestEnd: number;
  /** Median working time, without waiting; null with no history. */
  work: number | null;
}

/** What the source cannot tell, as with a backup copy of a few tables. */
export type Lack = 'instances' | 'task-definitions' | 'task-instances' | 'triggers' | 'commands';

/** Everything known about the scheduler at one moment. Pure code reads it; nothing writes to it. */
export interface Snapshot {
  now: Instant;
  /** The zone in which days are cut and shown. */
  zone: string;
  /** That of the first source. */
  scheduler: Scheduler;
  schedulerOf(workflowCode: string): Scheduler;
  /** The source's data is known to be whole up to here. */
  knownUntil: Instant;
  /** The runs in this span are loaded and judged. */
  span: Span;
  lacks: readonly Lack[];
  catalog: Catalog;
  graph: Graph;
  decisions: Decisions;
  /** Bad runs by run id. */
  findings: ReadonlyMap<string, Finding>;
  /** Successes so much quicker than usual that they may have loaded nothing. */
  quickRuns: readonly Run[];
  /** A row for each workflow with a run on that date. */
  rowsOf(date: string): readonly DayRow[];
  /** Ascending by `at`. */
  runsOf(workflowCode: string, span: Span): Run[];
  runById(id: string): Run | null;
  /** Oldest first, replaced attempts included. */
  attemptsOf(instance: Instance): TaskAttempt[];
  upstreamsOf(run: Run): RunLink[];
  downstreamsOf(run: Run): RunLink[];
  usualTimes(workflowCode: string, taskCode?: string | null): UsualTimes;
  /** Null until the task's scripts have been read. */
  lineageOf(task: Task): Lineage | null;
  /** The findings as they would be under other decisions. */
  findingsUnder(decisions: Decisions): ReadonlyMap<string, Finding>;
}
