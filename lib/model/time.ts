import { DateTime } from 'luxon';

/** Epoch milliseconds. */
export type Instant = number;

/** From `from`, up to but not including `to`. */
export interface Span {
  from: Instant;
  to: Instant;
}

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The calendar day `yyyy-MM-dd` in a zone: 23 or 25 hours long when the clocks change. */
export function daySpan(date: string, zone: string): Span {
  const start = DateTime.fromISO(date, { zone }).startOf('day');
  return { from: start.toMillis(), to: start.plus({ days: 1 }).startOf('day').toMillis() };
}

export function dateOf(instant: Instant, zone: string): string {
  return DateTime.fromMillis(instant, { zone }).toFormat('yyyy-MM-dd');
}

export function addDays(date: string, days: number): string {
  return new Date(Date.parse(date) + days * DAY).toISOString().slice(0, 10);
}

/** ISO UTC to the second, as the API writes instants. */
export function isoInstant(instant: Instant): string {
  return `${new Date(instant).toISOString().slice(0, 19)}Z`;
}

export function isoOrNull(instant: Instant | null): string | null {
  return instant === null ? null : isoInstant(instant);
}

export function within(span: Span, instant: Instant): boolean {
  return instant >= span.from && instant < span.to;
}
