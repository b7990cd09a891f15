import type { Instant, Span } from '../model/time';
import type { AirflowTimetable } from '../model/timetable';

export function dueTimes(
  { every, covers, start }: AirflowTimetable,
  _zone: string,
  span: Span,
): Instant[] {
  if (typeof every === 'string') return [];
  const first = covers === 'ticks' ? start + every : start;
  const found: Instant[] = [];
  let at = first + Math.max(0, Math.ceil((span.from - first) / every)) * every;
  for (; at < span.to; at += every) found.push(at);
  return found;
}
