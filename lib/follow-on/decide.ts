/** What a follow-on rule should do now. It looks at today alone, so it never starts an earlier day. */
import { isUnderWay } from '../day/own-faults';
import type { Snapshot } from '../day/types';
import type { FollowOn } from '../model/decisions';
import { runId, type Run, type Status } from '../model/run';
import { dateOf, daySpan, type Instant, type Span } from '../model/time';
import { wallToInstant } from '../schedule/zone-offsets';

/** A workflow that stands in a rule's way. */
export interface Blocker {
  workflowCode: string;
  /** `unread`: its source is not fresh. `no-run`: it has no run today. `missing`: it does not exist. */
  why: Exclude<Status, 'succeeded'> | 'stale' | 'possibly-stale' | 'unread' | 'no-run' | 'missing';
  /** The time of the run at fault. */
  at: Instant | null;
}

export interface Ending {
  kind: 'upstream-failed' | 'missing' | 'own-schedule' | 'already-ran' | 'offline' | 'timed-out';
  blockers: Blocker[];
}

export type Decision =
  { kind: 'early' } | { kind: 'waiting'; blockers: Blocker[] } | { kind: 'ready' } | Ending;

export interface Evidence {
  snapshot: Snapshot;
  now: Instant;
  /** Whether what the snapshot says of a workflow, or its silence, can be trusted. */
  isFresh(workflowCode: string): boolean;
}

const FINAL: Blocker['why'][] = ['failed', 'stopped', 'missed', 'stale'];

export function isEnding(decision: Decision): decision is Ending {
  return !['early', 'waiting', 'ready'].includes(decision.kind);
}

/** The part of a date in which the rule may start its target. */
export function windowOf({ notBefore, limit }: FollowOn, date: string, zone: string): Span {
  const at = (time: string): Instant => wallToInstant(zone, Date.parse(`${date}T${time}Z`));
  return { from: at(notBefore), to: at(limit) };
}

function faultOf({ findings }: Snapshot, run: Run, isLatest: boolean): Blocker['why'] | null {
  const finding = findings.get(runId(run));
  const settled = run.status === 'succeeded' || FINAL.includes(run.status);
  // An earlier run is no obstacle once a person has accepted it, or a later one has overwritten it.
  if (!isLatest && settled && (!finding || finding.supersededBy)) return null;
  if (run.status !== 'succeeded') return run.status;
  return finding ? (finding.certain ? 'stale' : 'possibly-stale') : null;
}

/** A repeat moves a run that has no slot to the day of the repeat, but not the work that it does. */
function isTodaysWork({ attemptsOf }: Snapshot, { slot, instance }: Run, today: Span): boolean {
  if (!instance?.whole || instance.ownParameters) return false;
  const earlier = slot === null && instance.runTimes > 1 ? attemptsOf(instance) : [];
  return earlier.every(({ startedAt }) => (startedAt ?? Infinity) >= today.from);
}

/**
 * "Succeeded today": at least one of today's slots is due, and all that are due are sound. A workflow
 * with no slot today goes by its latest start that was for the whole of today's work.
 */
function upstreamBlocker({ snapshot, now }: Evidence, code: string, today: Span): Blocker | null {
  const runs = snapshot.runsOf(code, today);
  const slots = runs.filter(({ crontab }) => crontab !== null);
  const starts = runs.filter((run) => isTodaysWork(snapshot, run, today));
  const due = slots.length > 0 ? slots.filter(({ at }) => at <= now) : starts.slice(-1);
  if (due.length === 0) {
    const [first] = slots;
    return { workflowCode: code, why: first ? 'upcoming' : 'no-run', at: first?.at ?? null };
  }
  // Whatever else of it is running may be writing the same tables.
  const blockers = [...due, ...runs.filter(isUnderWay)].flatMap((run) => {
    const why = faultOf(snapshot, run, run === due.at(-1));
    return why ? [{ workflowCode: code, why, at: run.at }] : [];
  });
  return blockers.find(({ why }) => FINAL.includes(why)) ?? blockers[0] ?? null;
}

/** A workflow that feeds the upstreams, however indirectly, and may have failed unseen. */
function unreadFeeder({ snapshot, isFresh }: Evidence, upstreams: string[]): Blocker | null {
  const above = new Set(upstreams);
  for (const workflowCode of above) {
    if (!isFresh(workflowCode)) return { workflowCode, why: 'unread', at: null };
    for (const { upstream } of snapshot.graph.into.get(workflowCode) ?? []) above.add(upstream);
  }
  return null;
}

/** Why the target needs no start today, or cannot have one. */
function targetEnding({ snapshot, now }: Evidence, code: string, today: Span): Ending | null {
  // A slot just after midnight would find the run still going.
  const to = Math.max(today.to, now + (snapshot.usualTimes(code).work ?? 0));
  const runs = snapshot.runsOf(code, { from: today.from, to });
  if (runs.some(({ crontab }) => crontab !== null)) return { kind: 'own-schedule', blockers: [] };
  if (runs.some(({ at }) => at < today.to)) return { kind: 'already-ran', blockers: [] };
  return snapshot.catalog.workflows.get(code)?.online ? null : { kind: 'offline', blockers: [] };
}

export function decide(rule: FollowOn, evidence: Evidence): Decision {
  const { snapshot, now, isFresh } = evidence;
  const { target, upstreams } = rule;
  const date = dateOf(now, snapshot.zone);
  const [today, window] = [daySpan(date, snapshot.zone), windowOf(rule, date, snapshot.zone)];
  if (now < window.from) return { kind: 'early' };

  const blockers = [...upstreams, target].flatMap((workflowCode): Blocker | Blocker[] => {
    if (!isFresh(workflowCode)) return { workflowCode, why: 'unread', at: null };
    if (!snapshot.catalog.workflows.has(workflowCode))
      return { workflowCode, why: 'missing', at: null };
    if (workflowCode !== target) return upstreamBlocker(evidence, workflowCode, today) ?? [];
    const going = snapshot.runsOf(target, { from: 0, to: today.from }).find(isUnderWay);
    return going ? { workflowCode, why: 'running', at: going.at } : [];
  });
  const missing = blockers.filter(({ why }) => why === 'missing');
  if (missing.length > 0) return { kind: 'missing', blockers: missing };
  const needless = isFresh(target) && targetEnding(evidence, target, today);
  if (needless) return needless;
  const failed = blockers.filter(({ why }) => FINAL.includes(why));
  if (failed.length > 0) return { kind: 'upstream-failed', blockers: failed };
  const unread = blockers.length === 0 && unreadFeeder(evidence, upstreams);
  if (unread) blockers.push(unread);
  if (now >= window.to) return { kind: 'timed-out', blockers };
  return blockers.length > 0 ? { kind: 'waiting', blockers } : { kind: 'ready' };
}
