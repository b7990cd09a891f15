import { tableKey } from '../lineage/types';
import { edgesOn, kindsOf, pairsOf, SIDES, type Side } from './pairs';
import { isGuessed, type Edge, type Graph } from './types';

export const MAX_NODES = 60;
export const MAX_LINKS = 150;
const NODES_PER_EXPANSION = 8;

export interface Focus {
  kind: 'workflow' | 'table';
  /** A workflow's code or a `tableKey`. It is also the node's id. */
  key: string;
}

/** A request for the next few neighbours on one side of a node. */
export interface Expansion {
  id: string;
  side: Side;
}

export interface Neighbourhood {
  /** The focus first. `hidden` counts the neighbours that are not shown. */
  nodes: { id: string; hidden: Record<Side, number> }[];
  links: { upstream: string; downstream: string; kind: Edge['kind']; guessed?: true }[];
  /** No room is left for more nodes. */
  full: boolean;
  /** Links between shown nodes that are left out. */
  linksLeftOut: number;
}

/** The focus, its nearest neighbours, and what each expansion adds, up to the caps. */
export function neighbourhood(
  graph: Graph,
  focus: Focus,
  expansions: readonly Expansion[],
): Neighbourhood {
  const table = focus.kind === 'table' ? graph.tables.get(focus.key) : undefined;
  const isTable = (id: string): boolean => focus.kind === 'table' && id === focus.key;
  // The table's own node stands for the edges that go through it.
  const edgesOf = (id: string, side: Side): Edge[] =>
    edgesOn(graph, id, side).filter(
      (edge) => edge[side] !== id && !(edge.table && isTable(tableKey(edge.table))),
    );
  const neighbours = (id: string, side: Side): string[] =>
    isTable(id)
      ? (table?.[side === 'upstream' ? 'writers' : 'readers'] ?? [])
      : [...new Set(edgesOf(id, side).map((edge) => edge[side]))];

  const shown = new Set([focus.key]);
  const hidden = (id: string, side: Side): string[] =>
    neighbours(id, side).filter((other) => !shown.has(other));
  const revealedBy = new Map<string, string>();
  for (const { id, side } of [...SIDES.map((side) => ({ id: focus.key, side })), ...expansions]) {
    if (!shown.has(id)) continue;
    const room = Math.min(NODES_PER_EXPANSION, MAX_NODES - shown.size);
    for (const other of hidden(id, side).slice(0, room)) {
      shown.add(other);
      revealedBy.set(other, id);
    }
  }

  const kind = 'inferred' as const;
  const links = [
    ...(table?.writers ?? []).map((upstream) => ({ upstream, downstream: focus.key, kind })),
    ...(table?.readers ?? []).map((downstream) => ({ upstream: focus.key, downstream, kind })),
    ...pairsOf([...shown].flatMap((id) => edgesOf(id, 'upstream'))).map(({ edges, ...ends }) => ({
      ...ends,
      kind: kindsOf(edges)[0]!,
      ...(edges.some(isGuessed) && { guessed: true as const }),
    })),
  ].filter((link) => shown.has(link.upstream) && shown.has(link.downstream));
  // Past the cap, the links that explain why a node is there are the ones to keep.
  const reveals = ({ upstream, downstream }: (typeof links)[number]): number =>
    Number(revealedBy.get(upstream) === downstream || revealedBy.get(downstream) === upstream);

  return {
    nodes: [...shown].map((id) => ({
      id,
      hidden: {
        upstream: hidden(id, 'upstream').length,
        downstream: hidden(id, 'downstream').length,
      },
    })),
    links: links.sort((a, b) => reveals(b) - reveals(a)).slice(0, MAX_LINKS),
    full: shown.size === MAX_NODES,
    linksLeftOut: Math.max(0, links.length - MAX_LINKS),
  };
}
