import { Overwrites } from '../day/overwrites';
import { isUnderWay } from '../day/own-faults';
import { writingOf } from '../day/same-work';
import type { Finding, Snapshot } from '../day/types';
import { runId, type Run } from '../model/run';
import type { Work } from '../model/work';
import { waitsOf } from './draft-waits';

export interface Collapsed {
  /** The findings that become steps. */
  steps: Set<Finding>;
  /** For each run that collapses into a later one, by id: that later step. */
  coveredBy: Map<string, Finding>;
  /** The steps whose table an older step will overwrite, so that a recovery would not do. */
  restoring: Set<Finding>;
}

/**
 * The unsuccessful runs that the scheduler's own dependency check will look at when this one goes
 * again: the last in each window. Overwritten or not, it will not pass until they succeed.
 */
function insistedOn(snapshot: Snapshot, { run }: Finding): Run[] {
  return waitsOf(snapshot, run)
    .filter(({ edge }) => edge.alternatives.length === 0)
    .flatMap(({ edge, windows }) =>
      windows.flatMap(
        (window) =>
          snapshot
            .runsOf(edge.upstream, window)
            .findLast((it) => it.instance || it.status === 'missed') ?? [],
      ),
    )
    .filter(({ status }) => status !== 'succeeded');
}

/** A healthy run that the repair needs: it will overwrite a bad one, or be overwritten by one. */
function added(run: Run, reason: Finding['reason']): Finding {
  return { run, reason, certain: true, causes: [], supersededBy: null, chronic: false };
}

/** Runs that do the same work become one step, the last; those already overwritten need none. */
export function* collapse(
  snapshot: Snapshot,
  findings: Snapshot['findings'],
  chosen: Set<Finding>,
): Work<Collapsed> {
  const overwrites = new Overwrites(snapshot);
  const steps = new Set<Finding>();
  const coveredBy = new Map<string, Finding>();
  const stepOf = new Map<string, Finding>();
  // Newest first, so that each run need look no further than the next.
  for (const finding of [...chosen].sort((a, b) => b.run.at - a.run.at)) {
    yield;
    if (finding.supersededBy) continue;
    let last = finding;
    for (const later of isUnderWay(finding.run)
      ? []
      : overwrites.after(finding.run, snapshot.now, finding.onlyWholeTables)) {
      const settled = stepOf.get(runId(later));
      last =
        settled ??
        findings.get(runId(later)) ??
        (isUnderWay(later) ? added(later, 'unfinished') : last);
      if (settled) break;
    }
    stepOf.set(runId(finding.run), last).set(runId(last.run), last);
    if (last !== finding) coveredBy.set(runId(finding.run), last);
    steps.add(last);
  }
  for (const step of steps) {
    yield;
    for (const run of insistedOn(snapshot, step)) {
      const needed = findings.get(runId(run));
      if (!needed || !chosen.has(needed)) continue;
      steps.add(needed);
      coveredBy.delete(runId(run));
    }
  }
  const restoring = new Set<Finding>();
  // A step would leave older data on top, so the newest load goes again after it.
  for (const { run } of [...steps]) {
    const replaces = writingOf(snapshot, run.workflowCode).replacesAnyTable;
    const newer = replaces ? overwrites.newerLoad(run) : null;
    if (!newer) continue;
    const step = stepOf.get(runId(newer)) ?? findings.get(runId(newer)) ?? added(newer, 'stale');
    stepOf.set(runId(newer), step);
    steps.add(step);
    const attempts = step.run.instance ? snapshot.attemptsOf(step.run.instance) : [];
    const calls = snapshot.catalog.workflows.get(run.workflowCode)?.tasks.some((it) => it.calls);
    if (!isUnderWay(step.run) && (calls || attempts.some((it) => it.state === 'succeeded')))
      restoring.add(step);
  }
  return { steps, coveredBy, restoring };
}
