import type { Edge } from '../graph/types';
import { groupBy, partitionPoint } from '../model/collections';
import { runId, type Run } from '../model/run';
import type { Instant } from '../model/time';
import type { JointIndex } from './joint-index';

interface Start {
  writer: Run;
  reader: Run;
}

/** Who started whom along one edge, by the run id of either end. */
export interface Starts {
  byWriter: ReadonlyMap<string, Start[]>;
  byReader: ReadonlyMap<string, Start[]>;
}

/** A clear overwrites a run's start, but its replaced attempts still tell when it first began. */
function startsOf(index: JointIndex, run: Run): { run: Run; at: Instant }[] {
  const { instance } = run;
  if (instance?.origin !== 'manual') return [];
  const first = instance.runTimes > 1 ? index.attemptsOf(run)[0]?.startedAt : null;
  return [first ?? instance.startedAt, instance.startedAt].map((at) => ({ run, at }));
}

/** Each time that a task triggers a workflow or updates its asset, it starts that one's next run. */
export function startsAlong(index: JointIndex, edge: Edge, byAsset: boolean): Starts {
  const readers = index
    .runsOf(edge.downstream, index.span)
    .flatMap((run) => startsOf(index, run))
    .sort((a, b) => a.at - b.at);
  const starts = new Map<string, Start>();
  for (const writer of readers.length > 0 ? index.runsOf(edge.upstream, index.span) : []) {
    for (const { taskCode, state, startedAt, endedAt } of index.attemptsOf(writer)) {
      const firedAt = byAsset ? (state === 'succeeded' ? endedAt : null) : startedAt;
      if (taskCode !== edge.writingTask || firedAt === null) continue;
      const next = readers[partitionPoint(readers.length, (i) => readers[i]!.at < firedAt)];
      // A trigger that failed started only a run that it then waited for.
      if (!next || (state === 'failed' && next.at > (endedAt ?? 0))) continue;
      if (runId(next.run) !== runId(writer))
        starts.set(`${runId(writer)} ${runId(next.run)}`, { writer, reader: next.run });
    }
  }
  return {
    byWriter: groupBy(starts.values(), ({ writer }) => runId(writer)),
    byReader: groupBy(starts.values(), ({ reader }) => runId(reader)),
  };
}
