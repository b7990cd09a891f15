import { isInFlight } from '../model/dispatch';
import type { Instant } from '../model/time';
import type {
  Advice,
  Caveats,
  PlanDetails,
  Verdict,
  HoldCause,
  PlanWatch,
  StepState,
  StepStates,
  Tally,
} from './room-types';
import type { Step } from './types';

export type Phase = Exclude<keyof Tally, 'total' | 'contradicted'>;

export interface StepProgress {
  phase: Phase;
  /** The steps before it that are not done. */
  blockers: string[];
  /** A held step somewhere above it. */
  heldAbove: string | null;
}

const REJECTIONS = [
  'failed',
  'stopped',
  'partial',
  'too-early',
  'other-date',
  'wrong-day',
] as const;
type Rejection = Verdict & { kind: (typeof REJECTIONS)[number] };

type Ordered = Pick<Step, 'id' | 'after' | 'anyOf'> & Advice;

export function isVerified({ verdict }: StepState): boolean {
  return verdict?.kind === 'verified' || verdict?.kind === 'superseded';
}

/** Work was done, and does not count. */
export function isRejection(verdict: Verdict | undefined): verdict is Rejection {
  return REJECTIONS.some((kind) => kind === verdict?.kind);
}

/** It has been sent for, and any failure that shows is from before that. */
export function isLaunched({ launch, verdict }: StepState): boolean {
  return isInFlight(launch?.state) && !(isRejection(verdict) && verdict.at > launch!.at);
}

export function isDone(state: StepState): boolean {
  return isVerified(state) || (state.mark !== undefined && state.mark.kind !== 'hold');
}

export function doneAt(state: StepState): Instant | null {
  if (!isDone(state)) return null;
  const { mark, verdict } = state;
  return mark && mark.kind !== 'hold' ? mark.at : verdict && 'at' in verdict ? verdict.at : null;
}

export function progressForForecast(state: StepState): {
  done: boolean;
  startedAt: Instant | null;
} {
  const { verdict } = state;
  return { done: isDone(state), startedAt: verdict?.kind === 'running' ? verdict.at : null };
}

export function isContradicted(state: StepState): boolean {
  return (
    state.mark?.kind === 'tick' && !isVerified(state) && state.verdict?.kind !== 'no-complaint'
  );
}

/** The causes for holding it that nobody has overruled, for good or for one confirmed start. */
export function standingHolds({ holds = [], release, confirmed }: StepState): HoldCause[] {
  const overruled: string[] = [...(release?.causes ?? []), ...(confirmed?.cautions ?? [])];
  return holds.filter((cause) => !overruled.includes(cause));
}

/** What to do now, given what has happened and been chosen since the plan was made. */
export function adviceFor(step: Advice, state: StepState): Advice {
  const { action, instanceId, warnings } = state.advice ?? step;
  return state.backfill && warnings.includes('edited-since') && action !== 'wait'
    ? { action: 'backfill', instanceId, warnings: warnings.filter((w) => w !== 'edited-since') }
    : { action, instanceId, warnings };
}

/** The steps before it that fail a test, leaving out OR groups in which one passes. */
export function unmet(step: Pick<Step, 'after' | 'anyOf'>, met: (id: string) => boolean): string[] {
  if (step.anyOf.length === 0) return step.after.filter((id) => !met(id));
  const excused = new Set(step.anyOf.filter((group) => group.some(met)).flat());
  const needed = new Set(step.anyOf.filter((group) => !group.some(met)).flat());
  return step.after.filter((id) => needed.has(id) || (!excused.has(id) && !met(id)));
}

function phaseOf(step: Advice, state: StepState, blocked: boolean): Phase {
  if (state.mark?.kind === 'skip') return 'skipped';
  if (isVerified(state)) return 'verified';
  if (state.mark?.kind === 'tick') return 'ticked';
  if (state.mark?.kind === 'hold') return 'held';
  if (isLaunched(state)) return 'running';
  const waits = adviceFor(step, state).action === 'wait';
  if (waits && blocked) return 'blocked';
  if (waits || state.verdict?.kind === 'running') return 'running';
  if (standingHolds(state).length > 0 || state.launch?.state === 'doubtful') return 'held';
  return blocked ? 'blocked' : 'ready';
}

/** Nothing but the order stands in the way of starting it, and the scheduler is not at it already. */
export function canStart(step: Advice, state: StepState): boolean {
  return phaseOf(step, state, false) === 'ready';
}

/** Where each step stands. The steps are in checklist order. */
export function progressOf(
  steps: readonly Ordered[],
  states: StepStates,
): Map<string, StepProgress> {
  const progress = new Map<string, StepProgress>();
  const done = (id: string): boolean => isDone(states.get(id) ?? {});
  for (const step of steps) {
    const blockers = done(step.id) ? [] : unmet(step, done);
    let heldAbove: string | null = null;
    for (const id of blockers) {
      const above = progress.get(id);
      heldAbove ??= above?.phase === 'held' ? id : (above?.heldAbove ?? null);
    }
    const phase = phaseOf(step, states.get(step.id) ?? {}, blockers.length > 0);
    progress.set(step.id, { phase, blockers, heldAbove });
  }
  return progress;
}

export function tallyOf(progress: ReadonlyMap<string, StepProgress>, states: StepStates): Tally {
  const tally: Tally = {
    total: progress.size,
    verified: 0,
    ticked: 0,
    skipped: 0,
    held: 0,
    running: 0,
    ready: 0,
    blocked: 0,
    contradicted: 0,
  };
  for (const [id, { phase }] of progress) {
    tally[phase] += 1;
    if (isContradicted(states.get(id) ?? {})) tally.contradicted += 1;
  }
  return tally;
}

/** The tally once states have changed. `touched` are those steps, and the ones straight after them. */
export function retallied(
  tally: Tally,
  touched: readonly Ordered[],
  before: StepStates,
  after: StepStates,
): Tally {
  const [old, fresh] = [before, after].map((states) =>
    tallyOf(progressOf(touched, states), states),
  );
  const sum = { ...tally };
  for (const key of Object.keys(sum) as (keyof Tally)[]) sum[key] += fresh![key] - old![key];
  return sum;
}

export function doneCount(tally: Tally): number {
  return tally.verified + tally.ticked + tally.skipped;
}

export type Outcome =
  'working' | 'contradicted' | 'additions' | 'unchecked' | 'all-clear' | 'closed';

/** "All clear" takes fresh data, a source that shows runs and scripts, and nothing bad or unknown. */
export function outcomeOf(
  tally: Tally,
  watch: PlanWatch,
  { closed, lacks }: Pick<PlanDetails & Caveats, 'closed' | 'lacks'>,
): Outcome {
  const hasHistory = !lacks.includes('instances');
  if (closed) return 'closed';
  if (doneCount(tally) < tally.total) return 'working';
  if (tally.contradicted > 0 && hasHistory) return 'contradicted';
  if (watch.outlook && watch.outlook.additions.count > 0) return 'additions';
  const seesAll = hasHistory && !lacks.includes('task-definitions');
  return watch.fresh && watch.outlook?.unknownSlots === 0 && seesAll ? 'all-clear' : 'unchecked';
}
