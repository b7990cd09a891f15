import type { Instant } from './time';

/** What people have told Rerunway. It outlives any one plan. */
export interface Decisions {
  /** Runs taken as they are, by run id, with when that was said. */
  accepted: ReadonlyMap<string, Instant>;
  /** Runs declared bad, by run id. A run that starts again after the mark is judged afresh. */
  marked: ReadonlyMap<string, Instant>;
  edgeRules: readonly EdgeRule[];
  followOns: readonly FollowOn[];
  /** Keys of the tables with many writers whose edges someone has confirmed. */
  confirmedTables: ReadonlySet<string>;
  /** By workflow code. */
  policies: ReadonlyMap<string, WorkflowPolicy>;
}

/** At most one for a pair of workflows. */
export interface EdgeRule {
  upstream: string;
  downstream: string;
  /** `add` with an offset also replaces the window of an edge that is already known. */
  effect: 'add' | 'ignore';
  /** The upstream's runs of this many days earlier; null for those that usually finish just before. */
  daysBack: number | null;
  by: string;
  at: Instant;
}

/** "When `upstreams` have succeeded today, start `target`." At most one for a target. */
export interface FollowOn {
  target: string;
  upstreams: string[];
  /** By code, as they were when it was made. */
  names: Record<string, string>;
  /** It may start the target from the one until the other: `HH:mm` in the display zone. */
  notBefore: string;
  limit: string;
  by: string;
  at: Instant;
  /** Null while it only orders plans. */
  on: { by: string; at: Instant } | null;
}

export interface WorkflowPolicy {
  rerun: 'normal' | 'never-unasked' | 'latest-only';
  /** `HH:mm` in the display zone. */
  deadline: string | null;
}

export const NO_DECISIONS: Decisions = {
  accepted: new Map(),
  marked: new Map(),
  edgeRules: [],
  followOns: [],
  confirmedTables: new Set(),
  policies: new Map(),
};
