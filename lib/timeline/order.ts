import { entryOf } from '../model/collections';
import { KINDS, namedCounts, type KindCounts } from './kinds';
import { URGENCY, type Line } from './lines';
import type { SelectedLine } from './selection';
import type { SortColumn } from './view';

/** Urgency by workflow code at one moment. Keeping it keeps rows in place while statuses change. */
export type Ranking = ReadonlyMap<string, number>;

export interface Group {
  code: string;
  name: string;
  lines: SelectedLine[];
  counts: KindCounts;
}

export const compareText = new Intl.Collator('zh', { numeric: true }).compare;

export function rankingOf(lines: readonly Line[]): Ranking {
  return new Map(
    lines.filter(({ urgency }) => urgency < URGENCY.none).map((line) => [line.code, line.urgency]),
  );
}

/** Done once for a snapshot. Filters keep this order and later sorts are stable, so it breaks their ties. */
export function byFirstRun(lines: readonly Line[]): Line[] {
  // Thousands share a first time; collating their names would take most of a reply's time.
  return lines.toSorted(
    (a, b) => a.first - b.first || (a.name < b.name ? -1 : Number(a.name > b.name)),
  );
}

/** Projects and their workflows, the most troubled first; then projects by name. */
export function groupByProject(selected: readonly SelectedLine[], ranking: Ranking): Group[] {
  const byRank = Object.values(URGENCY).map((): SelectedLine[] => []);
  for (const item of selected) byRank[ranking.get(item.line.code) ?? URGENCY.none]!.push(item);
  const groups = new Map<
    string,
    { rank: number; troubled: number; name: string; lines: SelectedLine[]; counts: number[] }
  >();
  byRank.forEach((items, rank) => {
    for (const item of items) {
      const { code, name } = item.line.project;
      const group = entryOf(groups, code, () => ({
        rank,
        troubled: 0,
        name,
        lines: [],
        counts: KINDS.map(() => 0),
      }));
      group.lines.push(item);
      if (rank === URGENCY.work) group.troubled++;
      for (let kind = 0; kind < KINDS.length; kind++) group.counts[kind]! += item.counts[kind]!;
    }
  });
  return [...groups]
    .sort(
      ([, a], [, b]) => b.troubled - a.troubled || a.rank - b.rank || compareText(a.name, b.name),
    )
    .map(([code, { name, lines, counts }]) => ({ code, name, lines, counts: namedCounts(counts) }));
}

const COMPARE: Record<SortColumn, (a: Line, b: Line) => number> = {
  first: (a, b) => a.first - b.first,
  last: (a, b) => (a.planned?.last ?? 0) - (b.planned?.last ?? 0),
  count: (a, b) => (a.planned?.count ?? 0) - (b.planned?.count ?? 0),
  project: (a, b) => compareText(a.project.name, b.project.name),
  crontab: (a, b) => compareText(a.planned?.crontabs[0] ?? '', b.planned?.crontabs[0] ?? ''),
  workflow: (a, b) => compareText(a.name, b.name),
};

export function sortForTable(
  lines: readonly Line[],
  column: SortColumn,
  descending: boolean,
): Line[] {
  const direction = descending ? -1 : 1;
  return lines.toSorted((a, b) => direction * COMPARE[column](a, b));
}
