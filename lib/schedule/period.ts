import { LRUCache } from 'lru-cache';
import { entryOf, partitionPoint } from '../model/collections';
import { DAY, HOUR, MINUTE, SECOND, within, type Instant, type Span } from '../model/time';
import type { PeriodTimetable } from '../model/timetable';
import { plusMonths } from './java-calendar';
import { offsetAt, wallOf, wallToInstant } from './zone-offsets';

const FIXED: Partial<Record<PeriodTimetable['unit'], number>> = { s: SECOND, m: MINUTE, h: HOUR };

/** Each slot is worked out from the one before, so the series so far is kept. */
const series = new LRUCache<string, Instant[]>({ max: 10_000 });

/** As Joda-Time adds: a skipped 02:30 becomes 03:30, and a repeated 01:30 is the first one. */
function following({ count, unit }: PeriodTimetable, zone: string, at: Instant): Instant {
  const wall =
    unit === 'M' || unit === 'y'
      ? plusMonths('UTC', wallOf(zone, at), count * (unit === 'y' ? 12 : 1))
      : wallOf(zone, at) + count * (unit === 'w' ? 7 : 1) * DAY;
  const first = wall - offsetAt(zone, wall - DAY);
  return wallOf(zone, first) === wall ? first : wallToInstant(zone, wall);
}

/**
 * Azkaban adds the period to the slot before, not to the first. So a slot that a short month or a
 * change of the clocks has moved stays moved.
 */
export function periodFirings(timetable: PeriodTimetable, zone: string, span: Span): Instant[] {
  const { anchor, count, unit } = timetable;
  if (count === 0) return within(span, anchor) ? [anchor] : [];
  const step = count * (FIXED[unit] ?? 0);
  if (step > 0) {
    const first = anchor + Math.max(0, Math.ceil((span.from - anchor) / step)) * step;
    const length = Math.max(0, Math.ceil((span.to - first) / step));
    return Array.from({ length }, (_, index) => first + index * step);
  }
  const key = `${anchor} ${count}${unit} ${zone}`;
  const slots = entryOf<string, Instant[]>(series, key, () => [anchor]);
  while (slots.at(-1)! < span.to) slots.push(following(timetable, zone, slots.at(-1)!));
  const indexOf = (at: Instant): number => partitionPoint(slots.length, (i) => slots[i]! < at);
  return slots.slice(indexOf(span.from), indexOf(span.to));
}
