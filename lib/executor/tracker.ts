import type { Snapshot } from '../day/types';
import { entryOf } from '../model/collections';
import { isInFlight } from '../model/dispatch';
import type { Instant } from '../model/time';
import { log } from '../server/log';
import type { Surroundings } from '../server/plans/room';
import { changeDispatch, type Dispatch } from '../store/dispatches';
import type { Dispatcher } from './dispatch';
import { sightingOf } from './sighting';
import type { Timings } from './timings';

/** Follows open dispatches to their end: in the scheduler until they start, then in snapshots. */
export class Tracker {
  /** By dispatch id. Losing them only makes this server wait afresh. */
  private readonly unseenSince = new Map<string, Instant>();
  private readonly tracedAt = new Map<string, Instant>();

  constructor(
    private readonly around: Surroundings,
    private readonly dispatcher: Dispatcher,
    private readonly timings: Timings,
  ) {}

  /** `snapshot` is the one that its plan's verdicts rest on, so that the end comes with a verdict. */
  async track(dispatch: Dispatch, snapshot: Snapshot | null): Promise<Dispatch> {
    const status = this.around.monitor.statusOf(dispatch.order.workflowCode);
    if (!status || status.problem) return dispatch;
    const traced = dispatch.state === 'started' ? dispatch : await this.trace(dispatch);
    return traced.state === 'started' && snapshot ? this.watch(traced, snapshot) : traced;
  }

  keepOnly(open: readonly Dispatch[]): void {
    const ids = new Set(open.map(({ id }) => id));
    for (const times of [this.unseenSince, this.tracedAt]) {
      for (const id of times.keys()) if (!ids.has(id)) times.delete(id);
    }
  }

  private async trace(dispatch: Dispatch): Promise<Dispatch> {
    const { id, state } = dispatch;
    if (!isInFlight(state) && state !== 'doubtful') return dispatch;
    const now = this.around.now();
    const pause = state === 'doubtful' ? this.timings.retryAfter : this.timings.refreshEvery;
    if (now - (this.tracedAt.get(id) ?? -Infinity) < pause) return dispatch;
    this.tracedAt.set(id, now);
    try {
      return await this.dispatcher.follow(dispatch);
    } catch (error) {
      log.warn(
        { run: dispatch.runId },
        `An order could not be traced: ${(error as Error).message}`,
      );
      return dispatch;
    }
  }

  private async watch(dispatch: Dispatch, snapshot: Snapshot): Promise<Dispatch> {
    const { store, now } = this.around;
    const sighting = sightingOf(snapshot, dispatch);
    if (sighting === 'ended') return changeDispatch(store, dispatch, { state: 'ended' });
    if (sighting === 'flying') this.unseenSince.delete(dispatch.id);
    if (sighting === 'flying') return dispatch;

    // Its instance may have been deleted, or lost in a failover. It must not keep a lane for ever.
    const since = entryOf(this.unseenSince, dispatch.id, now);
    const { doubtAfter } = this.timings;
    if (snapshot.now - since < doubtAfter) return dispatch;
    const traced = await this.trace(dispatch);
    const lost = traced.absentSince === null && snapshot.now - since >= 2 * doubtAfter;
    return lost ? changeDispatch(store, traced, { state: 'ended' }) : traced;
  }
}
