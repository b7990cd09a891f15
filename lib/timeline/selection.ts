import type { Span } from '../model/time';
import { KINDS, namedCounts, type KindCounts } from './kinds';
import { countKinds, indexFrom, URGENCY, type Line } from './lines';
import { BUCKET, type Bucket } from './stacks';
import { spanOf, type Subset, type View } from './view';

/** The lines that pass the filters on workflows. */
export interface Choice {
  lines: Line[];
  /** Their runs, by bucket and then by index in `KINDS`. */
  byBucket: Uint32Array;
}

export interface SelectedLine {
  line: Line;
  /** Its runs that pass the filters, by index in `KINDS`. */
  counts: readonly number[];
}

export interface Selection {
  lines: SelectedLine[];
  /** Under every filter but the status one, so that each count says what choosing it would show. */
  counts: KindCounts;
  /** Under every filter but the time one, so that the chart keeps the whole day. */
  buckets: Bucket[];
}

const IN_SUBSET: Record<Subset, (line: Line) => boolean> = {
  trouble: (line) => line.urgency <= URGENCY.doubt,
  chronic: (line) => line.chronic,
  problems: (line) => line.hasProblems,
};

/** Applies a view's filters on workflows, keeping their order. */
export function choose(all: readonly Line[], { projects, only, text }: View, day: Span): Choice {
  const names = new Set(projects);
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const lines = all.filter(
    (line) =>
      (names.size === 0 || names.has(line.project.name)) &&
      (!only || IN_SUBSET[only](line)) &&
      words.every((word) => line.searched.includes(word) || word === line.code),
  );
  const { from, to } = day;
  const width = KINDS.length;
  const byBucket = new Uint32Array(Math.ceil((to - from) / BUCKET) * width);
  for (const { times, kinds } of lines) {
    for (let index = 0; index < times.length; index++)
      byBucket[(((times[index]! - from) / BUCKET) | 0) * width + kinds[index]!]!++;
  }
  return { lines, byBucket };
}

/** Applies a view's filters on runs. */
export function select({ lines, byBucket }: Choice, view: View, day: Span): Selection {
  const due = spanOf(view.due, day);
  const wanted = KINDS.map((kind) => Number(view.kinds.length === 0 || view.kinds.includes(kind)));
  const keepsEmptyLines = view.kinds.length === 0 && view.due === null;
  const totals = KINDS.map(() => 0);
  const selected: SelectedLine[] = [];
  for (const line of lines) {
    const inTime =
      due === day
        ? line.counts
        : countKinds(line.kinds, indexFrom(line.times, due.from), indexFrom(line.times, due.to));
    let [all, matches] = [0, 0];
    for (let kind = 0; kind < inTime.length; kind++) {
      totals[kind]! += inTime[kind]!;
      all += inTime[kind]!;
      matches += inTime[kind]! * wanted[kind]!;
    }
    if (matches === 0 && !keepsEmptyLines) continue;
    const counts = matches === all ? inTime : inTime.map((count, kind) => count * wanted[kind]!);
    selected.push({ line, counts });
  }
  return {
    lines: selected,
    counts: namedCounts(totals),
    buckets: Array.from({ length: byBucket.length / KINDS.length }, (_, index) => ({
      from: day.from + index * BUCKET,
      counts: namedCounts(wanted.map((on, kind) => on * byBucket[index * KINDS.length + kind]!)),
    })),
  };
}
