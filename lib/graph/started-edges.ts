import type { Catalog } from '../model/catalog';
import { groupBy } from '../model/collections';
import { isScheduled } from '../model/family';
import { reachable } from './cycles';
import { PLAIN_EDGE } from './declared-edges';
import type { Edge } from './types';

/** From each task that triggers a workflow, or updates an asset that it is scheduled on. */
export function startedEdges(catalog: Catalog): Edge[] {
  return [...catalog.workflows.values()].flatMap(({ code, startedBy = [] }) =>
    startedBy.map(({ workflowCode, taskCode, asset, alone }): Edge => ({
      kind: 'declared',
      ...PLAIN_EDGE,
      upstream: workflowCode,
      downstream: code,
      writingTask: taskCode,
      window: { kind: 'started', asset, alone },
    })),
  );
}

/**
 * A workflow that others start has no slot to miss when they fail. So whoever reads its tables by the
 * clock also depends on the scheduled workflows behind it.
 */
export function edgesThroughStarted(catalog: Catalog, started: Edge[], inferred: Edge[]): Edge[] {
  const scheduled = (code: string): boolean => isScheduled(catalog.workflows.get(code)!);
  const into = groupBy(started, ({ downstream }) => downstream);
  const startersOf = (code: string): Edge[] => (scheduled(code) ? [] : (into.get(code) ?? []));
  return inferred
    .filter(({ upstream, downstream }) => into.has(upstream) && scheduled(downstream))
    .flatMap((read) =>
      [...reachable(startersOf(read.upstream), ({ upstream }) => startersOf(upstream))]
        .filter(({ upstream }) => scheduled(upstream) && upstream !== read.downstream)
        .map(({ upstream, writingTask }): Edge => ({
          kind: 'inferred',
          ...PLAIN_EDGE,
          ...{ upstream, writingTask, through: read.upstream },
          downstream: read.downstream,
          readingTask: read.readingTask,
          table: read.table,
          window: { kind: 'usual' },
        })),
    );
}
