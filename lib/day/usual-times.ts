import { entryOf, median } from '../model/collections';
import type { Family } from '../model/family';
import type { Instance, TaskAttempt } from '../model/run';
import { SECOND, type Instant } from '../model/time';
import { familyAttempts } from './family-attempts';
import { anchorOf } from './history';
import type { HistoryReader } from './history-moment';
import type { UsualTimes } from './types';

const SAMPLES = 24;
/** With fewer, one bad night would pass for a habit. */
const MIN_SAMPLES = 3;
/** How far from the median still counts as ordinary: the largest of these three. */
const DEVIATIONS = 5;
const SHARE_OF_OFFSET = 0.1;
const MIN_SPREAD = 30 * SECOND;

/** With no history, runs are compared by their slots. */
export const NO_HABIT: UsualTimes = {
  start: 0,
  earliestStart: 0,
  end: 0,
  latestEnd: 0,
  work: null,
};

export function hasHabit(usual: UsualTimes): boolean {
  return usual.latestEnd > usual.end;
}

interface Samples {
  starts: number[];
  ends: number[];
  works: number[];
}

function spread(values: number[], middle: number): number {
  const deviation = median(values.map((value) => Math.abs(value - middle)));
  return Math.max(DEVIATIONS * deviation, SHARE_OF_OFFSET * middle, MIN_SPREAD);
}

function summarise({ starts, ends, works }: Samples): UsualTimes {
  const work = works.length > 0 ? median(works) : null;
  if (starts.length < MIN_SAMPLES) return { ...NO_HABIT, work };
  const [start, end] = [median(starts), median(ends)];
  const earliestStart = Math.max(0, start - spread(starts, start));
  return { start, earliestStart, end, latestEnd: end + spread(ends, end), work };
}

/** The time during which any task was working, not waiting for another workflow or for a retry. */
function workingTime(family: Family, instance: Instance, attempts: TaskAttempt[]): number {
  if (attempts.length === 0) return (instance.endedAt ?? instance.startedAt) - instance.startedAt;
  const owners = new Set(attempts.map(({ taskCode }) => family.tasks.get(taskCode)?.owner.code));
  const working = attempts.filter(({ current, taskCode, startedAt }) => {
    const task = family.tasks.get(taskCode)?.task;
    return (
      current &&
      startedAt !== null &&
      !task?.waitsFor.length &&
      !(task?.calls && owners.has(task.calls))
    );
  });
  let [total, covered] = [0, 0];
  for (const { startedAt, endedAt } of working.sort(
    (a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0),
  )) {
    total += Math.max(0, (endedAt ?? 0) - Math.max(startedAt ?? 0, covered));
    covered = Math.max(covered, endedAt ?? 0);
  }
  return total;
}

/** By task code, and under null for the whole workflow. Runs from `today` on set no habit. */
export function usualTimesOf(
  history: HistoryReader,
  family: Family,
  today: Instant,
): Map<string | null, UsualTimes> {
  const samples = new Map<string | null, Samples>();
  const code = family.workflows[0]?.code ?? '';
  for (const instance of history.instancesOf(code, history.span, SAMPLES)) {
    const { state, origin, runTimes, whole, startedAt, endedAt } = instance;
    if (state !== 'succeeded' || origin === 'parent' || !whole) continue;
    const slot = anchorOf(instance);
    const ordinary = origin === 'schedule' && runTimes <= 1 && slot < today;
    const add = (key: string | null, start: Instant, end: Instant, work: number): void => {
      const { starts, ends, works } = entryOf(samples, key, () => ({
        starts: [],
        ends: [],
        works: [],
      }));
      works.push(work);
      if (!ordinary) return;
      starts.push(start - slot);
      ends.push(end - slot);
    };
    const attempts = familyAttempts(history, family, instance);
    add(null, startedAt, endedAt ?? startedAt, workingTime(family, instance, attempts));
    for (const { current, taskCode, startedAt: start, endedAt: end } of attempts) {
      if (current && start !== null && end !== null) add(taskCode, start, end, end - start);
    }
  }
  return new Map([...samples].map(([key, values]) => [key, summarise(values)]));
}
