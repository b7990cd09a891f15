import { setTimeout as sleep } from 'node:timers/promises';
import { entryOf } from '../model/collections';
import { isInFlight } from '../model/dispatch';
import { withLaunches } from '../plan/execution-changes';
import { isAstir } from '../plan/next-steps';
import { isDone } from '../plan/progress';
import type { Hindrance } from '../plan/room-types';
import { log } from '../server/log';
import { onPlanAdvance } from '../server/plans/hooks';
import type { Room, Surroundings } from '../server/plans/room';
import { Rooms } from '../server/plans/rooms';
import { changeDispatch, lastTurn, readDispatches, type Dispatch } from '../store/dispatches';
import { executingPlanIds } from '../store/plans';
import { Dispatcher, scopeOf } from './dispatch';
import { isStuck } from './sighting';
import { Starter, type Round } from './starter';
import { TIMINGS, type Timings } from './timings';
import { Tracker } from './tracker';

/** By step id, for each of the plan's started runs. */
function stuckIn(room: Room, { dispatches }: Round): Map<string, Hindrance | undefined> {
  const hindrances = new Map<string, Hindrance | undefined>();
  const snapshot = room.judgement()?.snapshot;
  for (const dispatch of dispatches) {
    if (!snapshot || dispatch.planId !== room.ledger.plan.id || dispatch.state !== 'started')
      continue;
    hindrances.set(dispatch.runId, isStuck(snapshot, dispatch) ? 'stuck' : undefined);
  }
  return hindrances;
}

/**
 * Carries out confirmed plans. Each round starts from the store, so any number of replicas may run
 * one, and any of them may die at any moment.
 */
export class Executor {
  private readonly timings: Timings;
  private readonly dispatcher: Dispatcher;
  private readonly tracker: Tracker;
  private readonly starters = new WeakMap<Room, Starter>();
  private readonly calls = new Set<Promise<unknown>>();
  /** The ids of the sources that are being read, or are resting after it. */
  private readonly refreshing = new Set<string>();
  private current: Round | null = null;
  private unsubscribe: (() => void)[] = [];
  private working: Promise<void> | null = null;
  private wanted = false;
  private lastError = '';

  constructor(
    private readonly around: Surroundings,
    timings: Partial<Timings> = {},
    readonly rooms = new Rooms(around),
  ) {
    this.timings = { ...TIMINGS, ...timings };
    this.dispatcher = new Dispatcher(around, this.timings);
    this.tracker = new Tracker(around, this.dispatcher, this.timings);
  }

  start(): void {
    const wake = (): void => this.wake();
    const timer = setInterval(wake, this.timings.pollEvery).unref();
    this.unsubscribe = [
      () => clearInterval(timer),
      this.around.monitor.subscribe(wake),
      onPlanAdvance(({ ledger }) => ledger.plan.details.execution?.active && wake()),
    ];
    wake();
  }

  /** Sends nothing new, and ends once the replies to what has been sent are stored. */
  async stop(): Promise<void> {
    for (const stop of this.unsubscribe.splice(0)) stop();
    this.wanted = false;
    if (this.current) this.current.over = true;
    await this.working;
    await this.replies();
  }

  async replies(): Promise<void> {
    await Promise.all(this.calls);
  }

  /** Follows what is in flight, then starts what is ready. Rounds must not overlap. */
  async round(): Promise<void> {
    const { store, monitor } = this.around;
    if (!monitor.status().ready) return;
    const round: Round = { turn: 0, dispatches: [], over: false, onReply: (it) => this.keep(it) };
    this.current = round;
    const scope = scopeOf(monitor);
    // In this order: whatever these readings miss has taken a later turn, or is in a plan already.
    round.turn = await lastTurn(store, scope);
    const open = await readDispatches(store, { scope, open: true });
    const rooms = await this.enterRooms(open);

    this.tracker.keepOnly(open);
    round.dispatches = await Promise.all(open.map((dispatch) => this.track(dispatch, rooms)));
    for (const room of rooms.values()) await this.record(room, round, stuckIn(room, round));
    for (const dispatch of round.dispatches) await this.retire(dispatch, rooms);
    for (const room of rooms.values()) {
      const starter = entryOf(this.starters, room, () => this.starterFor(room));
      const hindrances = await starter.start(round);
      await this.record(room, round, hindrances);
      // The lane that a hindered step did not take is free for the next.
      if (hindrances.size > 0) this.wake();
    }
    for (const { state, order } of round.dispatches) {
      if (isInFlight(state)) this.refreshSoon(order.workflowCode);
    }
  }

  private starterFor(room: Room): Starter {
    return new Starter(room, this.dispatcher, this.timings);
  }

  private wake(): void {
    if (this.unsubscribe.length === 0) return;
    this.wanted = true;
    this.working ??= this.work().finally(() => (this.working = null));
  }

  private async work(): Promise<void> {
    while (this.wanted) {
      this.wanted = false;
      // The SQLite driver never yields, and requests must be served between rounds.
      await new Promise(setImmediate);
      if (this.unsubscribe.length === 0) return;
      await this.round().then(
        () => (this.lastError = ''),
        (error: Error) => this.report(error),
      );
    }
  }

  private report(error: Error): void {
    if (error.message !== this.lastError) log.error({ err: error }, 'Execution is held up');
    this.lastError = error.message;
  }

  /** A reply that cannot be stored is a lost reply, and is traced like one. */
  private keep(replied: Promise<Dispatch>): void {
    const call = replied
      .catch((error: Error) => this.report(error))
      .finally(() => {
        this.calls.delete(call);
        this.wake();
      });
    this.calls.add(call);
  }

  private async enterRooms(open: Dispatch[]): Promise<Map<string, Room>> {
    const { store, monitor } = this.around;
    const executing = await executingPlanIds(store, monitor.sourceId);
    const rooms = new Map<string, Room>();
    for (const id of new Set([...executing, ...open.flatMap(({ planId }) => planId ?? [])])) {
      const room = await this.rooms.of(id);
      if (!room) continue;
      if (!open.some(({ planId }) => planId === id) && (await this.isDormant(room))) continue;
      await room.enter();
      rooms.set(id, room);
    }
    return rooms;
  }

  /** Few old days are kept, so plans left blocked on them would have them read again every round. */
  private async isDormant({ ledger }: Room): Promise<boolean> {
    const latest = await this.around.monitor.snapshot();
    if (!latest || latest.span.from <= ledger.plan.details.scope.span.from) return false;
    await ledger.catchUp();
    return !isAstir(ledger.steps, ledger.states);
  }

  private async track(dispatch: Dispatch, rooms: Map<string, Room>): Promise<Dispatch> {
    const room = rooms.get(dispatch.planId ?? '');
    const snapshot = !room
      ? await this.around.monitor.snapshot()
      : room.ledger.plan.details.closed
        ? await room.snapshot()
        : (room.judgement()?.snapshot ?? null);
    return this.tracker.track(dispatch, snapshot);
  }

  private async record(
    { ledger }: Room,
    { dispatches }: Round,
    hindrances: ReadonlyMap<string, Hindrance | undefined>,
  ): Promise<void> {
    const own = dispatches.filter(({ planId }) => planId === ledger.plan.id);
    const change = (): ReturnType<typeof withLaunches> =>
      withLaunches(ledger, own, hindrances, this.around.now());
    if (change()) await ledger.change(change);
  }

  /** A doubtful order is traced for as long as a plan is waiting for it. */
  private async retire(dispatch: Dispatch, rooms: Map<string, Room>): Promise<void> {
    if (isInFlight(dispatch.state) || !dispatch.open) return;
    const ledger = rooms.get(dispatch.planId ?? '')?.ledger;
    const awaited =
      ledger && !ledger.plan.details.closed && !isDone(ledger.states.get(dispatch.runId) ?? {});
    if (dispatch.state === 'doubtful' && awaited) return;
    await changeDispatch(this.around.store, dispatch, { open: false });
  }

  /** A source rests for at least as long as its last reading took. */
  private refreshSoon(workflowCode: string): void {
    const { monitor } = this.around;
    const status = monitor.statusOf(workflowCode);
    if (!status || status.problem || this.refreshing.has(status.id)) return;
    this.refreshing.add(status.id);
    const began = performance.now();
    void monitor.refresh(workflowCode).then(async () => {
      const rest = Math.max(this.timings.refreshEvery, performance.now() - began);
      await sleep(rest, undefined, { ref: false });
      this.refreshing.delete(status.id);
      this.wake();
    });
  }
}
