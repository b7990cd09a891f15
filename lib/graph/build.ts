import type { Lineage } from '../lineage/types';
import type { Catalog, Task } from '../model/catalog';
import { groupBy } from '../model/collections';
import type { Decisions, EdgeRule } from '../model/decisions';
import type { Work } from '../model/work';
import { callersOf, declaredEdges, PLAIN_EDGE } from './declared-edges';
import { edgesThroughStarted, startedEdges } from './started-edges';
import { tableEdges } from './table-edges';
import type { Edge, EdgeWindow, Graph } from './types';

function pairOf({ upstream, downstream }: Edge | EdgeRule): string {
  return `${upstream} ${downstream}`;
}

function windowOf({ daysBack }: EdgeRule): EdgeWindow {
  return daysBack === null
    ? { kind: 'usual' }
    : { kind: 'days', first: 0 - daysBack, last: 0 - daysBack };
}

/** A task that could not be read may hide dependencies and tables alike. */
function malformedTasks(catalog: Catalog): Graph['blindSpots'] {
  return [...catalog.workflows.values()].flatMap(({ code, problems }) =>
    problems
      .filter(({ kind }) => kind === 'malformed-task')
      .map(({ subject }) => ({
        workflowCode: code,
        task: subject,
        reason: 'unparsed',
        detail: 'task_params',
      })),
  );
}

export function* buildGraph(
  catalog: Catalog,
  lineageOf: (task: Task) => Lineage | null,
  decisions: Pick<Decisions, 'edgeRules' | 'followOns' | 'confirmedTables'>,
): Work<Graph> {
  const callers = callersOf(catalog);
  const declared = declaredEdges(catalog, callers);
  const standalone = [...catalog.workflows.values()].filter(({ code }) => !callers.has(code));
  const { edges: inferred, ...tables } = yield* tableEdges(
    catalog,
    standalone,
    lineageOf,
    decisions.confirmedTables,
  );

  yield;
  const started = startedEdges(catalog);
  const through = edgesThroughStarted(catalog, started, inferred);

  const rules = new Map(decisions.edgeRules.map((rule) => [pairOf(rule), rule]));
  const edges: Edge[] = [];
  const ignored: Edge[] = [];
  for (const edge of [...declared.edges, ...started, ...inferred, ...through]) {
    const rule = rules.get(pairOf(edge));
    if (rule?.effect === 'ignore') ignored.push(edge);
    else if (rule && edge.window.kind === 'sensor')
      edges.push({ ...edge, window: { kind: 'sensor', daysBack: rule.daysBack } });
    // The scheduler still enforces a declared window, whatever a person says.
    else if (!rule || rule.daysBack === null || edge.kind === 'declared') edges.push(edge);
    else
      edges.push({
        ...edge,
        window: windowOf(rule),
        readsUnknownParts: false,
        daysRead: undefined,
      });
  }
  for (const rule of rules.values()) {
    const { upstream, downstream, effect } = rule;
    if (effect === 'add' && catalog.workflows.has(upstream) && catalog.workflows.has(downstream)) {
      edges.push({ kind: 'manual', ...PLAIN_EDGE, upstream, downstream, window: windowOf(rule) });
    }
  }
  for (const { target: downstream, upstreams } of decisions.followOns) {
    const window = { kind: 'days', first: 0, last: 0 } as const;
    for (const upstream of upstreams) {
      if (catalog.workflows.has(upstream) && catalog.workflows.has(downstream))
        edges.push({ kind: 'manual', ...PLAIN_EDGE, upstream, downstream, window, followOn: true });
    }
  }
  yield;
  return {
    ...tables,
    blindSpots: [...tables.blindSpots, ...malformedTasks(catalog)],
    into: groupBy(edges, (edge) => edge.downstream),
    outOf: groupBy(edges, (edge) => edge.upstream),
    ignored,
    dangling: declared.dangling,
  };
}
