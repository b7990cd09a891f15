import type { Script } from '../lineage/types';
import type { Instant, Span } from './time';
import type { Timetable } from './timetable';

/** What a scheduler has been told to do, in words that no one scheduler owns. */
export interface Catalog {
  projects: Project[];
  workflows: Map<string, Workflow>;
}

export interface Project {
  code: string;
  name: string;
  parameters: Parameters;
}

/** Values as typed, placeholders unresolved. They may hold credentials: never show them raw. */
export type Parameters = Record<string, string>;

export interface Workflow {
  code: string;
  name: string;
  description: string;
  /** The user who created it, if the source tells. */
  owner?: string;
  project: Project;
  version: number;
  online: boolean;
  /** What happens when an instance starts while another runs. */
  overlap: 'parallel' | 'wait' | 'discard' | 'replace';
  parameters: Parameters;
  /** The current version's tasks. The same array for as long as that version stands. */
  tasks: Task[];
  schedules: Schedule[];
  problems: WorkflowProblem[];
  /** The tasks of other workflows that start it. */
  startedBy?: Starter[];
  /** For an Airflow DAG. */
  dag?: { catchUp: boolean; maxActiveRuns: number };
}

export interface Starter {
  workflowCode: string;
  taskCode: string;
  /** The asset that the task updates; null for a task that triggers the workflow by name. */
  asset: string | null;
  /** False when the workflow also waits for other assets. */
  alone: boolean;
}

export interface Task {
  code: string;
  name: string;
  /** The scheduler's own name for the kind of task, for display. */
  type: string;
  enabled: boolean;
  /** Codes of the tasks just before it in the same workflow. */
  after: string[];
  /** It passes once every clause has one dependency met. Empty for tasks that do not wait. */
  waitsFor: Dependency[][];
  /** Code of the workflow that it runs as a sub-workflow. */
  calls: string | null;
  parameters: Parameters;
  /** Names of the parameters that it hands to later tasks at run time. */
  outputs: string[];
  scripts: Script[];
}

export interface Dependency {
  workflowCode: string;
  /** Null when the whole workflow must succeed. */
  taskCode: string | null;
  /** `today`, `last3Hours`, ..., or `SENSOR_WINDOW`. */
  window: string;
}

/** The run for the same logical date, less an offset that Airflow does not store. */
export const SENSOR_WINDOW = 'logical-date';

export interface Schedule {
  id: string;
  /** The text shown. Without a timetable, it is read as Quartz does. */
  crontab: string;
  timetable?: Timetable;
  zone: string;
  window: Span;
  /** True when both the schedule and its workflow are online. */
  online: boolean;
  createdAt: Instant;
  /** It has been as it is now since this instant. */
  changedAt: Instant;
}

export interface WorkflowProblem {
  kind:
    | 'bad-crontab'
    | 'misread-crontab'
    | 'unknown-zone'
    | 'malformed-task'
    | 'import-error'
    | 'unknown-timetable';
  /** The crontab, zone or task name at fault. */
  subject: string;
}
