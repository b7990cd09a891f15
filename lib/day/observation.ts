import type { Pending } from '../model/activity';
import type { Catalog } from '../model/catalog';
import type { Instant } from '../model/time';
import type { Stretches } from './schedule-log';
import type { Snapshot } from './types';

/** One look at a source: everything but its instances that runs are worked out from. */
export interface Observation extends Pick<
  Snapshot,
  'now' | 'zone' | 'scheduler' | 'knownUntil' | 'lacks'
> {
  readAt: Instant;
  catalog: Catalog;
  schedules: Stretches;
  pending: Pending;
  /** How long after its slot an instance may take to appear. */
  grace: number;
  /** Earlier instances have been purged, or never existed. */
  historyFrom: Instant;
}

/**
 * When the scheduler should first have fired something and did not; null while it keeps up. From the
 * database alone, a scheduler that is down and a copy that lags look the same.
 */
export function silentSince(
  { triggers }: Pending,
  lastScheduledStart: Instant,
  overdueBefore: Instant,
): Instant | null {
  let lastSign = lastScheduledStart;
  for (const { lastFire } of triggers.values()) lastSign = Math.max(lastSign, lastFire ?? 0);
  let firstDue = Infinity;
  // One trigger stuck since before the last sign of life says nothing about the whole.
  for (const { nextFire } of triggers.values()) {
    if (nextFire !== null && nextFire > lastSign) firstDue = Math.min(firstDue, nextFire);
  }
  return firstDue < overdueBefore ? firstDue : null;
}
