import type { WorkflowPolicy } from '../model/decisions';
import type { DispatchState, Obstacle } from '../model/dispatch';
import type { Instant } from '../model/time';
import type { DeadlineWatch, NamedRun } from './deadline-outlook';
import type { StepDates } from './step-dates';
import type { Hazard } from './hazards';
import type { Action, ChainLink, Offer, PlanDraft, PlanScope, Step } from './types';

/** A step of a saved plan. */
export interface SavedStep extends Step {
  position: number;
  addedAt: Instant;
}

/** Who said something, when, and in which revision of the plan. */
export interface Stamp {
  by: string;
  at: Instant;
  revision: number;
}

export interface Mark extends Stamp {
  kind: 'tick' | 'skip' | 'hold';
  text?: string;
}

/** What the scheduler shows of a step now. There is none while it shows the same bad run. */
export type Verdict =
  | { kind: 'verified'; at: Instant }
  /** A later run overwrote the same target. */
  | { kind: 'superseded'; at: Instant; slot: Instant | null }
  /** `at` is null while it is only queued. */
  | { kind: 'running'; at: Instant | null }
  | { kind: 'failed' | 'stopped' | 'partial'; at: Instant }
  /** It succeeded, but may have processed another day than the slot's. */
  | { kind: 'wrong-day'; at: Instant }
  | { kind: 'too-early'; at: Instant; upstream: NamedRun }
  | { kind: 'other-date'; at: Instant; slot: Instant | null }
  /** Nothing has run, but the scheduler's record does not show the run as bad either. */
  | { kind: 'no-complaint' };

/** Why a step is held until someone decides. */
export type HoldCause = 'stopped' | 'wrong-day' | 'policy' | 'started-run';

/** What to do about a run changes as it is worked on. */
export type Advice = Pick<Step, 'action' | 'instanceId' | 'warnings'>;

/** A reason for which a step starts only if a person says so of that very step. */
export type Caution = 'stopped' | 'policy' | Hazard['kind'] | 'outranked';

/** Leave to start a step once, as the preview showed it. */
export interface Confirmation extends Stamp {
  action: Action;
  businessDate?: string;
  cautions: Caution[];
  /** When the latest bad attempt that the person knew of ended. */
  failedAt?: Instant;
}

/** The plan's copy of its latest dispatch of a step. */
export interface Launch {
  attempt: number;
  version: number;
  state: DispatchState;
  at: Instant;
  message?: string;
}

export type Hindrance =
  | Obstacle
  /** An order from elsewhere may have started it. */
  | 'doubtful'
  /** The inspection failed. */
  | 'unreadable'
  /** It has been found to need another step, which the plan does not list before it. */
  | 'upstream'
  /** It was started, and has long been waiting in a dependency check. */
  | 'stuck';

export interface Execution {
  /** The scheduler that it was confirmed for. */
  scope: string;
  /** Some step has a confirmation. */
  active: boolean;
  paused: { by: string; at: Instant } | null;
  /** How many started runs, of any plan, may use one data source at once. */
  cap: number;
}

export interface StepState {
  mark?: Mark;
  claim?: Stamp;
  /** `id` is that of the request, so that sending it twice leaves one note. */
  notes?: (Stamp & { id: string; text: string })[];
  /** Someone chose a backfill, which runs the current definition. */
  backfill?: Stamp;
  release?: Stamp & { causes: HoldCause[] };
  verdict?: Verdict;
  /** Set when it differs from the step's own. */
  advice?: Advice;
  holds?: HoldCause[];
  hazards?: Hazard['kind'][];
  /** `system.biz.date` under the advised action. */
  businessDate?: string;
  confirmed?: Confirmation;
  launch?: Launch;
  /** What kept it from starting when that was last tried, or keeps it from going on. */
  hindrance?: Hindrance;
}

export type StepStates = ReadonlyMap<string, StepState>;

export type Caveats = Pick<
  PlanDraft,
  'cycles' | 'blindSpots' | 'sharedTables' | 'unknownSlots' | 'lacks'
>;

/** A scope in words: its first and last day, and the names of its origin and target. */
export interface PlanTitle {
  dates: [string, string];
  origin: string | null;
  target: string | null;
}

export interface PlanDetails {
  scope: PlanScope;
  title: PlanTitle;
  caveats: Caveats;
  lanes: number;
  closed: { by: string; at: Instant } | null;
  /** The age of the data behind the latest change of verdicts. */
  judgedAt: Instant | null;
  /** Absent until a run is first confirmed. */
  execution?: Execution;
}

export interface Tally {
  total: number;
  verified: number;
  ticked: number;
  skipped: number;
  held: number;
  running: number;
  ready: number;
  blocked: number;
  /** Ticks on runs that the scheduler does not show as repaired. */
  contradicted: number;
}

export interface Plan {
  id: string;
  createdAt: Instant;
  createdBy: string | null;
  revision: number;
  details: PlanDetails;
  tally: Tally;
}

export interface LogEntry {
  kind:
    | 'create'
    | 'add'
    | 'close'
    | 'reopen'
    | 'lanes'
    | 'claim'
    | 'unclaim'
    | 'tick'
    | 'skip'
    | 'hold'
    | 'release'
    | 'undo'
    | 'note'
    | 'use-backfill'
    | 'use-rerun'
    | 'run'
    | 'cancel'
    | 'pause'
    | 'resume'
    | 'send-again'
    | 'start'
    | 'no-start'
    | 'doubt'
    | 'run-end'
    | 'run-reset'
    | 'verify'
    | 'reject';
  at: Instant;
  /** Null for what the scheduler showed, and for someone who gave no name. */
  by: string | null;
  stepIds: string[];
  text?: string;
  /** Those that a run was confirmed with. */
  limits?: { lanes: number; cap: number };
  /** Why work was rejected. */
  verdict?: Verdict;
}

/** One revision of a plan: all of it is stored, or none. */
export interface PlanChange {
  details?: PlanDetails;
  steps?: SavedStep[];
  states?: StepStates;
  entries: LogEntry[];
}

/** What a row needs of a step. The whole of it is fetched when the row is opened. */
export interface StepRow extends Omit<Step, 'chain' | 'covers'> {
  /** The chain's first link, and its last when it has several. */
  chain: ChainLink[];
  coverCount: number;
  /** From 0; absent until the step is in a saved plan. */
  position?: number;
  /** Into the scheduler. */
  link: string | null;
  /** The viewer may not act on it. */
  readOnly?: true;
}

/** What an opened row shows. Dates are null when the workflow is not known any more. */
export interface StepDetails {
  step: Step;
  link: string | null;
  dates: StepDates | null;
  hazards: Hazard[];
  policy?: WorkflowPolicy;
  /** Whom to ask about the hazards. */
  owner?: string;
}

export interface StoredEntry extends LogEntry {
  revision: number;
}

/** It names its first few steps, and counts them all. */
export interface BriefEntry extends StoredEntry {
  count: number;
}

/** A schedule that will soon fire on input that a step has yet to repair. */
export interface Firing {
  run: NamedRun;
  upstream: NamedRun;
}

/** Part of a list that may be too long to send. */
export interface Sample<T> {
  count: number;
  first: T[];
}

/** What the latest snapshot says of an open plan, beyond its steps. It is not stored. */
export interface Outlook {
  additions: Sample<StepRow>;
  offers: Sample<{ why: Offer['why']; step: StepRow }>;
  firings: Sample<Firing>;
  unknownSlots: number;
  /** Execution is on for the source of at least one step. */
  executable: boolean;
  watches: DeadlineWatch[];
  /** By step id. */
  deadlines: Record<string, Instant>;
}

/** All that changed after revision `since`: with 0, the whole plan. */
export interface PlanUpdate {
  since: number;
  revision: number;
  details: Omit<PlanDetails, 'caveats'>;
  /** Sent only when steps were added. The rows are in checklist order. */
  content?: { rows: StepRow[]; caveats: Caveats };
  states: Record<string, StepState>;
  /** The latest few, newest first. */
  log: BriefEntry[];
}

/** The plan has just been compared with fresh data when `fresh` is true. */
export interface PlanWatch {
  fresh: boolean;
  outlook: Outlook | null;
}
