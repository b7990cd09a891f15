import { orderOf, type Precedence } from '../graph/order';
import { shortestPath, stronglyConnected } from '../graph/cycles';
import { mayBeOneTable, shortName } from '../lineage/lookalikes';
import { tableKey, type TableRead, type TableUse, type TableWrite } from '../lineage/types';
import { groupBy } from '../model/collections';
import { shownName, type TableUses } from './tables';
import type { Finding } from './types';

/** Why one script goes before another. In a cycle the lightest gives way, and `certain` never. */
const WEIGHTS = { created: 0, 'earlier-days': 1, 'maybe-same': 2, certain: 3 };

interface Link extends Precedence {
  reason: keyof typeof WEIGHTS;
  table: string;
}

interface Use {
  path: string;
  table: TableUse | TableWrite;
}

function usesOf(scripts: TableUses[], pick: (script: TableUses) => TableUse[]): Use[] {
  return scripts.flatMap((script) => pick(script).map((table) => ({ path: script.path, table })));
}

function byTable(uses: Use[]): Map<string, Use[]> {
  return groupBy(uses, ({ table }) => tableKey(table));
}

function readsOnlyEarlierDays({ days }: TableRead, write: Use['table']): boolean {
  return Boolean('days' in write && days && write.days && days.last < write.days.first);
}

function clashes(writers: Use[], droppers: Use[]): Finding[] {
  const dropped = byTable(droppers);
  return [...byTable(writers)].flatMap(([key, uses]): Finding[] => {
    const files = [...new Set([...uses, ...(dropped.get(key) ?? [])].map(({ path }) => path))];
    const detail = shownName(uses[0]!.table);
    return files.length > 1 ? [{ kind: 'two-writers', files: files.sort(), detail }] : [];
  });
}

function linksOf(scripts: TableUses[], writers: Use[], creators: Use[]): Link[] {
  const writersOf = groupBy(writers, ({ table }) => shortName(table));
  const creatorsOf = groupBy(creators, ({ table }) => shortName(table));
  const definers = usesOf(scripts, ({ defines }) => defines);
  const definersOf = groupBy(definers, ({ table }) => shortName(table));
  const links: Link[] = [];
  for (const { path: to, reads, writes, models } of scripts) {
    const link = (from: string, reason: Link['reason'], table: string): void => {
      if (from !== to) links.push({ from, to, reason, table, weight: WEIGHTS[reason] });
    };
    for (const read of reads) {
      for (const { path, table } of writersOf.get(shortName(read)) ?? []) {
        if (tableKey(table) === tableKey(read))
          link(
            path,
            readsOnlyEarlierDays(read, table) ? 'earlier-days' : 'certain',
            shownName(read),
          );
        else if (mayBeOneTable(read, table))
          link(path, 'maybe-same', `${shownName(read)} = ${shownName(table)}`);
      }
    }
    const waitUntilCreated = (use: TableUse, makers: Map<string, Use[]>): void => {
      for (const { path, table } of makers.get(shortName(use)) ?? []) {
        if (tableKey(table) === tableKey(use) || mayBeOneTable(use, table))
          link(path, 'created', shownName(use));
      }
    };
    for (const use of [...reads, ...writes]) waitUntilCreated(use, creatorsOf);
    for (const model of models) waitUntilCreated(model, definersOf);
  }
  return links;
}

/** The shortest loop through the first file of each knot. */
function cycles(paths: string[], links: Link[]): Finding[] {
  const outOf = groupBy(links, ({ from }) => from);
  const next = (path: string): string[] => (outOf.get(path) ?? []).map(({ to }) => to);
  return stronglyConnected(paths, next).map((knot) => {
    const first = knot.toSorted()[0]!;
    const [rest = []] = next(first)
      .filter((second) => knot.includes(second))
      .map((second) => shortestPath(second, first, next) ?? [])
      .sort((a, b) => a.length - b.length);
    const files = [first, ...rest];
    const tables = rest.map((to, at) => outOf.get(files[at]!)?.find((it) => it.to === to)?.table);
    return { kind: 'cycle', files, detail: tables.join(', ') };
  });
}

interface Links {
  /** By path, with each script after all that it waits for. */
  parents: Map<string, string[]>;
  inputs: string[];
  findings: Finding[];
}

/** Which script waits for which. Where that cannot be settled, there are findings and no edges. */
export function linkScripts(scripts: TableUses[]): Links {
  const paths = scripts.map(({ path }) => path);
  const loaders = usesOf(scripts, ({ writes, scratch }) => [...writes, ...scratch]);
  const loaded = byTable(loaders);
  // A materialized view may be defined by one script and refreshed by another.
  const isRefreshed = ({ table }: Use): boolean => loaded.has(tableKey(table));
  const views = usesOf(scripts, (script) => script.views);
  const writers = [...loaders, ...views.filter((view) => !isRefreshed(view))];
  const creators = [...usesOf(scripts, ({ creates }) => creates), ...views.filter(isRefreshed)];
  const made = byTable([...writers, ...creators]);
  const outside = usesOf(scripts, ({ reads }) => reads).filter(
    ({ table }) => !made.has(tableKey(table)),
  );
  const inputs = [...new Set(outside.map(({ table }) => shownName(table)))].sort();
  const stopped = (findings: Finding[]): Links => ({
    parents: new Map(paths.map((path) => [path, []])),
    inputs,
    findings,
  });

  const clashing = clashes(
    writers,
    usesOf(scripts, ({ drops }) => drops),
  );
  // A table with many writers would make loops of its own, and a great many links.
  const disputed = new Set(clashing.map(({ detail }) => detail));
  const sole = writers.filter(({ table }) => !disputed.has(shownName(table)));
  const links = linksOf(scripts, sole, creators);
  const certain = links.filter(({ reason }) => reason === 'certain');
  const errors = [...clashing, ...cycles(paths, certain)];
  if (errors.length > 0) return stopped(errors);

  const { into, waves, dropped } = orderOf(paths, links);
  const finding = (kind: Finding['kind'], { from, to, table }: Link): Finding => ({
    kind,
    files: [to, from],
    detail: table,
  });
  const givenUp = dropped.flatMap(({ precedence: link }) => {
    if (link.reason === 'created') return [];
    return finding(link.reason === 'earlier-days' ? 'earlier-days' : 'needs-alias', link);
  });
  const guessed = [...into.values()].flat().filter(({ reason }) => reason === 'maybe-same');
  const parentsOf = (path: string): string[] => (into.get(path) ?? []).map(({ from }) => from);
  return {
    parents: new Map([...waves.keys()].map((path) => [path, [...new Set(parentsOf(path))]])),
    inputs,
    findings: [...givenUp, ...guessed.map((link) => finding('maybe-same', link))],
  };
}
