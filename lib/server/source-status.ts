import type { SchedulerKind } from '../model/scheduler';
import type { Instant } from '../model/time';
import type { SourceProblem } from '../sources/source-error';

/** How far the snapshot can be trusted. */
export interface SourceStatus {
  id: string;
  /** Its id in the settings, if it was given one. */
  name: string | null;
  kind: SchedulerKind;
  demo: boolean;
  /** The last successful read; null before the first. */
  readAt: Instant | null;
  /** Why the latest read failed. Earlier data stays on screen. */
  problem: SourceProblem | null;
  /** The scheduler has fired nothing since then: it is down, or this database is a lagging copy. */
  silentSince: Instant | null;
  /** Scripts read so far, of all sources. */
  lineage: { done: number; total: number };
  /** Definitions, recent runs and lineage have all been read. */
  ready: boolean;
  /** Ready, recently read, with no problem and no silence. Nothing reads "all clear" without it. */
  fresh: boolean;
}

function earliest(instants: (Instant | null)[]): Instant | null {
  const known = instants.filter((instant) => instant !== null);
  return known.length > 0 ? Math.min(...known) : null;
}

/** It is ready without a source that is down, but not fresh. It bears the name of one at fault. */
export function summedUp(all: SourceStatus[]): SourceStatus {
  return {
    ...(all.find(({ problem }) => problem) ?? all[0]!),
    readAt: earliest(all.map(({ readAt }) => readAt)),
    silentSince: earliest(all.map(({ silentSince }) => silentSince)),
    ready: all.some(({ ready }) => ready) && all.every(({ ready, problem }) => ready || problem),
    fresh: all.every(({ fresh }) => fresh),
  };
}
