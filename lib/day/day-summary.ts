import type { Workflow } from '../model/catalog';
import { partitionPoint } from '../model/collections';
import { STATUSES, type Run } from '../model/run';
import type { SeenSchedule } from '../model/seen-schedule';
import type { Instant, Span } from '../model/time';
import { isUnderWay } from './own-faults';
import { sharedStatuses, sharedTimes } from './shared-arrays';
import type { DayRow } from './types';

/** What is kept of one workflow's day once its runs have been thrown away. */
export interface DaySummary {
  row: DayRow;
  plannedTimes: Float64Array;
  /** Runs that went wrong, are under way, or strayed from their usual times. Only these spoil others. */
  notable: Run[];
  quick: Run[];
  stretches: readonly SeenSchedule[];
  /** Every instance is on its own slot, so any part of the day can be worked out alone. */
  divisible: boolean;
  /** The first run that the clock alone can change, and when it was last looked at. */
  unsettledFrom: Instant;
  judgedAt: Instant;
  /** The part in which instances have changed since. */
  changed: Span | null;
}

export interface Sorter {
  isNotable(run: Run): boolean;
  isQuick(run: Run): boolean;
}

const STATUS_INDEXES = Object.fromEntries(STATUSES.map((status, index) => [status, index]));
const NO_RUNS: Run[] = [];

const plans = new WeakMap<Float64Array, DayRow['planned']>();

/** A copy, because a filtered array keeps room for sixteen more. */
const orNone = (runs: Run[]): Run[] => (runs.length > 0 ? runs.slice() : NO_RUNS);

function isOnItsSlot({ crontab, instances, slot }: Run): boolean {
  return crontab !== null && instances.every(({ scheduleTime }) => scheduleTime === slot);
}

function isUnsettled(run: Run): boolean {
  return run.status === 'upcoming' || isUnderWay(run) || run.note === 'source-behind';
}

/** The index of the first time that is not before `at`. */
export function indexAt(times: Float64Array, at: Instant): number {
  return partitionPoint(times.length, (index) => (times[index] ?? 0) < at);
}

export function summarise(
  workflow: Workflow,
  stretches: DaySummary['stretches'],
  runs: Run[],
  sorter: Sorter,
  now: Instant,
): DaySummary {
  const timesOf = (list: Run[]): Float64Array => sharedTimes(list.map(({ at }) => at));
  const slots = runs.filter(({ crontab }) => crontab !== null);
  const times = timesOf(runs);
  const statuses = sharedStatuses(runs.map(({ status }) => STATUS_INDEXES[status] ?? 0));
  const [first, last] = [slots[0]?.at, slots.at(-1)?.at];
  const crontabs = [...new Set(slots.map(({ crontab }) => crontab ?? ''))];
  const plannedTimes = slots.length === runs.length ? times : timesOf(slots);
  const alike = plans.get(plannedTimes);
  const planned =
    alike && alike.crontabs.join('\n') === crontabs.join('\n')
      ? alike
      : first && last
        ? { crontabs, first, last, count: slots.length }
        : null;
  if (planned) plans.set(plannedTimes, planned);
  return {
    row: { workflow, times, statuses, planned },
    plannedTimes,
    notable: orNone(runs.filter(sorter.isNotable)),
    quick: orNone(runs.filter(sorter.isQuick)),
    stretches,
    divisible: runs.every(isOnItsSlot),
    unsettledFrom: runs.find(isUnsettled)?.at ?? Infinity,
    judgedAt: now,
    changed: null,
  };
}

/** The part of the day that must be worked out again; null when the summary stands. */
export function outdatedPart(
  { changed, unsettledFrom, judgedAt }: DaySummary,
  now: Instant,
): Span | null {
  if (!changed && (now < unsettledFrom || now === judgedAt)) return null;
  return {
    from: Math.min(unsettledFrom, changed?.from ?? Infinity),
    to: Math.max(now + 1, changed?.to ?? 0),
  };
}

/**
 * The summary with the runs of one part replaced, so that a minutely job costs a refresh a few runs
 * and not 1,440. Null when the new runs do not fit, and the whole day must be worked out.
 */
export function patched(
  summary: DaySummary,
  part: Span,
  runs: Run[],
  sorter: Sorter,
  now: Instant,
): DaySummary | null {
  const { times } = summary.row;
  const [first, end] = [indexAt(times, part.from), indexAt(times, part.to)];
  if (runs.length !== end - first || !runs.every(isOnItsSlot)) return null;
  const statuses = summary.row.statuses.slice();
  runs.forEach(({ status }, index) => (statuses[first + index] = STATUS_INDEXES[status] ?? 0));
  const replacing = (old: Run[], wanted: (run: Run) => boolean): Run[] =>
    orNone([
      ...old.filter(({ at }) => at < part.from),
      ...runs.filter(wanted),
      ...old.filter(({ at }) => at >= part.to),
    ]);
  return {
    ...summary,
    row: { ...summary.row, statuses },
    notable: replacing(summary.notable, sorter.isNotable),
    quick: replacing(summary.quick, sorter.isQuick),
    unsettledFrom: runs.find(isUnsettled)?.at ?? times[end] ?? Infinity,
    judgedAt: now,
    changed: null,
  };
}
