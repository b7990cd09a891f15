import type { Trigger } from '../model/activity';
import type { Schedule } from '../model/catalog';
import { DAY, HOUR, type Instant, type Span } from '../model/time';
import type { AirflowTimetable } from '../model/timetable';
import { matchBeyond, parseUnixCron } from './unix-cron';
import { offsetAt, wallOf, wallToInstant } from './zone-offsets';

/** A run covers the time from its logical date until it is due. */
export interface PlannedRun {
  due: Instant;
  logicalDate: Instant;
}

export type AirflowSchedule = { timetable: AirflowTimetable; zone: string };

/** Each is strict: a tick is neither its own next nor its own previous. */
interface Ticks {
  next(after: Instant): Instant;
  previous(before: Instant): Instant;
}

export function airflowScheduleOf(schedules: Schedule[]): AirflowSchedule | null {
  const [{ timetable, zone = 'UTC' } = {}] = schedules;
  return timetable?.kind === 'airflow' ? { timetable, zone } : null;
}

function ticksOf({ timetable: { every, start }, zone }: AirflowSchedule): Ticks {
  if (typeof every === 'number') {
    return {
      next: (after) => start + (Math.floor((after - start) / every) + 1) * every,
      previous: (before) => start + (Math.ceil((before - start) / every) - 1) * every,
    };
  }
  const cron = parseUnixCron(every);
  if (!cron) throw new RangeError(`Not a cron expression: ${every}`);
  const beyond = (from: Instant, direction: 1 | -1): Instant => {
    const wall = wallOf(zone, from);
    const match = matchBeyond(cron, wall, direction);
    // An hourly DAG keeps to elapsed time, so it runs 23 or 25 times when the clocks change.
    return cron.everyHour ? from + match - wall : wallToInstant(zone, match);
  };
  return { next: (after) => beyond(after, 1), previous: (before) => beyond(before, -1) };
}

/** The runs that are due from an instant on, without end, as Airflow steps from each to the next. */
export function* runsFrom(schedule: AirflowSchedule, from: Instant): Generator<PlannedRun, never> {
  const { next, previous } = ticksOf(schedule);
  const { zone, timetable } = schedule;
  const { covers, start } = timetable;
  // Around a clock change a tick depends on those before it, so the walk starts well ahead of one.
  const steady = offsetAt(zone, from - 2 * DAY) === offsetAt(zone, from + DAY);
  const before = steady ? previous(from) : previous(previous(from - 27 * HOUR) - 3 * HOUR);
  let tick = before > start ? before : previous(next(start)) === start ? start : next(start);
  for (;;) {
    const end = next(tick);
    const due = covers === 'ticks' ? end : tick;
    if (due >= from) yield { due, logicalDate: covers === 'ticks' ? tick : tick - covers };
    const aligned = covers === 'ticks' && next(previous(end)) !== end ? previous(end) : end;
    tick = next(aligned) > end ? aligned : end;
  }
}

export function runsIn(schedule: AirflowSchedule, span: Span): PlannedRun[] {
  const found: PlannedRun[] = [];
  for (const run of runsFrom(schedule, span.from)) {
    if (run.due >= span.to) break;
    found.push(run);
  }
  return found;
}

/** The last run whose logical date is not after this one, whatever the start date. */
export function runUpTo(schedule: AirflowSchedule, logicalDate: Instant): PlannedRun {
  const { next, previous } = ticksOf(schedule);
  const { covers } = schedule.timetable;
  const tick = previous(logicalDate + (covers === 'ticks' ? 0 : covers) + 1);
  return covers === 'ticks'
    ? { due: next(tick), logicalDate: tick }
    : { due: tick, logicalDate: tick - covers };
}

/** The logical date of a run that is due then. Off the timetable, it covers as long as the run before. */
export function logicalDateAt(schedule: AirflowSchedule | null, due: Instant): Instant {
  if (!schedule) return due;
  const { covers } = schedule.timetable;
  if (covers !== 'ticks') return due - covers;
  const planned = runsFrom(schedule, due).next().value;
  if (planned.due === due) return planned.logicalDate;
  const { previous } = ticksOf(schedule);
  const tick = previous(due + 1);
  return due - (tick - previous(tick));
}

/** Whether Airflow will yet create the run for a slot by itself. Nobody else may, then. */
export function willCreate(
  schedule: AirflowSchedule,
  trigger: Trigger | undefined,
  slot: Instant,
  now: Instant,
): boolean {
  if (trigger?.owedFrom === undefined || slot < trigger.owedFrom) return false;
  const runs = runsFrom(schedule, slot);
  if (runs.next().value.due !== slot) return false;
  return trigger.catchesUp || slot === trigger.nextFire || runs.next().value.due > now;
}
