import type { Graph } from '../graph/types';
import { entryOf } from '../model/collections';
import type { Run } from '../model/run';
import { mapped, type Work } from '../model/work';
import type { DayDigest } from './day-digest';
import type { Link } from './links';
import type { Evidence } from './staleness';

type Known = Pick<Evidence, 'index' | 'graph' | 'links' | 'times'>;

/** A run that changes is a new object, and other edges are a new graph, so neither answer goes out of date. */
const answers = new WeakMap<Graph, WeakMap<Run, boolean>>();
const suspects = new WeakMap<Graph, WeakMap<DayDigest, Run[]>>();

function wroteInTime({ times }: Known, { edge, writer, reader, strength }: Link): boolean {
  const readAt = times.reading(reader, edge).at;
  const writtenAt = times.writtenAt(writer, edge.writingTask) ?? Infinity;
  return strength === 'loose' || readAt === null || writtenAt <= readAt;
}

/** It read so late that it may have got a later run's output than any that it is linked to. */
function readPastItsLinks({ index, times }: Known, run: Run, inputs: readonly Link[]): boolean {
  return [...new Set(inputs.map(({ edge }) => edge))].some((edge) => {
    const last = inputs.findLast((it) => it.edge === edge && it.strength !== 'loose');
    const span = { from: (last?.writer.at ?? 0) + 1, to: (times.reading(run, edge).at ?? 0) + 1 };
    return index.runsOf(edge.upstream, span).length > 0;
  });
}

function strayedHarmlessly(known: Known, run: Run): boolean {
  const { index, links } = known;
  const { workflowCode, at, instance } = run;
  const overtaken = index.runsOf(workflowCode, { from: at + 1, to: (instance?.endedAt ?? 0) + 1 });
  if (overtaken.length > 0) return false;
  // Naming the edges keeps the links of these many runs from being remembered.
  const inputs = links.into(run, known.graph.into.get(workflowCode) ?? []);
  return (
    [...inputs, ...links.outOf(run)].every((link) => wroteInTime(known, link)) &&
    !readPastItsLinks(known, run, inputs)
  );
}

/**
 * Most notable runs are first-time successes a little off their usual times that overlapped nothing.
 * That is worked out once, not at every refresh. If an input goes bad later, its own links lead here.
 */
function isHarmless(known: Known, run: Run): boolean {
  const { status, crontab, instance, instances } = run;
  if (status !== 'succeeded' || !crontab || instances.length > 1) return false;
  if (instance?.origin !== 'schedule' || instance.runTimes > 1) return false;
  // A source that is behind may yet show a reader that came too early, and the answer is kept.
  if ((instance.endedAt ?? 0) > known.index.completeUntil) return false;
  const byRun = entryOf(answers, known.graph, () => new WeakMap());
  return entryOf(byRun, run, () => strayedHarmlessly(known, run));
}

/** The days' notable runs that are not harmless. */
export function* suspectsIn(known: Known, days: DayDigest[]): Work<Run[]> {
  const byDay = entryOf(suspects, known.graph, () => new WeakMap());
  for (const day of days.filter((it) => !byDay.has(it))) {
    const harmless = yield* mapped(day.notable, (run) => isHarmless(known, run));
    byDay.set(
      day,
      day.notable.filter((_, index) => !harmless[index]),
    );
  }
  return days.flatMap((day) => byDay.get(day)!);
}
