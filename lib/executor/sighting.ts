import { isUnderWay } from '../day/own-faults';
import type { Snapshot } from '../day/types';
import type { Run } from '../model/run';
import { MINUTE, type Instant } from '../model/time';
import type { Dispatch } from '../store/dispatches';

/** A dependency check whose upstream is good passes in seconds. */
const STUCK_AFTER = 5 * MINUTE;

export function lastEndOf(run: Run | null): Instant | null {
  const ends = run?.instances.flatMap((instance) => instance.endedAt ?? []) ?? [];
  return ends.length > 0 ? Math.max(...ends) : null;
}

/** What a snapshot shows of a started order. The state that the order found is `unseen`, not an end. */
export function sightingOf(snapshot: Snapshot, dispatch: Dispatch): 'flying' | 'ended' | 'unseen' {
  const run = snapshot.runById(dispatch.runId);
  if (run && isUnderWay(run)) return 'flying';
  return (lastEndOf(run) ?? 0) > (dispatch.order.lastEndedAt ?? 0) ? 'ended' : 'unseen';
}

/** A check for an upstream run that does not exist waits for ever, and looks like running work. */
export function isStuck(snapshot: Snapshot, dispatch: Dispatch): boolean {
  const run = snapshot.runById(dispatch.runId);
  if (run?.note !== 'dependency' || !run.instance) return false;
  const starts = snapshot.attemptsOf(run.instance).map(({ startedAt }) => startedAt ?? 0);
  return snapshot.now - Math.max(dispatch.at, ...starts) >= STUCK_AFTER;
}
