import type { Catalog } from '../model/catalog';
import { sharedCache } from '../model/shared';
import type { Focus } from './neighbourhood';
import type { Graph } from './types';

export interface Match extends Focus {
  name: string;
  /** A workflow's project, or a table's catalog. */
  place: string;
}

interface Entry {
  match: Match;
  /** Lower case: its name, and all that it can be found by. */
  name: string;
  text: string;
}

const indexes = sharedCache<Graph, Entry[]>('search-indexes');

/** Shortest name first, which puts an exact name before those that contain it. */
function indexOf(catalog: Catalog, graph: Graph): Entry[] {
  const known = indexes.get(graph);
  if (known) return known;
  const entry = (match: Match, more = ''): Entry => ({
    match,
    name: match.name.toLowerCase(),
    text: `${match.name} ${match.place} ${more}`.toLowerCase(),
  });
  const index = [
    ...[...catalog.workflows.values()].map(({ code, name, project, description }) =>
      entry({ kind: 'workflow', key: code, name, place: project.name }, description),
    ),
    ...[...graph.tables].map(([key, { name, catalog: place }]) =>
      entry({ kind: 'table', key, name, place }),
    ),
  ].sort((a, b) => a.name.length - b.name.length);
  indexes.set(graph, index);
  return index;
}

/** Workflows and tables that hold every word, those with all of them in the name first. */
export function searchGraph(catalog: Catalog, graph: Graph, query: string): Match[] {
  const typed = query.trim();
  if (typed === '') return [];
  const words = typed.toLowerCase().split(/\s+/);
  const holdsAll = (text: string): boolean => words.every((word) => text.includes(word));
  const [byName, otherwise]: [Match[], Match[]] = [[], []];
  for (const { match, name, text } of indexOf(catalog, graph)) {
    if (match.key === typed || holdsAll(text)) (holdsAll(name) ? byName : otherwise).push(match);
  }
  return byName.concat(otherwise);
}
