import { logicalDateOf } from '../day/logical-date';
import { LRUCache } from 'lru-cache';
import type { DayRow, Finding, Snapshot } from '../day/types';
import type { WorkflowProblem } from '../model/catalog';
import { runId, type Run } from '../model/run';
import { shared, sharedCache } from '../model/shared';
import { daySpan, within, type Instant, type Span } from '../model/time';
import type { Work } from '../model/work';
import { isTrouble, KINDS, kindOf, namedCounts, type KindCounts } from './kinds';
import { indexFrom, linesOf, UPCOMING, URGENCY, type Line } from './lines';
import { marksOf, type Mark } from './marks';
import {
  byFirstRun,
  compareText,
  groupByProject,
  rankingOf,
  sortForTable,
  type Group,
  type Ranking,
} from './order';
import { choose, select, type SelectedLine, type Selection } from './selection';
import type { Bucket } from './stacks';
import { verdictOf, type Verdict } from './verdict';
import { filterQuery, parseView, spanOf, type View } from './view';

/** The part of the list that a browser has room for. */
export interface Viewport {
  /** Positions in the list, project headings included. */
  first: number;
  count: number;
  /** The width of the timeline's track. */
  pixels: number;
  /** Codes of the projects whose workflows are hidden. */
  folded: string[];
  /** Keep the order that the list had at this `DayPage.rankedAt`. */
  rankedAt: Instant | null;
}

/** What does not change with scrolling or zooming. */
export interface Overview {
  /** Equal keys mean equal overviews. */
  key: string;
  date: string;
  day: Span;
  verdict: Verdict;
  counts: KindCounts;
  buckets: Bucket[];
  projects: { name: string; workflows: number; troubled: number }[];
}

export interface Heading {
  code: string;
  name: string;
  position: number;
  workflows: number;
  folded: boolean;
  counts: KindCounts;
}

export interface PageRow {
  position: number;
  code: string;
  name: string;
  project: string;
  planned: DayRow['planned'];
  problems: WorkflowProblem[];
  chronic: boolean;
  counts: KindCounts;
  /** The id of its first most urgent run, or of its latest success. */
  run: string | null;
  marks: Mark[];
}

export interface DayPage {
  overview: Overview;
  layout: View['layout'];
  /** Positions in the whole list. */
  length: number;
  workflows: number;
  headings: Heading[];
  rows: PageRow[];
  rankedAt: Instant;
  /** Trouble has appeared in rows that are being kept in their old place. */
  outOfOrder: boolean;
}

interface Filtered {
  overview: Overview;
  selection: Selection;
}

const caches = sharedCache<Snapshot, LRUCache<string, object>>('day-pages');
const rankings = shared('rankings', () => new LRUCache<string, Ranking>({ max: 100 }));

/** Shared by every viewer and scroll of one snapshot, and dropped with it. */
function cached<T extends object>(snapshot: Snapshot, key: string, create: () => T): T {
  if (!caches.has(snapshot)) caches.set(snapshot, new LRUCache({ max: 24 }));
  const cache = caches.get(snapshot)!;
  if (!cache.has(key)) cache.set(key, create());
  return cache.get(key) as T;
}

function projectsOf(snapshot: Snapshot, lines: readonly Line[]): Overview['projects'] {
  const projects = new Map(
    snapshot.catalog.projects.map(({ name }) => [name, { name, workflows: 0, troubled: 0 }]),
  );
  for (const line of lines) {
    const project = projects.get(line.project.name);
    if (!project) continue;
    project.workflows++;
    if (line.urgency === URGENCY.work) project.troubled++;
  }
  return [...projects.values()].sort((a, b) => compareText(a.name, b.name));
}

/** Each stage is kept under the part of the view that it depends on, so a new filter repeats little. */
function filter(snapshot: Snapshot, lines: readonly Line[], view: View, date: string): Filtered {
  const stage = <T extends object>(name: string, inputs: unknown[], create: () => T): T =>
    cached(snapshot, JSON.stringify([name, date, ...inputs]), create);
  const { projects, only, text, sort, descending } = view;
  const day = daySpan(date, snapshot.zone);
  const order = view.layout === 'table' && [sort, descending];
  const ordered = order
    ? stage('table', order, () => sortForTable(lines, sort, descending))
    : lines;
  const choice = stage('choice', [order, projects, only, text], () => choose(ordered, view, day));
  const selection = select(choice, view, day);
  const overview = {
    key: crypto.randomUUID(),
    date,
    day,
    verdict: verdictOn(snapshot, date, projects),
    counts: selection.counts,
    buckets: selection.buckets,
    projects: stage('projects', [], () => projectsOf(snapshot, lines)),
  };
  return { overview, selection };
}

/** The ranking asked for while it is still remembered, else the present one. */
function heldRanking(
  snapshot: Snapshot,
  lines: readonly Line[],
  date: string,
  wanted: Instant | null,
): [Instant, Ranking] {
  // People who see other projects have other rankings.
  const list = `${snapshot.catalog.projects.map(({ code }) => code)} ${date}`;
  const held = rankings.get(`${list} ${wanted}`);
  if (held && wanted !== null) return [wanted, held];
  const present = cached(snapshot, `ranking ${date}`, () => rankingOf(lines));
  rankings.set(`${list} ${snapshot.now}`, present);
  return [snapshot.now, present];
}

function flatten(
  groups: readonly Group[],
  folded: ReadonlySet<string>,
): { headings: Heading[]; list: (SelectedLine | null)[] } {
  const list: (SelectedLine | null)[] = [];
  const headings = groups.map(({ code, name, lines, counts }) => {
    const position = list.push(null) - 1;
    if (!folded.has(code)) for (const line of lines) list.push(line);
    return { code, name, position, workflows: lines.length, folded: folded.has(code), counts };
  });
  return { headings, list };
}

function rowOf(
  snapshot: Snapshot,
  { line, counts }: SelectedLine,
  view: View,
  day: Span,
  pixels: number,
): Omit<PageRow, 'position'> {
  const { workflow, planned, chronic, times, kinds } = line;
  const [due, worst] = [spanOf(view.due, day), KINDS[counts.findIndex(Boolean)]];
  // The slots still to come, most of a minutely job's day, are drawn from their times alone.
  const last = kinds.findLastIndex((kind) => kind !== UPCOMING);
  const until = (times[last] ?? day.from - 1) + 1;
  const runs = snapshot.runsOf(workflow.code, { from: day.from, to: until });
  const ahead = {
    times: times.subarray(indexFrom(times, until)),
    runAt: (at: Instant): Run => snapshot.runsOf(workflow.code, { from: at, to: at + 1 })[0]!,
  };
  const next = worst === 'upcoming' && ahead.times[indexFrom(ahead.times, due.from)];
  // Most rows have nothing to look up, and may have thousands of runs.
  const troubled = KINDS.some((kind, index) => isTrouble(kind) && line.counts[index]);
  const findingOf = (run: Run): Finding | undefined =>
    troubled ? snapshot.findings.get(runId(run)) : undefined;
  const candidates = (next ? [...runs, ahead.runAt(next)] : runs).filter(
    (run) => within(due, run.at) && kindOf(run, findingOf(run)) === worst,
  );
  const urgent =
    worst === 'succeeded'
      ? candidates.at(-1)
      : (candidates.find((run) => !findingOf(run)?.supersededBy) ?? candidates[0]);
  return {
    code: workflow.code,
    name: workflow.name,
    project: workflow.project.name,
    problems: workflow.problems,
    planned,
    chronic,
    counts: namedCounts(counts),
    run: urgent ? runId(urgent) : null,
    marks:
      view.layout === 'table'
        ? []
        : marksOf(runs, findingOf, spanOf(view.zoom, day), pixels, snapshot.now, {
            ahead,
            logicalDateOf: workflow.dag && ((run) => logicalDateOf(workflow, run)),
          }),
  };
}

function linesOn(snapshot: Snapshot, date: string): Line[] {
  return cached(snapshot, `lines ${date}`, () => byFirstRun(linesOf(snapshot, date)));
}

function verdictOn(snapshot: Snapshot, date: string, projects: string[]): Verdict {
  return cached(snapshot, JSON.stringify(['verdict', date, projects]), () =>
    verdictOf(snapshot, linesOn(snapshot, date), date, projects),
  );
}

/** Works out ahead what every first visit to the date asks for. */
export function* preparingDay(snapshot: Snapshot, date: string): Work<void> {
  linesOn(snapshot, date);
  yield;
  verdictOn(snapshot, date, []);
  yield;
  dayPage(snapshot, date, parseView(''), {
    first: 0,
    count: 0,
    pixels: 1,
    folded: [],
    rankedAt: null,
  });
}

/** One screenful of a day, with the figures for all of it. */
export function dayPage(snapshot: Snapshot, date: string, view: View, viewport: Viewport): DayPage {
  const query = filterQuery({ ...view, date });
  const lines = linesOn(snapshot, date);
  const { overview, selection } = cached(snapshot, `filter ${query}`, () =>
    filter(snapshot, lines, view, date),
  );
  const [rankedAt, ranking] = heldRanking(snapshot, lines, date, viewport.rankedAt);

  const { headings, list } =
    view.layout === 'table'
      ? {
          headings: [],
          // The table is of schedules, so a workflow that was only started by hand is left out.
          list: selection.lines.filter(({ line }) => line.planned || line.hasProblems),
        }
      : flatten(
          cached(snapshot, `groups ${rankedAt} ${query}`, () =>
            groupByProject(selection.lines, ranking),
          ),
          new Set(viewport.folded),
        );

  const first = Math.max(Math.min(viewport.first, list.length - viewport.count), 0);
  return {
    overview,
    layout: view.layout,
    length: list.length,
    workflows: view.layout === 'table' ? list.length : selection.lines.length,
    headings,
    rows: list.slice(first, first + viewport.count).flatMap((line, index) =>
      line
        ? {
            position: first + index,
            ...rowOf(snapshot, line, view, overview.day, viewport.pixels),
          }
        : [],
    ),
    rankedAt,
    outOfOrder:
      view.layout === 'timeline' &&
      selection.lines.some(
        ({ line: { code, urgency } }) =>
          urgency < URGENCY.none && urgency < (ranking.get(code) ?? URGENCY.none),
      ),
  };
}
