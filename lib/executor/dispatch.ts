import { randomUUID } from 'node:crypto';
import { isVoid, type DispatchState, type Obstacle } from '../model/dispatch';
import { SECOND, type Instant } from '../model/time';
import type { Monitor } from '../server/monitor';
import type { Commander, Order, Reply } from '../sources/commander';
import {
  changeDispatch,
  insertDispatch,
  readDispatches,
  type Dispatch,
  type DispatchChange,
} from '../store/dispatches';
import type { Store } from '../store/store';

export interface DispatchSurroundings {
  store: Store;
  monitor: Pick<Monitor, 'sourceId' | 'commanderOf' | 'demo'>;
  now(): Instant;
}

/** In milliseconds. `doubtAfter` must outlast `sendWithin` and the time-out of a call together. */
export const DISPATCH_TIMINGS = {
  /** An order that could not be sent this soon after its intent is not sent at all. */
  sendWithin: 15 * SECOND,
  /** A person is asked once the scheduler has shown nothing of an order for this long. */
  doubtAfter: 90 * SECOND,
};

export interface Intent {
  runId: string;
  /** A run is started again only by an order whose `lastEndedAt` is later than the last one's. */
  order: Omit<Order, 'id'>;
  /** The person or rule that asked for it. */
  by: string;
  plan?: Pick<Dispatch, 'planId' | 'confirmedIn' | 'turn'>;
  /** Asked after the inspection, which may have taken a while. */
  stillWanted?(): Promise<boolean>;
}

export type Outcome =
  /** `dispatch` is the stored intent. `replied` gives it with the reply; it fails if the store does. */
  | { kind: 'sent'; dispatch: Dispatch; replied: Promise<Dispatch> }
  /** An earlier order for the run has started it, or may have. */
  | { kind: 'taken'; dispatch: Dispatch }
  | { kind: 'obstacle'; obstacle: Obstacle }
  /** Execution is off for its source, someone else was quicker, or it is no longer wanted. */
  | { kind: 'not-sent' };

/** Whose runs the store's orders are about. Each demo process simulates a scheduler of its own. */
export function scopeOf(monitor: DispatchSurroundings['monitor']): string {
  return monitor.demo()?.id ?? monitor.sourceId;
}

function hasStarted(state: DispatchState): boolean {
  return state === 'started' || state === 'ended';
}

/** The one place that calls a scheduler. It keeps nothing in memory, so any replica may use it. */
export class Dispatcher {
  constructor(
    private readonly around: DispatchSurroundings,
    private readonly timings = DISPATCH_TIMINGS,
  ) {}

  /** Oldest first. */
  attemptsAt(runId: string): Promise<Dispatch[]> {
    return readDispatches(this.around.store, { scope: scopeOf(this.around.monitor), runId });
  }

  /** Sends an order at most once. Fails, having sent nothing, when the source or the store does. */
  async dispatch({ runId, by, plan, stillWanted, ...intent }: Intent): Promise<Outcome> {
    const { store, monitor, now } = this.around;
    const order = { ...intent.order, id: randomUUID() };
    const commander = monitor.commanderOf(order.workflowCode);
    if (!commander) return { kind: 'not-sent' };

    const attempts = await this.attemptsAt(runId);
    const earlier = await this.inTheWay(attempts, order);
    if (earlier) return { kind: 'taken', dispatch: earlier };

    const inTime = this.countdown();
    const inspection = await commander.inspect(order);
    if ('obstacle' in inspection) return { kind: 'obstacle', obstacle: inspection.obstacle };
    if (stillWanted && !(await stillWanted())) return { kind: 'not-sent' };

    const dispatch: Dispatch = {
      ...{ id: order.id, scope: scopeOf(monitor), runId, attempt: attempts.length + 1 },
      ...{ planId: null, confirmedIn: null, turn: null, ...plan, by, at: now() },
      ...{ order, baseline: inspection.baseline },
      ...{ state: 'sending', message: null, absentSince: null, version: 1, open: true },
    };
    if (!(await insertDispatch(store, dispatch))) return { kind: 'not-sent' };
    return { kind: 'sent', dispatch, replied: this.send(commander, dispatch, inTime) };
  }

  /** Looks for it in the scheduler, and stores what is found. Fails when the source does. */
  async follow(dispatch: Dispatch): Promise<Dispatch> {
    const commander = this.around.monitor.commanderOf(dispatch.order.workflowCode);
    if (!commander || isVoid(dispatch.state)) return dispatch;
    const trace = await commander.trace(dispatch.order, dispatch.baseline);
    if (trace === 'absent') return this.change(dispatch, this.onAbsence(dispatch));
    const state = hasStarted(dispatch.state) ? dispatch.state : trace;
    return this.change(dispatch, { state, absentSince: null });
  }

  /** A person says that a doubtful order did not start. The scheduler is asked once more first. */
  async dismiss(dispatch: Dispatch): Promise<Dispatch> {
    const latest = await this.follow(dispatch);
    return latest.state === 'doubtful' ? this.change(latest, { state: 'dismissed' }) : latest;
  }

  private async inTheWay(attempts: Dispatch[], order: Order): Promise<Dispatch | null> {
    for (const attempt of attempts) {
      const movedOn = (order.lastEndedAt ?? 0) > (attempt.order.lastEndedAt ?? 0);
      if (movedOn && (hasStarted(attempt.state) || attempt.state === 'dismissed')) continue;
      // A dismissed order may have arrived since. Once another has been sent, it cannot be told.
      const replaced = attempts.slice(attempt.attempt).some(({ state }) => !isVoid(state));
      if (attempt.state === 'dismissed' && replaced) continue;
      const latest = await this.follow(attempt);
      if (!isVoid(latest.state) && latest.state !== 'dismissed') return latest;
    }
    return null;
  }

  /** Both clocks are asked: one can be set back, and the other stands still while a machine sleeps. */
  private countdown(): () => boolean {
    const { now } = this.around;
    const [wall, steady] = [now(), performance.now()];
    return () => Math.max(now() - wall, performance.now() - steady) < this.timings.sendWithin;
  }

  private async send(
    commander: Commander,
    intent: Dispatch,
    inTime: () => boolean,
  ): Promise<Dispatch> {
    const reply: Reply = inTime()
      ? await commander.send(intent.order, inTime)
      : { kind: 'unreachable', message: 'This server was held up for too long to send it.' };
    const change: DispatchChange =
      reply.kind === 'accepted'
        ? { state: 'queued', absentSince: null }
        : { state: reply.kind, message: reply.message };
    // A trace may have been stored meanwhile. What it saw in the scheduler outranks the reply.
    const overruled: DispatchState[] =
      reply.kind === 'unknown' ? ['sending'] : ['sending', 'doubtful', 'dismissed'];
    let dispatch = intent;
    while (overruled.includes(dispatch.state)) dispatch = await this.change(dispatch, change);
    return dispatch;
  }

  private onAbsence({ state, absentSince }: Dispatch): DispatchChange {
    const now = this.around.now();
    if (state === 'dismissed') return {};
    if (absentSince === null) return { absentSince: now };
    return now - absentSince >= this.timings.doubtAfter ? { state: 'doubtful' } : {};
  }

  private async change(dispatch: Dispatch, change: DispatchChange): Promise<Dispatch> {
    const fields = Object.keys(change) as (keyof DispatchChange)[];
    if (fields.every((field) => change[field] === dispatch[field])) return dispatch;
    return changeDispatch(this.around.store, dispatch, change);
  }
}
