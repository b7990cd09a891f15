import { LRUCache } from 'lru-cache';
import type { DayRow, Finding, Snapshot } from '../day/types';
import type { Workflow } from '../model/catalog';
import { entryOf, groupBy, partitionPoint } from '../model/collections';
import { STATUSES } from '../model/run';
import { shared, sharedCache } from '../model/shared';
import { daySpan, within, type Instant } from '../model/time';
import { KIND_INDEXES, KINDS, kindOf } from './kinds';

/** How soon a workflow deserves a look; lower comes first. */
export const URGENCY = { work: 0, doubt: 1, problem: 2, chronic: 3, none: 4 };

/**
 * A workflow's day as the home page sees it. What filters and sorts ask for is copied in, since
 * visiting ten thousand scattered workflows takes longer than all the rest of a search.
 */
export interface Line
  extends
    Pick<DayRow, 'workflow' | 'times' | 'planned'>,
    Pick<Workflow, 'code' | 'name' | 'project'> {
  /** In lower case. */
  searched: string;
  /** When its first slot or run is. */
  first: Instant;
  hasProblems: boolean;
  /** Each run's index in `KINDS`. */
  kinds: Uint8Array;
  /** Its runs, by index in `KINDS`. */
  counts: readonly number[];
  urgency: number;
  /** It has a failure of the kind that it has every day. */
  chronic: boolean;
}

const KIND_OF_STATUS = STATUSES.map((status) => KIND_INDEXES[status]);
const SUCCEEDED = KIND_INDEXES.succeeded;
export const UPCOMING = KIND_INDEXES.upcoming;
export const UNKNOWN = KIND_INDEXES.unknown;

/** By date. Most rows outlast a snapshot. Their lines hold nothing but the row, and are never changed. */
const plainLines = shared('lines', () => new LRUCache<string, WeakMap<DayRow, Line>>({ max: 2 }));
/** Thousands of rows share their statuses, and a workflow's rows their text. */
const kindsByStatuses = sharedCache<Uint8Array, Pick<Line, 'kinds' | 'counts'>>('line-kinds');
const searchedTexts = sharedCache<Workflow, string>('searched-texts');

/** The index of the first time at or after the instant. */
export function indexFrom(times: Float64Array, instant: Instant): number {
  return partitionPoint(times.length, (index) => times[index]! < instant);
}

/** By index in `KINDS`. */
export function countKinds(kinds: Uint8Array, from = 0, to = kinds.length): number[] {
  const counts = KINDS.map(() => 0);
  for (let index = from; index < to; index++) counts[kinds[index]!]!++;
  return counts;
}

function withFindings(plain: Line, findings: Finding[]): Line {
  const kinds = plain.kinds.slice();
  let { urgency, chronic } = plain;
  for (const finding of findings) {
    const { run, certain, supersededBy } = finding;
    if (run.status === 'succeeded') {
      const index = kinds.indexOf(SUCCEEDED, indexFrom(plain.times, run.at));
      if (plain.times[index] === run.at) kinds[index] = KIND_INDEXES[kindOf(run, finding)];
    }
    if (supersededBy) continue;
    chronic ||= finding.chronic;
    urgency = Math.min(
      urgency,
      finding.chronic ? URGENCY.chronic : certain ? URGENCY.work : URGENCY.doubt,
    );
  }
  return { ...plain, kinds, counts: countKinds(kinds), urgency, chronic };
}

function lineOf({ workflow, times, statuses, planned }: DayRow): Line {
  const { code, name, project, description, problems } = workflow;
  const { kinds, counts } = entryOf(kindsByStatuses, statuses, () => {
    const kinds = statuses.map((status) => KIND_OF_STATUS[status]!);
    return { kinds, counts: countKinds(kinds) };
  });
  const hasProblems = problems.length > 0;
  const usual = hasProblems ? URGENCY.problem : URGENCY.none;
  return {
    workflow,
    times,
    planned,
    code,
    name,
    project,
    searched: entryOf(searchedTexts, workflow, () =>
      `${name} ${description} ${project.name}`.toLowerCase(),
    ),
    first: planned?.first ?? times[0] ?? Number.MAX_SAFE_INTEGER,
    hasProblems,
    kinds,
    counts,
    urgency: counts[UNKNOWN] ? URGENCY.doubt : usual,
    chronic: false,
  };
}

/** A line for each workflow that has a run on the date, or a problem that may be why it has none. */
export function linesOf(snapshot: Snapshot, date: string): Line[] {
  const known = entryOf<string, WeakMap<DayRow, Line>>(plainLines, date, () => new WeakMap());
  const lines = snapshot.rowsOf(date).map((row) => entryOf(known, row, () => lineOf(row)));
  const listed = new Set(lines.filter((line) => line.hasProblems).map(({ code }) => code));
  for (const workflow of snapshot.catalog.workflows.values()) {
    if (workflow.problems.length === 0 || listed.has(workflow.code)) continue;
    lines.push(
      lineOf({ workflow, times: new Float64Array(), statuses: new Uint8Array(), planned: null }),
    );
  }
  const day = daySpan(date, snapshot.zone);
  const findings = groupBy(
    [...snapshot.findings.values()].filter(({ run }) => within(day, run.at)),
    ({ run }) => run.workflowCode,
  );
  return lines.map((line) => {
    const own = findings.get(line.code);
    return own ? withFindings(line, own) : line;
  });
}
