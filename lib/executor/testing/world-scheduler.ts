import { DateTime } from 'luxon';
import { onTestFinished } from 'vitest';
import type { State } from '../../model/run';
import { MINUTE, type Instant } from '../../model/time';
import type { Surroundings } from '../../server/plans/room';
import type { SourceStatus } from '../../server/source-status';
import type { Commander, Inspection, Order, Reply, Trace } from '../../sources/commander';
import { readDecisions } from '../../store/decisions';
import type { Store } from '../../store/store';
import type { World } from '../../testing/world';
import { Executor } from '../executor';

function clockOf(instant: Instant): string {
  return DateTime.fromMillis(instant, { zone: 'Asia/Shanghai' }).toFormat('HH:mm:ss');
}

/** A stand-in scheduler over a hand-written world. It refuses nothing, so it hides no duplicate. */
export class WorldScheduler implements Commander {
  readonly sent: Order[] = [];
  readonly traces = new Map<string, Trace>();
  /** In place of starting the run and accepting. */
  answer: ((order: Order) => Promise<Reply> | Reply) | null = null;
  private readonly startedAt = new Map<Order, string>();

  constructor(readonly world: World) {}

  /** The workflows that were sent for, in order. */
  get calls(): string[] {
    return this.sent.map(({ workflowCode }) => workflowCode);
  }

  inspect: Commander['inspect'] = async (): Promise<Inspection> => ({ baseline: '{}' });

  async send(order: Order): Promise<Reply> {
    this.sent.push(order);
    if (this.answer) return this.answer(order);
    this.begin(order);
    return { kind: 'accepted' };
  }

  async trace({ id }: Order): Promise<Trace> {
    return this.traces.get(id) ?? 'absent';
  }

  begin(order: Order): void {
    const start = clockOf(this.world.now);
    this.traces.set(order.id, 'started');
    this.startedAt.set(order, start);
    this.world.rerun(order.workflowCode, clockOf(order.slot!), { state: 'running', start });
  }

  /** Ends the workflow's latest order a minute from now, and lets another minute pass. */
  finish(workflow: string, state: State = 'succeeded'): void {
    const order = this.sent.findLast(({ workflowCode }) => workflowCode === workflow)!;
    const [start, end] = [this.startedAt.get(order), clockOf(this.world.now + MINUTE)];
    this.world.rerun(workflow, clockOf(order.slot!), { state, start, end });
    this.world.now += 2 * MINUTE;
  }
}

/** One server: an executor, and a stand-in monitor that reads the world only when told to. */
export class WorldServer {
  readonly around: Surroundings;
  readonly executor: Executor;
  /** Workflows whose source has not been read lately. */
  readonly stale = new Set<string>();
  executes = true;
  read: () => void;

  constructor(store: Store, scheduler: WorldScheduler) {
    const { world } = scheduler;
    let snapshot = world.snapshot();
    this.read = () => (snapshot = world.snapshot());
    const statusOf = (code: string): SourceStatus =>
      ({ id: 'one', ready: true, problem: null, fresh: !this.stale.has(code) }) as SourceStatus;
    this.around = {
      store,
      now: () => world.now,
      monitor: {
        ...{ sourceId: 'one', statusOf, status: () => statusOf('') },
        ...{ refresh: async () => {}, subscribe: () => () => {} },
        ...{ linkTo: () => null, demo: () => null },
        snapshot: async () => snapshot,
        commanderOf: () => (this.executes ? scheduler : null),
        reloadDecisions: async () => {
          world.decide({ accepted: (await readDecisions(store, 'one')).accepted });
          this.read();
        },
      },
    };
    this.executor = new Executor(this.around, { refreshEvery: 0 });
    onTestFinished(() => this.executor.rooms.close());
  }

  /** Two rounds on the snapshot that it has: one to start things, and one to see what became of them. */
  async work(): Promise<void> {
    for (let round = 0; round < 2; round++) {
      await this.executor.round();
      await this.executor.replies();
    }
  }

  async readAndWork(): Promise<void> {
    this.read();
    await this.work();
  }
}
