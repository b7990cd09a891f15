import { awaitsStartedRun } from '../day/restarts';
import type { Snapshot } from '../day/types';
import { extended, groupBy } from '../model/collections';
import type { Work } from '../model/work';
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
import { verifier } from './verify';

/** Equal once stored, where a field that is undefined is no field. */
function same(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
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
  return extended(state, {
    businessDate,
    holds: holds.length > 0 ? holds : undefined,
    hazards: hazards.length > 0 ? hazards : undefined,
  });
}

const JUDGED_FIELDS = ['mark', 'verdict', 'advice', 'holds', 'hazards', 'businessDate'] as const;

interface Outcome {
  /** The state that it was made of; undefined for a step that has none. */
  given: StepState | undefined;
  /** Before a source that is unread overrules it. */
  verdict: Verdict | undefined;
  /** Null when the state stands. */
  changed: StepState | null;
  news: 'verified' | 'rejected' | null;
}

export interface ReviewChange {
  states: Map<string, StepState>;
  entries: LogEntry[];
}

/**
 * Compares a plan with a snapshot. `current` holds the runs that are bad now. Work that turns out too
 * early, partial or failed takes its tick away. A step whose source is `unread` keeps its verdict, which
 * another server may have made on newer data.
 */
export class Comparison {
  private readonly verdictOn: ReturnType<typeof verifier>;
  private readonly outcomes = new Map<string, Outcome>();

  constructor(
    private readonly steps: readonly SavedStep[],
    private readonly snapshot: Snapshot,
    private readonly current: ReadonlyMap<string, Step>,
    private readonly unread: (workflowCode: string) => boolean = () => false,
  ) {
    this.verdictOn = verifier(steps, snapshot, current);
  }

  /**
   * The states that change, and what to log of it. Asked again, it looks only at the steps that a new
   * state bears on, so people can tick while the first pass is paused. Passes must not overlap.
   */
  *changeOf(states: StepStates): Work<ReviewChange> {
    const moved = new Set<string>();
    for (const step of this.steps) {
      const [given, known] = [states.get(step.id), this.outcomes.get(step.id)];
      const isNew = !known || known.given !== given;
      if (!isNew && !step.after.some((id) => moved.has(id))) continue;
      const outcome = this.examine(step, given);
      this.outcomes.set(step.id, outcome);
      if (isNew || !same(outcome.verdict, known.verdict)) moved.add(step.id);
      yield;
    }
    return this.summary();
  }

  private examine(step: SavedStep, given: StepState | undefined): Outcome {
    const { snapshot } = this;
    const before = given ?? {};
    const own = this.verdictOn(step, before);
    const verdict = this.unread(step.workflowCode) ? before.verdict : own;
    let state: StepState = extended(before, { verdict });
    let news: Outcome['news'] = isVerified(state) && !isVerified(before) ? 'verified' : null;
    // A skip accepts the run as it was, not a later attempt that goes wrong.
    const accepted = before.mark?.kind === 'skip' && !snapshot.findings.has(step.id);
    if (isRejection(verdict) && isNews(verdict, before.verdict) && !accepted) {
      news = 'rejected';
      if (before.mark?.kind !== 'hold') state.mark = undefined;
      // A release overruled the earlier stop, not this one.
      if (verdict.kind === 'stopped' && state.release) {
        const causes = state.release.causes.filter((cause) => cause !== 'stopped');
        state.release = causes.length > 0 ? { ...state.release, causes } : undefined;
      }
    }
    // Of a deleted workflow, what the plan saw is all that is known.
    if (!isDone(state) && snapshot.catalog.workflows.has(step.workflowCode)) {
      const advice = adviceOn(step, state, this.current.get(step.id), snapshot);
      state.advice = same(advice, adviceFor(step, {})) ? undefined : advice;
      state = withChecks(step, state, snapshot);
    }
    const differs = JUDGED_FIELDS.some((field) => !same(state[field], before[field]));
    return { given, verdict: own, changed: differs ? state : null, news };
  }

  private summary(): ReviewChange {
    const all = [...this.outcomes];
    const entry = { at: this.snapshot.now, by: null };
    const rejected = all.filter(([, { news }]) => news === 'rejected');
    const entries = [...groupBy(rejected, ([, it]) => JSON.stringify(it.verdict)).values()].map(
      (group): LogEntry => ({
        ...entry,
        kind: 'reject',
        stepIds: group.map(([id]) => id),
        verdict: group[0]![1].verdict,
      }),
    );
    const verified = all.flatMap(([id, { news }]) => (news === 'verified' ? id : []));
    if (verified.length > 0) entries.push({ ...entry, kind: 'verify', stepIds: verified });
    const changed = all.flatMap(([id, { changed }]) => (changed ? [[id, changed] as const] : []));
    return { states: new Map(changed), entries };
  }
}
