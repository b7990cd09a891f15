import { LRUCache } from 'lru-cache';
import type { Finding, Snapshot } from '../day/types';
import { entryOf, groupBy } from '../model/collections';
import { runId } from '../model/run';
import { sharedCache } from '../model/shared';
import { atOnce, mapped, type Work } from '../model/work';
import { caveatsOf, rowsIn } from './draft-caveats';
import { collapse } from './draft-collapse';
import { orderSteps, type Draft } from './draft-order';
import { withoutDoubleStarts } from './draft-restarts';
import { isInScope, originMarks, select } from './draft-select';
import { stepFor } from './draft-step';
import type { PlanDraft, PlanScope } from './types';

/** Without run history, a workflow with more slots than this is listed once, at its last. */
const MAX_LISTED_SLOTS = 24;
const DRAFTS_KEPT = 4;

type Body = Pick<PlanDraft, 'steps' | 'offers' | 'marks' | 'cycles'>;

/** With no run history nothing is known to be bad, so the checklist is the schedule itself. */
function* fromSchedule(snapshot: Snapshot, scope: PlanScope): Work<Body> {
  const inScope = isInScope(snapshot, scope);
  const span = { ...scope.span, to: Math.min(scope.span.to, snapshot.now + 1) };
  const codes = new Set(rowsIn(snapshot, span).map(({ workflow }) => workflow.code));
  const drafts = [...codes].filter(inScope).flatMap((code) => {
    const runs = snapshot.runsOf(code, span);
    const covers = runs.length > MAX_LISTED_SLOTS ? runs.slice(0, -1).map(({ at }) => at) : [];
    return runs.slice(covers.length).map((run): Draft => {
      const finding: Finding = {
        run,
        reason: 'missed',
        certain: false,
        causes: [],
        supersededBy: null,
        chronic: false,
      };
      const step = stepFor(snapshot, snapshot.findings, finding);
      return { finding, step: { ...step, reason: 'scheduled', action: 'rerun', covers } };
    });
  });
  return { ...(yield* orderSteps(snapshot, drafts, new Map())), offers: [], marks: [] };
}

function* fromFindings(snapshot: Snapshot, scope: PlanScope): Work<Body> {
  const { decisions, now } = snapshot;
  const marks = originMarks(snapshot, scope);
  const marked = new Map([...decisions.marked, ...marks.map((id) => [id, now] as const)]);
  const findings =
    marks.length > 0 ? snapshot.findingsUnder({ ...decisions, marked }) : snapshot.findings;
  const { chosen, offered } = select(snapshot, findings, scope);
  yield;
  const { steps, coveredBy, restoring } = yield* collapse(snapshot, findings, chosen);

  const covered = groupBy(chosen, ({ run }) => coveredBy.get(runId(run)));
  const drafts = yield* mapped(steps, (finding): Draft => {
    const tainted = finding.tainted || restoring.has(finding);
    const step = stepFor(snapshot, findings, { ...finding, tainted });
    step.covers = (covered.get(finding) ?? []).map(({ run }) => run.at).sort((a, b) => a - b);
    return { finding, step };
  });
  const offers = [...(yield* collapse(snapshot, findings, new Set(offered))).steps]
    .filter((finding) => !steps.has(finding) && findings.has(runId(finding.run)))
    .sort((a, b) => a.run.at - b.run.at)
    .map((finding) => ({
      why: finding.chronic ? ('fails-daily' as const) : ('possibly-stale' as const),
      step: stepFor(snapshot, findings, finding),
    }));
  const ordered = yield* orderSteps(snapshot, drafts, coveredBy);
  return { ...ordered, steps: withoutDoubleStarts(snapshot, ordered.steps), offers, marks };
}

function* draftAnew(snapshot: Snapshot, scope: PlanScope): Work<PlanDraft> {
  const bodyOf = snapshot.lacks.includes('instances') ? fromSchedule : fromFindings;
  const body = yield* bodyOf(snapshot, scope);
  yield;
  return { scope, ...body, ...caveatsOf(snapshot, scope.span, body.steps) };
}

/** A preview, its plan's room and the deadlines often ask the same of one snapshot. */
const drafts = sharedCache<Snapshot, LRUCache<string, PlanDraft>>('drafts');

/** Works out a plan. It stores nothing, and callers share what it returns. */
export function* drafting(snapshot: Snapshot, scope: PlanScope): Work<PlanDraft> {
  const known = entryOf(
    drafts,
    snapshot,
    () => new LRUCache<string, PlanDraft>({ max: DRAFTS_KEPT }),
  );
  const { span, projects = [], origin, target, include = [] } = scope;
  const key = JSON.stringify([span.from, span.to, projects, origin, target, include]);
  const draft = known.get(key) ?? (yield* draftAnew(snapshot, scope));
  known.set(key, draft);
  return { ...draft, scope };
}

export function draftPlan(snapshot: Snapshot, scope: PlanScope): PlanDraft {
  return atOnce(drafting(snapshot, scope));
}
