import type { Ends } from '@/lib/graph/pairs';
import type { FolderQuery } from './folder-query';
import type { DependenciesQuery } from './query';

/** Empty values and first pages are left out. */
function hrefOf(path: string, query: Partial<DependenciesQuery> | Partial<FolderQuery>): string {
  const entries = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value && value !== 1 ? [[name, String(value)]] : [])),
  );
  return entries.length > 0 ? `${path}?${new URLSearchParams(entries)}` : path;
}

export function dependenciesHref(query: Partial<DependenciesQuery>): string {
  return hrefOf('/dependencies', query);
}

export function folderHref(query: Partial<FolderQuery>): string {
  return hrefOf('/dependencies/folder', query);
}

/** The same view with no side panel open. */
export function withoutPanel(query: DependenciesQuery): DependenciesQuery {
  return { ...query, from: undefined, to: undefined, add: undefined, q: undefined };
}

/** The same view with the evidence for a pair of workflows open beside it. */
export function pairHref(query: DependenciesQuery, pair: Ends): string {
  return dependenciesHref({ ...withoutPanel(query), from: pair.upstream, to: pair.downstream });
}
