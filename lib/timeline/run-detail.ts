import { logicalDateOf } from '../day/logical-date';
import type { Finding, Reason, RunLink, Snapshot } from '../day/types';
import { isGuessed, type Edge } from '../graph/types';
import { SENSOR_WINDOW, type Workflow, type WorkflowProblem } from '../model/catalog';
import { groupBy } from '../model/collections';
import {
  isFinished,
  runId,
  type Instance,
  type Run,
  type RunNote,
  type Status,
  type TaskAttempt,
} from '../model/run';
import type { SchedulerKind } from '../model/scheduler';
import { dateOf, daySpan, type Instant } from '../model/time';
import type { Timetable } from '../model/timetable';
import { chainOf } from '../plan/draft-chain';
import type { ChainLink } from '../plan/types';
import { delayOfRun, type Delay } from './dag-delay';
import { KINDS, kindOf, type Kind } from './kinds';

const LIST_LIMIT = 100;
const TASK_LIMIT = 500;

/** Enough of a run to name it and open it. */
export interface RunRef {
  id: string;
  workflow: string;
  at: Instant;
  /** For a run of Airflow's. */
  logicalDate?: Instant;
  kind: Kind;
}

/** What ties two of Airflow's runs together. `guessed` is a sensor whose offset nobody has given. */
type Tie = 'guessed' | 'sensor' | 'started';

/** The first items of a list, and the length of all of it. */
export interface Capped<T> {
  items: T[];
  total: number;
}

export interface TaskDetail {
  code: string;
  name: string;
  /** Null when the task is no longer in the workflow. */
  type: string | null;
  enabled: boolean;
  /** Oldest first. */
  attempts: TaskAttempt[];
}

/** A dependency of a DEPENDENT task that has not passed yet. */
export interface Awaited {
  workflow: string;
  window: string;
  tie?: Tie;
  /** The least healthy of its runs in that window; null when it has none. */
  run: RunRef | null;
}

/** What the run panel shows. It holds no scripts or parameter values. */
export interface RunDetail extends RunRef {
  workflowCode: string;
  projectCode: string;
  project: string;
  description: string;
  online: boolean;
  version: number;
  problems: WorkflowProblem[];
  date: string;
  slot: Instant | null;
  crontab: string | null;
  /** Absent for a crontab of Quartz's. */
  timetable?: Timetable;
  scheduler: SchedulerKind;
  delay: Delay | null;
  /** The zone in which the crontab is read, when it is not the display zone. */
  crontabZone: string | null;
  status: Status;
  note: RunNote | null;
  instance: Instance | null;
  otherInstances: Instance[];
  usualWork: number | null;
  finding: {
    reason: Reason;
    certain: boolean;
    chronic: boolean;
    supersededBy: RunRef | null;
    chain: ChainLink[];
  } | null;
  accepted: boolean;
  awaited: Awaited[];
  queue: { position: number; length: number } | null;
  tasks: Capped<TaskDetail>;
  /** The least healthy first. */
  upstreams: Capped<RunRef & { edge: Edge['kind']; table: string | null; tie?: Tie }>;
  /** The workflow's runs on the same day, around this one. */
  siblings: Capped<RunRef>;
}

function refOf(snapshot: Snapshot, run: Run): RunRef {
  const id = runId(run);
  const workflow = snapshot.catalog.workflows.get(run.workflowCode);
  return {
    ...{ id, at: run.at, kind: kindOf(run, snapshot.findings.get(id)) },
    workflow: workflow?.name ?? run.workflowCode,
    logicalDate: logicalDateOf(workflow, run),
  };
}

function tieOf(edge: Edge): Tie | undefined {
  const { kind } = edge.window;
  return isGuessed(edge) ? 'guessed' : kind === 'sensor' || kind === 'started' ? kind : undefined;
}

function tasksOf(workflow: Workflow, attempts: TaskAttempt[]): TaskDetail[] {
  const byTask = groupBy(attempts, ({ taskCode }) => taskCode);
  const defined = new Map(workflow.tasks.map((task) => [task.code, task]));
  return [...new Set([...byTask.keys(), ...defined.keys()])].map((code) => {
    const task = defined.get(code);
    return {
      code,
      name: task?.name ?? code,
      type: task?.type ?? null,
      enabled: task?.enabled ?? true,
      attempts: byTask.get(code) ?? [],
    };
  });
}

function awaitedOf(
  snapshot: Snapshot,
  workflow: Workflow,
  attempts: TaskAttempt[],
  links: RunLink[],
): Awaited[] {
  const open = new Set(
    attempts
      .filter(({ current, state }) => current && !isFinished(state))
      .map(({ taskCode }) => taskCode),
  );
  const dependencies = workflow.tasks
    .filter(({ code }) => open.has(code))
    .flatMap(({ waitsFor }) => waitsFor.flat());
  const distinct = new Map(
    dependencies.map((dependency) => [
      `${dependency.workflowCode} ${dependency.window}`,
      dependency,
    ]),
  );
  return [...distinct.values()].map(({ workflowCode, window }) => {
    const link = links.find(
      ({ edge }) =>
        edge.upstream === workflowCode &&
        (edge.window.kind === 'declared'
          ? edge.window.name === window
          : edge.window.kind === 'sensor'),
    );
    return {
      workflow: snapshot.catalog.workflows.get(workflowCode)?.name ?? workflowCode,
      window,
      tie: link ? tieOf(link.edge) : window === SENSOR_WINDOW ? 'guessed' : undefined,
      run: link ? refOf(snapshot, link.run) : null,
    };
  });
}

function queueOf(snapshot: Snapshot, run: Run): RunDetail['queue'] {
  if (run.instance?.state !== 'serial-wait') return null;
  const { id } = run.instance;
  const waiting = snapshot
    .runsOf(run.workflowCode, snapshot.span)
    .flatMap(({ instances }) => instances)
    .filter(({ state }) => state === 'serial-wait');
  return {
    position: waiting.filter((instance) => instance.id <= id).length,
    length: waiting.length,
  };
}

function siblingsOf(snapshot: Snapshot, run: Run, date: string): Capped<RunRef> {
  const runs = snapshot.runsOf(run.workflowCode, daySpan(date, snapshot.zone));
  const first = Math.max(
    Math.min(runs.findIndex(({ at }) => at === run.at) - LIST_LIMIT / 2, runs.length - LIST_LIMIT),
    0,
  );
  return {
    items: runs.slice(first, first + LIST_LIMIT).map((sibling) => refOf(snapshot, sibling)),
    total: runs.length,
  };
}

function findingOf(snapshot: Snapshot, finding: Finding): RunDetail['finding'] {
  const { reason, certain, chronic, supersededBy } = finding;
  return {
    reason,
    certain,
    chronic,
    supersededBy: supersededBy && refOf(snapshot, supersededBy),
    chain: chainOf(finding, snapshot.findings, snapshot.catalog),
  };
}

function leastHealthyFirst(snapshot: Snapshot, links: RunLink[]): RunLink[] {
  // Here a run that is still to come matters more than one that succeeded.
  const rank = ({ run }: RunLink): number => {
    const kind = kindOf(run, snapshot.findings.get(runId(run)));
    return kind === 'succeeded' ? KINDS.length : KINDS.indexOf(kind);
  };
  return links.toSorted((a, b) => rank(a) - rank(b) || b.run.at - a.run.at);
}

export function runDetail(snapshot: Snapshot, id: string): RunDetail | null {
  const run = snapshot.runById(id);
  const workflow = run && snapshot.catalog.workflows.get(run.workflowCode);
  if (!run || !workflow) return null;
  const { slot, crontab, status, note, instance } = run;
  const date = dateOf(run.at, snapshot.zone);
  const finding = snapshot.findings.get(id);
  const attempts = instance ? snapshot.attemptsOf(instance) : [];
  const tasks = tasksOf(workflow, attempts);
  const links = leastHealthyFirst(snapshot, snapshot.upstreamsOf(run));
  const upstreams = [...groupBy(links, (link) => runId(link.run)).values()].map(([link]) => link!);
  const schedule = workflow.schedules.find((it) => it.crontab === crontab);
  const crontabZone = schedule?.zone ?? snapshot.zone;
  return {
    ...refOf(snapshot, run),
    workflowCode: workflow.code,
    projectCode: workflow.project.code,
    project: workflow.project.name,
    description: workflow.description,
    online: workflow.online,
    version: workflow.version,
    problems: workflow.problems,
    date,
    slot,
    crontab,
    timetable: schedule?.timetable,
    scheduler: snapshot.schedulerOf(workflow.code).kind,
    delay: delayOfRun(snapshot, workflow, run),
    crontabZone: crontabZone === snapshot.zone ? null : crontabZone,
    status,
    note,
    instance,
    otherInstances: run.instances.filter((other) => other.id !== instance?.id).slice(-LIST_LIMIT),
    usualWork: snapshot.usualTimes(workflow.code).work,
    finding: finding ? findingOf(snapshot, finding) : null,
    accepted: !finding && snapshot.decisions.accepted.has(id),
    awaited: awaitedOf(snapshot, workflow, attempts, links),
    queue: queueOf(snapshot, run),
    tasks: { items: tasks.slice(0, TASK_LIMIT), total: tasks.length },
    upstreams: {
      items: upstreams.slice(0, LIST_LIMIT).map(({ run, edge }) => ({
        ...refOf(snapshot, run),
        edge: edge.kind,
        tie: tieOf(edge),
        table: edge.table?.name ?? null,
      })),
      total: upstreams.length,
    },
    siblings: siblingsOf(snapshot, run, date),
  };
}
