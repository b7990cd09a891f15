import type { Lack, Reason } from '../day/types';
import type { BlindSpot, Edge } from '../graph/types';
import type { Status } from '../model/run';
import type { SchedulerKind } from '../model/scheduler';
import type { Instant, Span } from '../model/time';

/** What a plan is asked to cover. */
export interface PlanScope {
  span: Span;
  /** Project names to start from; blockers and what lies below are kept wherever they are. */
  projects?: string[];
  /** Treat this thing's runs in the span as bad, and plan only what follows from them. */
  origin?: { kind: 'workflow' | 'table' | 'data-source'; key: string };
  /** Keep only what this workflow needs. */
  target?: string;
  /** Ids of offers that a person has chosen. */
  include?: string[];
}

export type Action = 'recover' | 'resume' | 'rerun' | 'backfill' | 'wait';

/** One link of an explanation: "read `table` at `readAt`; `workflow`, which feeds it, failed". */
export interface ChainLink {
  kind: Edge['kind'];
  table: string | null;
  readAt: Instant | null;
  runId: string;
  workflow: string;
  project: string;
  slot: Instant | null;
  /** `late`: the upstream is good now, but finished after the read. */
  problem: Reason | 'late';
  /** When it failed, stopped or finished. */
  endedAt: Instant | null;
}

export type StepWarning =
  /** Edited since the instance ran: a rerun executes the old definition, a backfill the new. */
  | 'edited-since'
  | 'offline'
  /** No schedule time, so its dates come from the clock on the day it is repeated. */
  | 'no-schedule-time'
  /** Still running, on bad input: stop it or let it end. */
  | 'running-on-bad-input'
  /** A newer failed manual start outranks this run in the scheduler's dependency checks. */
  | 'outranked'
  /** Starting it while another instance runs stops one of the two. */
  | 'serial-stop'
  /** Repeated only so that an older run's rerun does not leave older data on top. */
  | 'restores-newer'
  /** The step before it starts it anew, so starting it too would run it twice. */
  | 'started-by-upstream'
  /** Which run its sensor waits for is a guess, and so is its place in the order. */
  | 'guessed-offset';

/** Plain JSON: a plan stores what it saw, because a rerun overwrites the scheduler's record. */
export interface Step {
  /** The run's id. */
  id: string;
  workflowCode: string;
  workflow: string;
  projectCode: string;
  project: string;
  slot: Instant | null;
  /** Absent for DolphinScheduler. */
  scheduler?: SchedulerKind;
  /** For a run of Airflow's. */
  logicalDate?: Instant;
  instanceId: number | null;
  status: Status;
  startedAt: Instant | null;
  endedAt: Instant | null;
  failedTasks: string[];
  /** `scheduled`: the source has no run history, so every slot is listed in schedule order. */
  reason: Reason | 'scheduled';
  action: Action;
  /** From this run up to the root cause; empty when it is the root. */
  chain: ChainLink[];
  /** Ids of the steps that come before it. */
  after: string[];
  /** Groups within `after` of which one is enough (OR dependencies). */
  anyOf: string[][];
  /** 1 for steps with nothing before them. For reading, not for waiting. */
  wave: number;
  /** Earlier slots that do the same work and collapse into this one. */
  covers: Instant[];
  /** Names of the sub-workflows that repeat with it. */
  repeats: string[];
  warnings: StepWarning[];
  /** Median working time of recent successes; null with no history. */
  seconds: number | null;
}

/** A run left out of the steps unless a person chooses it. */
export interface Offer {
  why: 'possibly-stale' | 'fails-daily';
  step: Step;
}

export interface Cycle {
  /** Workflow names around the loop. */
  workflows: string[];
  /** The edge set aside to order the rest; a declared one means that the loop really is circular. */
  dropped: { upstream: string; downstream: string; kind: Edge['kind'] };
}

/** A success so much quicker than usual that it may have loaded nothing. */
export interface Suspect {
  runId: string;
  workflowCode: string;
  workflow: string;
  slot: Instant | null;
  seconds: number;
  usualSeconds: number;
}

export interface PlanDraft {
  scope: PlanScope;
  /** In checklist order: no step comes before one that it is `after`. */
  steps: Step[];
  offers: Offer[];
  /** Ids of the runs that the scope's origin declares bad; saving the plan marks them. */
  marks: string[];
  cycles: Cycle[];
  suspects: Suspect[];
  /** Scripts that could not be read and may touch this plan. */
  blindSpots: (BlindSpot & { workflow: string })[];
  /** Tables written by a step that make no edges, having many writers. */
  sharedTables: string[];
  /** Slots in the span whose status cannot be known. */
  unknownSlots: number;
  lacks: readonly Lack[];
}
