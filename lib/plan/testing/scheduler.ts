import TinyQueue from 'tinyqueue';
import type { Activity } from '../../model/activity';
import { entryOf } from '../../model/collections';
import { isFinished, type Instance, type State, type TaskAttempt } from '../../model/run';
import { SECOND, type Instant } from '../../model/time';
import type { Random } from '../../sources/dolphinscheduler/demo/random';
import { Data, type Reading } from './data';
import { JITTER, lastSlot, LATENCY, slotsAwaited } from './warehouse';
import type { Job, Wait, Work } from './warehouse';

export interface Execution {
  job: Job;
  slot: Instant;
  tasks: Work[];
  instance: Instance;
  attempts: Map<Work, TaskAttempt>;
  /** Tasks whose latest attempt read input that was not whole, or loaded nothing. */
  spoiled: Set<Work>;
  child: Execution | null;
  onEnd: (() => void)[];
}

export interface Mishap {
  /** `retried` fails and is started again by the scheduler; `empty` succeeds with no rows. */
  outcome: 'succeeded' | 'failed' | 'stopped' | 'retried' | 'empty';
  takes: number;
}

export interface Trouble {
  misses(job: Job, slot: Instant): boolean;
  strikes(reading: Reading, takes: number): Mishap | null;
}

const RETRY_AFTER = 300 * SECOND;

/** A stand-in for DolphinScheduler that moves data as it runs tasks. */
export class Scheduler {
  readonly data: Data;
  trouble: Trouble | null = null;
  private readonly executions = new Map<Job, Map<Instant, Execution>>();
  private readonly events = new TinyQueue<{ at: Instant; id: number; act: () => void }>(
    [],
    (a, b) => a.at - b.at || a.id - b.id,
  );
  /** Each says whether its wait is over. */
  private readonly waiting = new Set<() => boolean>();
  private readonly changed = {
    instances: new Set<Instance>(),
    attempts: new Set<TaskAttempt>(),
  };
  private readonly since: Instant;
  private lastId = 0;

  constructor(
    readonly jobs: Job[],
    public now: Instant,
    private readonly random: Random,
  ) {
    this.since = now;
    this.data = new Data(now);
    for (const job of jobs) this.arm(job, lastSlot(job, now - 1) + job.period);
  }

  later(delay: number, act: () => void): void {
    const at = this.now + Math.floor(delay / SECOND) * SECOND;
    this.events.push({ at, id: ++this.lastId, act });
  }

  playUntil(until: Instant, done = (): boolean => false): void {
    while (!done()) {
      if (this.events.peek()!.at > until) return void (this.now = until);
      const { at, act } = this.events.pop()!;
      this.now = at;
      act();
    }
  }

  executionOf(job: Job, slot: Instant): Execution | undefined {
    return this.executions.get(job)?.get(slot);
  }

  /** The rows that have changed since the last call. */
  read(): Activity {
    const { instances, attempts } = this.changed;
    const rows = { instances: [...instances], attempts: [...attempts], deletedInstanceIds: [] };
    instances.clear();
    attempts.clear();
    return rows;
  }

  start(job: Job, slot: Instant, origin: 'schedule' | 'backfill'): Execution {
    const execution = this.create({ job, slot, tasks: job.tasks }, job.code, origin);
    entryOf(this.executions, job, () => new Map()).set(slot, execution);
    return this.repeat(execution, 'rerun');
  }

  /** A rerun starts every task again; a recovery keeps those that succeeded. */
  repeat(execution: Execution, how: 'rerun' | 'recover'): Execution {
    const { instance, attempts } = execution;
    for (const [task, attempt] of attempts) {
      if (how === 'recover' && attempt.state === 'succeeded') continue;
      this.replace(attempt);
      attempts.delete(task);
    }
    if (how === 'rerun') instance.startedAt = this.now;
    if (how === 'rerun' && execution.child) this.forget(execution.child);
    Object.assign(instance, { state: 'running', endedAt: null, runTimes: instance.runTimes + 1 });
    this.changed.instances.add(instance);
    this.later(this.latency(), () => this.advance(execution));
    return execution;
  }

  private forget(child: Execution): void {
    for (const attempt of child.attempts.values()) this.replace(attempt);
    child.attempts.clear();
  }

  private replace(attempt: TaskAttempt): void {
    attempt.current = false;
    this.changed.attempts.add(attempt);
  }

  private latency(): number {
    return this.random.int(0, LATENCY / 2);
  }

  private arm(job: Job, slot: Instant): void {
    this.later(slot - this.now, () => {
      if (!this.trouble?.misses(job, slot)) this.start(job, slot, 'schedule');
      this.arm(job, slot + job.period);
    });
  }

  private create(
    { job, slot, tasks }: Pick<Execution, 'job' | 'slot' | 'tasks'>,
    workflowCode: string,
    origin: Instance['origin'],
  ): Execution {
    const instance: Instance = {
      ...{ id: ++this.lastId, workflowCode, version: 1, state: 'running', origin, whole: true },
      ...{ scheduleTime: slot, startedAt: this.now, endedAt: null, runTimes: 0 },
    };
    const blank = { attempts: new Map(), spoiled: new Set<Work>(), child: null, onEnd: [] };
    return { job, slot, tasks, instance, ...blank };
  }

  /** Starts every task that can start. Other branches go on after a failure. */
  private advance(execution: Execution): void {
    const { tasks, attempts, instance } = execution;
    for (const task of tasks) {
      const free = task.after.every((it) => attempts.get(it)?.state === 'succeeded');
      if (free && !attempts.has(task)) this.begin(execution, task);
    }
    const states = [...attempts.values()].map((it) => it.state);
    if (states.every(isFinished)) {
      instance.state = states.find((it) => it !== 'succeeded') ?? 'succeeded';
      instance.endedAt = this.now;
      this.changed.instances.add(instance);
      for (const act of execution.onEnd.splice(0)) act();
    }
    for (const isOver of this.waiting) if (isOver()) this.waiting.delete(isOver);
  }

  private begin(execution: Execution, task: Work): void {
    const { id: instanceId, workflowCode } = execution.instance;
    const attempt: TaskAttempt = {
      ...{ id: ++this.lastId, instanceId, taskCode: `${workflowCode}/${task.name}` },
      ...{ state: 'running', current: true, startedAt: this.now, endedAt: null },
    };
    execution.attempts.set(task, attempt);
    this.changed.attempts.add(attempt);
    const close = (state: State): void => {
      this.changed.attempts.add(Object.assign(attempt, { state, endedAt: this.now }));
    };
    const end = (state: State): void => {
      close(state);
      this.advance(execution);
    };

    if (task.calls) {
      const { code, tasks } = task.calls;
      const child = (execution.child ??= this.create({ ...execution, tasks }, code, 'parent'));
      child.onEnd.push(() => this.later(this.latency(), () => end(child.instance.state)));
      this.repeat(child, child.attempts.size > 0 ? 'recover' : 'rerun');
    } else if (task.waits.length > 0) {
      this.waiting.add(() => {
        const state = this.stateOfWaits(task.waits, execution.slot);
        if (state !== 'running') this.later(this.latency(), () => end(state));
        return state !== 'running';
      });
    } else {
      const reading = { job: execution.job, task, slot: execution.slot, at: this.now };
      const usual = task.takes * (1 + (JITTER * this.random.int(-100, 100)) / 100);
      const { outcome = 'succeeded', takes = usual } = this.trouble?.strikes(reading, usual) ?? {};
      const whole = outcome !== 'empty' && this.data.inputIsWhole(reading);
      execution.spoiled[whole ? 'delete' : 'add'](task);
      this.later(takes, () => {
        if (outcome === 'failed' || outcome === 'stopped') return end(outcome);
        if (outcome !== 'retried') {
          this.data.write(reading, whole);
          return end('succeeded');
        }
        close('failed');
        // Stands in for the attempt to come, so that the run does not end meanwhile.
        execution.attempts.set(task, { ...attempt, state: 'queued' });
        this.later(RETRY_AFTER, () => {
          this.replace(attempt);
          this.begin(execution, task);
        });
      });
    }
  }

  private stateOfWaits(clauses: Wait[][], slot: Instant): State {
    const firstOf = (states: State[], order: State[]): State =>
      order.find((state) => states.includes(state))!;
    const all = (states: State[]): State => firstOf(states, ['failed', 'running', 'succeeded']);
    const any = (states: State[]): State => firstOf(states, ['succeeded', 'running', 'failed']);
    const stateOf = (wait: Wait): State =>
      all(slotsAwaited(wait, slot).map((it) => this.stateAwaited(wait, it)));
    return all(clauses.map((clause) => any(clause.map(stateOf))));
  }

  /** `running` while a DEPENDENT task would go on waiting for it. */
  stateAwaited({ job, task }: Wait, slot: Instant): State {
    if (slot < this.since) return 'succeeded';
    const upstream = this.executionOf(job, slot);
    const state = task ? upstream?.attempts.get(task)?.state : upstream?.instance.state;
    if (state === 'succeeded') return state;
    return upstream && isFinished(upstream.instance.state) ? 'failed' : 'running';
  }
}
