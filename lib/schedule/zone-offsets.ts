import { Info } from 'luxon';
import { DAY, MINUTE, SECOND, type Instant } from '../model/time';

/** One UTC day of a zone. No zone changes its clocks twice in a day. */
interface DayOffsets {
  before: number;
  changeAt: Instant;
  after: number;
}

const MAX_ZONES = 1000;
const MAX_DAYS_PER_ZONE = 20_000;
// Plain maps, emptied when full: an LRU's bookkeeping would cost more than the look-up.
const zones = new Map<string, Map<number, DayOffsets>>();

/** How far the zone's clocks are ahead of UTC, in milliseconds. */
export function offsetAt(zone: string, instant: Instant): number {
  const day = Math.floor(instant / DAY);
  const offsets = zones.get(zone)?.get(day) ?? remember(zone, day);
  return instant < offsets.changeAt ? offsets.before : offsets.after;
}

/** What the zone's clocks show at an instant, as if that were UTC. */
export function wallOf(zone: string, instant: Instant): number {
  return instant + offsetAt(zone, instant);
}

/**
 * The inverse of `wallOf`, as Java's Calendar has it: a skipped 02:30 becomes 03:30, and a
 * repeated 01:30 is the second one.
 */
export function wallToInstant(zone: string, wallMs: number): Instant {
  const later = offsetAt(zone, wallMs + DAY);
  const instant = wallMs - later;
  return offsetAt(zone, instant) === later ? instant : wallMs - offsetAt(zone, wallMs - DAY);
}

/** Every instant at which the zone's clocks show that time, earliest first: two when they go back. */
export function wallInstants(zone: string, wallMs: number): Instant[] {
  const offsets = new Set([offsetAt(zone, wallMs - DAY), offsetAt(zone, wallMs + DAY)]);
  return [...offsets].map((it) => wallMs - it).filter((it) => wallOf(zone, it) === wallMs);
}

/** `yyyy-MM-dd HH:mm:ss`, as the zone's clocks show it. */
export function wallTime(zone: string, instant: Instant): string {
  return new Date(wallOf(zone, instant)).toISOString().slice(0, 19).replace('T', ' ');
}

function remember(zone: string, day: number): DayOffsets {
  const offsets = measure(zone, day);
  let days = zones.get(zone);
  if (!days || days.size >= MAX_DAYS_PER_ZONE) {
    if (zones.size >= MAX_ZONES) zones.clear();
    zones.set(zone, (days = new Map()));
  }
  days.set(day, offsets);
  return offsets;
}

function measure(name: string, day: number): DayOffsets {
  const zone = Info.normalizeZone(name);
  if (!zone.isValid) throw new RangeError(`Unknown time zone: ${name}`);
  const offset = (instant: Instant): number => Math.round(zone.offset(instant) * MINUTE);
  let low = day * DAY;
  let high = low + DAY;
  const before = offset(low);
  const after = offset(high);
  while (before !== after && high - low > SECOND) {
    const middle = low + Math.floor((high - low) / 2 / SECOND) * SECOND;
    if (offset(middle) === before) low = middle;
    else high = middle;
  }
  return { before, changeAt: high, after };
}
