import { History } from '../day/history';
import { silentSince } from '../day/observation';
import { JointIndex } from '../day/joint-index';
import { RunIndex } from '../day/run-index';
import { ScheduleLog } from '../day/schedule-log';
import { takeSnapshot } from '../day/snapshot';
import type { Lack, Snapshot } from '../day/types';
import { buildGraph } from '../graph/build';
import type { DayRange, Lineage, TableWrite } from '../lineage/types';
import type { Pending, Trigger } from '../model/activity';
import type { Catalog, Dependency, Project, Task, Workflow } from '../model/catalog';
import { entryOf } from '../model/collections';
import { NO_DECISIONS, type Decisions } from '../model/decisions';
import { isFinished, type Instance, type State, type TaskAttempt } from '../model/run';
import { addDays, DAY, daySpan, MINUTE, SECOND, type Instant, type Span } from '../model/time';
import { atOnce } from '../model/work';
import { draftPlan } from '../plan/draft';
import type { PlanDraft, PlanScope } from '../plan/types';
import { firings, parseQuartz } from '../schedule/quartz';

const ZONE = 'Asia/Shanghai';
export const TODAY = '2026-06-10';

/** `'03:10'` is today in Shanghai, `'-1 03:10'` yesterday. */
export function at(time: string): Instant {
  const [clock, days = '0'] = time.split(' ').reverse();
  return Date.parse(`${addDays(TODAY, Number(days))}T${clock}+08:00`);
}

/** The id of a workflow's run at a slot. */
export function idAt(workflow: string, time: string): string {
  return `${workflow}-${at(time) / SECOND}`;
}

type Read = string | { table: string; days: DayRange | null };
type Write = string | ({ table: string } & Partial<TableWrite>);

export interface TaskSpec {
  name?: string;
  /** A bare name reads or overwrites yesterday's partition. */
  reads?: Read[];
  writes?: Write[];
  /** `'workflow'`, `'workflow last1Days'` or `'workflow today task'`; a nested list is an OR group. */
  waitsFor?: (string | string[])[];
  calls?: string;
  /** By default, the task before it. */
  after?: string[];
  enabled?: boolean;
  script?: string;
  lineage?: Partial<Lineage>;
}

export interface WorkflowSpec extends Omit<TaskSpec, 'name' | 'after'> {
  /** `'02:00'` for daily, or a crontab; absent for no schedule. */
  cron?: string;
  project?: string;
  /** Without these it has a task `wait` for any `waitsFor`, then a task `work`. */
  tasks?: TaskSpec[];
  workflow?: Partial<Workflow>;
}

export interface RunSpec extends Partial<Omit<Instance, 'startedAt' | 'endedAt'>> {
  start?: string;
  end?: string;
  /** By task name; tasks left out did not run. By default they share the run's time in order. */
  tasks?: Record<string, [state: State, start: string, end?: string]>;
}

/** A small scheduler written by hand. A workflow's code is its name; a task's is `workflow/task`. */
export class World {
  now = at('08:00');
  lacks: Lack[] = [];
  scheduler = { kind: 'dolphinscheduler' as const, version: '3.2', zone: ZONE };
  decisions: Decisions = NO_DECISIONS;
  readonly pending = {
    triggers: new Map<string, Trigger>(),
    queuedSlots: new Map<string, Span[]>(),
    queuedInstances: new Set<number>(),
  } satisfies Pending;
  private readonly projects = new Map<string, Project>();
  private readonly workflows = new Map<string, Workflow>();
  private readonly lineages = new Map<Task, Lineage>();
  private readonly told: { workflow: string; slot: Instant | null; spec: RunSpec | null }[] = [];

  workflow(code: string, spec: WorkflowSpec = {}): this {
    const { cron, project = 'warehouse', tasks, workflow, waitsFor, ...work } = spec;
    const specs = tasks ?? [
      ...(waitsFor ? [{ name: 'wait', waitsFor }] : []),
      { name: 'work', ...work },
    ];
    const crontab = cron?.replace(/^(\d\d):(\d\d)$/, '0 $2 $1 * * ?');
    const always = { from: 0, to: at('+999 00:00') };
    this.workflows.set(code, {
      ...{ code, name: code, description: '', version: 1, online: true, overlap: 'parallel' },
      ...{ parameters: {}, problems: [] },
      project: entryOf(this.projects, project, () => ({
        code: project,
        name: project,
        parameters: {},
      })),
      tasks: specs.map((task, index) => this.task(code, task, specs[index - 1]?.name)),
      schedules: crontab
        ? [
            {
              id: code,
              crontab,
              zone: ZONE,
              window: always,
              online: true,
              createdAt: 0,
              changedAt: 0,
            },
          ]
        : [],
      ...workflow,
    });
    return this;
  }

  /** Says how a slot went; a null slot is a manual start. Every other past slot succeeds in a minute. */
  run(workflow: string, slot: string | null, spec: RunSpec = {}): this {
    this.told.push({ workflow, slot: slot === null ? null : at(slot), spec });
    return this;
  }

  fail(workflow: string, ...slots: string[]): this {
    for (const slot of slots) this.run(workflow, slot, { state: 'failed' });
    return this;
  }

  miss(workflow: string, ...slots: string[]): this {
    for (const slot of slots) this.told.push({ workflow, slot: at(slot), spec: null });
    return this;
  }

  /** Forgets what was said of a slot, as a rerun does, and says how it went this time. */
  rerun(workflow: string, slot: string, spec: RunSpec): this {
    for (const it of this.told)
      if (it.workflow === workflow && it.slot === at(slot)) it.spec = null;
    return this.run(workflow, slot, { runTimes: 2, ...spec });
  }

  decide(decisions: Partial<Decisions>): this {
    this.decisions = { ...this.decisions, ...decisions };
    return this;
  }

  snapshot(): Snapshot {
    const { now, lacks, scheduler, pending, decisions } = this;
    const catalog: Catalog = {
      projects: [...this.projects.values()],
      workflows: new Map(this.workflows),
    };
    const history = this.history();
    const log = new ScheduleLog([], null);
    log.observe(catalog, pending.triggers, now);
    const schedules = log.stretches;
    const grace = 5 * MINUTE;
    const knownUntil = silentSince(pending, history.lastScheduledStart, now - grace) ?? now;
    const seen = { now, readAt: now, knownUntil, zone: ZONE, historyFrom: 0, grace };
    const index = new RunIndex(history, { ...seen, scheduler, lacks, catalog, schedules, pending });
    const lineageOf = (task: Task): Lineage | null => this.lineages.get(task) ?? null;
    const graph = atOnce(buildGraph(catalog, lineageOf, decisions));
    return atOnce(takeSnapshot(new JointIndex([index], catalog), { graph, decisions, lineageOf }));
  }

  plan(scope: Partial<PlanScope> = {}): PlanDraft {
    return draftPlan(this.snapshot(), { span: daySpan(TODAY, ZONE), ...scope });
  }

  private task(workflow: string, spec: TaskSpec, previous: string | undefined): Task {
    const {
      name = 'work',
      reads = [],
      writes = [],
      waitsFor = [],
      calls = null,
      enabled = true,
    } = spec;
    const dependency = (text: string): Dependency => {
      const [workflowCode = '', window = 'today', task] = text.split(' ');
      return { workflowCode, window, taskCode: task ? `${workflowCode}/${task}` : null };
    };
    const control = waitsFor.length > 0 || calls !== null;
    const task: Task = {
      ...{ code: `${workflow}/${name}`, name, enabled, calls, parameters: {}, outputs: [] },
      type: waitsFor.length > 0 ? 'DEPENDENT' : calls ? 'SUB_PROCESS' : 'SHELL',
      after: (spec.after ?? (previous ? [previous] : [])).map((it) => `${workflow}/${it}`),
      waitsFor: waitsFor.map((clause) => [clause].flat().map(dependency)),
      scripts: control
        ? []
        : [{ taskType: 'SHELL', text: spec.script ?? 'load $[yyyyMMddHHmm-1]' }],
    };
    const use = (it: Read | Write) => {
      const { table, ...rest } = typeof it === 'string' ? { table: it } : it;
      return {
        catalog: 'hive',
        name: table,
        evidence: '',
        via: null,
        days: { first: -1, last: -1 },
        ...rest,
      };
    };
    this.lineages.set(task, {
      reads: reads.map(use),
      writes: writes.map((it) => ({ mode: 'overwrite', extent: 'part', ...use(it) })),
      ...{ unread: [], approximate: false, datesFromClock: false, sendsMail: false },
      ...spec.lineage,
    });
    return task;
  }

  protected history(): History {
    const history = new History({ from: at('00:00') - 7 * DAY, to: Infinity });
    if (this.lacks.includes('instances')) return history;
    const runs = [...this.workflows.values()].flatMap(({ code, schedules: [schedule] }) => {
      const parsed = parseQuartz(schedule?.crontab ?? '');
      const past = { from: history.span.from, to: this.now - MINUTE };
      return (parsed.ok ? firings(parsed.cron, ZONE, past) : [])
        .filter((slot) => !this.told.some((it) => it.workflow === code && it.slot === slot))
        .map((slot) => ({ workflow: code, slot, spec: {} }));
    });
    let attemptId = 0;
    for (const [index, { workflow, slot, spec }] of [...runs, ...this.told].entries()) {
      if (!spec) continue;
      const { start, end, tasks, state = 'succeeded', ...rest }: RunSpec = spec;
      const startedAt = start ? at(start) : (slot ?? this.now);
      const endedAt = isFinished(state) ? (end ? at(end) : startedAt + MINUTE) : null;
      const instance: Instance = {
        ...{ id: index + 1, workflowCode: workflow, version: 1, whole: true, runTimes: 1 },
        ...{ state, scheduleTime: slot, startedAt, endedAt },
        origin: slot === null ? 'manual' : 'schedule',
        ...rest,
      };
      const attempts = this.attempts(instance, tasks).map((it) => ({ ...it, id: ++attemptId }));
      history.apply({ instances: [instance], attempts, deletedInstanceIds: [] });
    }
    return history;
  }

  private attempts(instance: Instance, told: RunSpec['tasks']): Omit<TaskAttempt, 'id'>[] {
    const { id: instanceId, workflowCode, state, startedAt, endedAt } = instance;
    const common = { instanceId, current: true };
    if (told) {
      return Object.entries(told).map(([name, [state, start, end]]) => ({
        ...{ ...common, state, taskCode: `${workflowCode}/${name}` },
        ...{ startedAt: at(start), endedAt: end ? at(end) : null },
      }));
    }
    // A run that did not succeed got no further than its first task.
    const enabled = this.workflows.get(workflowCode)?.tasks.filter((task) => task.enabled) ?? [];
    const tasks =
      state === 'succeeded' ? enabled : state === 'serial-wait' ? [] : enabled.slice(0, 1);
    const share = ((endedAt ?? startedAt) - startedAt) / tasks.length;
    return tasks.map(({ code }, index) => ({
      ...{ ...common, state, taskCode: code },
      startedAt: startedAt + index * share,
      endedAt: endedAt === null ? null : startedAt + (index + 1) * share,
    }));
  }
}
