import { logicalDateOf } from '../day/logical-date';
import type { DayRow, Snapshot } from '../day/types';
import { runId, STATUSES, type Run, type Status } from '../model/run';
import { isoInstant, type Instant } from '../model/time';
import { indexFrom } from './lines';

export interface RunQuery {
  date: string;
  projects: readonly string[];
  statuses: readonly Status[];
  limit: number;
  cursor?: string;
}

interface ListedRun {
  id: string;
  workflowCode: string;
  workflow: string;
  project: string;
  slot: string | null;
  /** For a run of Airflow's. */
  logicalDate?: string | null;
  status: Status;
  note: Run['note'];
  stale: boolean;
  possiblyStale: boolean;
  superseded: boolean;
  instanceId: number | null;
  startedAt: string | null;
  endedAt: string | null;
}

interface RunList {
  date: string;
  zone: string;
  counts: Record<Status, number>;
  runs: ListedRun[];
  next: string | null;
}

/** A place in the order. It stays valid when runs are added or change status between pages. */
interface Place {
  at: Instant;
  code: string;
  /** Tells apart one workflow's runs at the same instant. */
  nth: number;
}

export const CURSOR = /^(-?\d{1,15})_(\d{1,6})_(.+)$/;

function compare(a: Place, b: Place): number {
  return a.at - b.at || Number(a.code > b.code) - Number(a.code < b.code) || a.nth - b.nth;
}

function placeOf({ times, workflow }: DayRow, index: number): Place {
  const at = times[index]!;
  return { at, code: workflow.code, nth: index - indexFrom(times, at) };
}

function startOf(row: DayRow, after: Place | null): number {
  if (!after) return 0;
  let index = indexFrom(row.times, after.at);
  while (index < row.times.length && compare(placeOf(row, index), after) <= 0) index++;
  return index;
}

function listed(snapshot: Snapshot, { at, code, nth }: Place, { workflow }: DayRow): ListedRun {
  const run = snapshot.runsOf(code, { from: at, to: at + 1 })[nth]!;
  const id = runId(run);
  const finding = snapshot.findings.get(id);
  const iso = (instant?: Instant | null): string | null =>
    typeof instant === 'number' ? isoInstant(instant) : null;
  return {
    id,
    workflowCode: code,
    workflow: workflow.name,
    project: workflow.project.name,
    slot: iso(run.slot),
    ...(workflow.dag && { logicalDate: iso(logicalDateOf(workflow, run)) }),
    status: run.status,
    note: run.note,
    stale: finding?.reason === 'stale' && finding.certain,
    possiblyStale: finding?.reason === 'stale' && !finding.certain,
    superseded: Boolean(finding?.supersededBy),
    instanceId: run.instance?.id ?? null,
    startedAt: iso(run.instance?.startedAt),
    endedAt: iso(run.instance?.endedAt),
  };
}

/** All rows when no project is named. */
export function rowsInProjects(
  snapshot: Snapshot,
  date: string,
  projects: readonly string[],
): DayRow[] {
  const names = new Set(projects);
  return snapshot
    .rowsOf(date)
    .filter(({ workflow }) => names.size === 0 || names.has(workflow.project.name));
}

/** A page of the day's runs, by time and then workflow code. */
export function listRuns(
  snapshot: Snapshot,
  { date, projects, statuses, limit, cursor }: RunQuery,
): RunList {
  const [, at, nth, code] = CURSOR.exec(cursor ?? '') ?? [];
  const after = code ? { at: Number(at), nth: Number(nth), code } : null;
  const wanted = STATUSES.map((status) => statuses.length === 0 || statuses.includes(status));
  const rows = rowsInProjects(snapshot, date, projects).map((row) => ({
    row,
    start: startOf(row, after),
  }));

  // A page ends no later than the `limit`-th of the rows' next runs, so the rest need no sorting.
  const counts = STATUSES.map(() => 0);
  const nextTimes: Instant[] = [];
  let remaining = 0;
  for (const { row, start } of rows) {
    const before = remaining;
    for (let index = 0; index < row.statuses.length; index++) {
      const status = row.statuses[index]!;
      if (!wanted[status]) continue;
      counts[status]!++;
      if (index >= start && remaining++ === before) nextTimes.push(row.times[index]!);
    }
  }
  const latest = Float64Array.from(nextTimes).sort()[limit - 1] ?? Infinity;
  const eachUntil = (end: Instant, visit: (row: DayRow, index: number) => void): void => {
    for (const { row, start } of rows) {
      for (let index = start; index < row.times.length && row.times[index]! <= end; index++)
        if (wanted[row.statuses[index]!]) visit(row, index);
    }
  };
  // Sorting bare times finds just where it ends without making an object for each run.
  const times: Instant[] = [];
  eachUntil(latest, (row, index) => times.push(row.times[index]!));
  const end = Float64Array.from(times).sort()[limit - 1] ?? Infinity;

  const candidates: { place: Place; row: DayRow }[] = [];
  eachUntil(end, (row, index) => candidates.push({ place: placeOf(row, index), row }));
  const page = candidates.sort((a, b) => compare(a.place, b.place)).slice(0, limit);
  const last = page.at(-1)?.place;
  return {
    date,
    zone: snapshot.zone,
    counts: Object.fromEntries(
      STATUSES.map((status, index) => [status, counts[index]]),
    ) as RunList['counts'],
    runs: page.map(({ place, row }) => listed(snapshot, place, row)),
    next: last && remaining > limit ? `${last.at}_${last.nth}_${last.code}` : null,
  };
}
