import type { Finding } from '../day/types';
import type { Run } from '../model/run';

/** How a run is shown: its status, unless its data is bad. Most urgent first. */
export const KINDS = [
  'failed',
  'missed',
  'stopped',
  'stale',
  'possibly-stale',
  'unknown',
  'waiting',
  'running',
  'queued',
  'succeeded',
  'upcoming',
] as const;
export type Kind = (typeof KINDS)[number];

/** Kinds with no runs are left out. */
export type KindCounts = Partial<Record<Kind, number>>;

export const KIND_INDEXES = Object.fromEntries(KINDS.map((kind, index) => [kind, index])) as Record<
  Kind,
  number
>;

export function isTrouble(kind: Kind): boolean {
  return KIND_INDEXES[kind] <= KIND_INDEXES.unknown;
}

export function kindOf(run: Run, finding: Finding | undefined): Kind {
  if (!finding || run.status !== 'succeeded') return run.status;
  return finding.certain ? 'stale' : 'possibly-stale';
}

/** From counts by index in `KINDS`. */
export function namedCounts(counts: ArrayLike<number>): KindCounts {
  const named: KindCounts = {};
  KINDS.forEach((kind, index) => {
    if (counts[index]) named[kind] = counts[index];
  });
  return named;
}

export function kindsIn(counts: KindCounts): Kind[] {
  return KINDS.filter((kind) => counts[kind]);
}

export function totalOf(counts: KindCounts): number {
  return Object.values(counts).reduce((sum, count) => sum + count, 0);
}
