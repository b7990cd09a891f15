import { awaitsStartedRun } from '../day/restarts';
import type { Snapshot } from '../day/types';
import { groupBy } from '../model/collections';
import { hazardsOf } from './hazards';
import { adviceFor, isDone, isRejection, isVerified } from './progress';
import type {
  Advice,
  HoldCause,
  LogEntry,
  SavedStep,
  StepState,
  StepStates,
  Verdict,
} from './room-types';
import { stepDates } from './step-dates';
import type { Step } from './types';
import { verifySteps } from './verify';

/** Equal once stored, where a field that is undefined is no field. */
function same(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** The same finding may name another upstream as those are repaired; that is no news. */
function isNews(verdict: Verdict, before: Verdict | undefined): boolean {
  return (
    verdict.kind !== before?.kind || ('at' in verdict && 'at' in before && verdict.at !== before.at)
  );
}

function adviceOn(
  step: Step,
  state: StepState,
  latest: Step | undefined,
  snapshot: Snapshot,
): Advice {
  const { action, instanceId, warnings } = latest ?? state.advice ?? step;
  const ended = ['too-early', 'failed', 'stopped'].includes(state.verdict?.kind ?? '');
  if (latest || !ended) return { action, instanceId, warnings };
  return {
    action: 'rerun',
    instanceId: snapshot.runById(step.id)?.instance?.id ?? instanceId,
    warnings: warnings.filter((warning) => warning !== 'running-on-bad-input'),
  };
}

/** The state with what to do about an open step, and what stands in the way of doing it. */
export function withChecks(step: Step, state: StepState, snapshot: Snapshot): StepState {
  const advised = { ...step, ...adviceFor(step, state) };
  const { wrongDay, businessDate } = stepDates(snapshot, advised, advised.action);
  const run = snapshot.runById(step.id);
  const causes: Record<HoldCause, boolean> = {
    stopped: step.reason === 'stopped' || state.verdict?.kind === 'stopped',
    'wrong-day': wrongDay !== null || state.verdict?.kind === 'wrong-day',
    policy: snapshot.decisions.policies.get(step.workflowCode)?.rerun === 'never-unasked',
    'started-run': run !== null && awaitsStartedRun(snapshot, run),
  };
  const holds = (Object.keys(causes) as HoldCause[]).filter((cause) => causes[cause]);
  const hazards = hazardsOf(snapshot, advised).map((hazard) => hazard.kind);
  return {
    ...state,
    businessDate,
    holds: holds.length > 0 ? holds : undefined,
    hazards: hazards.length > 0 ? hazards : undefined,
  };
}

const JUDGED_FIELDS = ['mark', 'verdict', 'advice', 'holds', 'hazards', 'businessDate'] as const;

/**
 * Compares a plan with a snapshot: the states that change, and what to log of it. `current` holds the
 * runs that are bad now. Work that turns out too early, partial or failed takes its tick away.
 * A step whose source is `unread` keeps its verdict, which another server may have made on newer data.
 */
export function reviewSteps(
  steps: readonly SavedStep[],
  states: StepStates,
  snapshot: Snapshot,
  current: ReadonlyMap<string, Step>,
  unread: (workflowCode: string) => boolean = () => false,
): { states: Map<string, StepState>; entries: LogEntry[] } {
  const verdicts = verifySteps(steps, states, snapshot, current);
  const changed = new Map<string, StepState>();
  const verified: string[] = [];
  const rejected: { id: string; verdict: Verdict }[] = [];

  for (const step of steps) {
    const before = states.get(step.id) ?? {};
    const verdict = unread(step.workflowCode) ? before.verdict : verdicts.get(step.id);
    let state: StepState = { ...before, verdict };
    if (isVerified(state) && !isVerified(before)) verified.push(step.id);
    // A skip accepts the run as it was, not a later attempt that goes wrong.
    const accepted = before.mark?.kind === 'skip' && !snapshot.findings.has(step.id);
    if (isRejection(verdict) && isNews(verdict, before.verdict) && !accepted) {
      rejected.push({ id: step.id, verdict });
      if (before.mark?.kind !== 'hold') state.mark = undefined;
      // A release overruled the earlier stop, not this one.
      if (verdict.kind === 'stopped' && state.release) {
        const causes = state.release.causes.filter((cause) => cause !== 'stopped');
        state.release = causes.length > 0 ? { ...state.release, causes } : undefined;
      }
    }
    // Of a deleted workflow, what the plan saw is all that is known.
    if (!isDone(state) && snapshot.catalog.workflows.has(step.workflowCode)) {
      const advice = adviceOn(step, state, current.get(step.id), snapshot);
      state.advice = same(advice, adviceFor(step, {})) ? undefined : advice;
      state = withChecks(step, state, snapshot);
    }
    if (JUDGED_FIELDS.some((field) => !same(state[field], before[field])))
      changed.set(step.id, state);
  }

  const entry = { at: snapshot.now, by: null };
  const entries = [...groupBy(rejected, ({ verdict }) => JSON.stringify(verdict)).values()].map(
    (group): LogEntry => ({
      ...entry,
      kind: 'reject',
      stepIds: group.map(({ id }) => id),
      verdict: group[0]!.verdict,
    }),
  );
  if (verified.length > 0) entries.push({ ...entry, kind: 'verify', stepIds: verified });
  return { states: changed, entries };
}
