import { reachable } from '../graph/cycles';
import type { Instant } from '../model/time';
import { isAsConfirmed, isSettled } from './execution';
import { forecast } from './forecast';
import { adviceFor, canStart, isDone, progressForForecast, unmet } from './progress';
import type { Advice, StepStates } from './room-types';
import type { Step } from './types';

export type Candidate = Advice & Pick<Step, 'id' | 'workflowCode' | 'after' | 'anyOf' | 'seconds'>;

/** A run that has been sent for and has not ended, whichever plan or rule sent for it. */
export interface Flight {
  runId: string;
  workflowCode: string;
  /** It takes one of this plan's lanes. */
  own: boolean;
}

export interface Situation<S extends Candidate = Candidate> {
  /** In checklist order. */
  steps: readonly S[];
  byId: ReadonlyMap<string, S>;
  states: StepStates;
  flights: readonly Flight[];
  /** Its source has just been read. */
  isFresh(workflowCode: string): boolean;
  /** It cannot be tried just now, for a reason that the plan does not record. */
  mustWait(step: S): boolean;
}

export interface Limits {
  lanes: number;
  cap: number;
  dataSourcesOf(workflowCode: string): readonly string[];
  /** By step id. */
  deadlines: Readonly<Record<string, Instant>>;
  now: Instant;
}

/** Only the lanes and the caps could still keep it waiting. */
export function mayStart<S extends Candidate>(step: S, situation: Situation<S>): boolean {
  const { byId, states, flights, isFresh, mustWait } = situation;
  const state = states.get(step.id) ?? {};
  const flying = (id: string): boolean => flights.some(({ runId }) => runId === id);
  const sound = (id: string): boolean =>
    isSettled(states.get(id) ?? {}) && !flying(id) && isFresh(byId.get(id)!.workflowCode);
  return (
    isAsConfirmed(step, state) &&
    canStart(step, state) &&
    unmet(step, sound).length === 0 &&
    !flying(step.id) &&
    isFresh(step.workflowCode) &&
    !mustWait(step)
  );
}

/**
 * Whether it needs an open step that the plan does not list before it, as when an edge was added
 * since. `current` holds the steps as drafted now. One that waits for it in turn is not waited for.
 */
export function awaitsUnlisted(
  step: Candidate,
  { byId, states }: Pick<Situation, 'byId' | 'states'>,
  current: ReadonlyMap<string, Pick<Step, 'after' | 'anyOf'>>,
): boolean {
  const isOpen = (id: string): boolean => byId.has(id) && !isSettled(states.get(id) ?? {});
  const openBefore = (id: string): string[] =>
    [...byId.get(id)!.after, ...(current.get(id)?.after ?? [])].filter(isOpen);
  const waitsInTurn = (from: string): boolean => reachable([from], openBefore).has(step.id);
  const needed = unmet(current.get(step.id) ?? step, (id) => !isOpen(id));
  return needed.some((id) => !step.after.includes(id) && !waitsInTurn(id));
}

/** By the plan's own record, a confirmed step could start, or something is going on. */
export function isAstir(steps: readonly Candidate[], states: StepStates): boolean {
  const settled = (id: string): boolean => isSettled(states.get(id) ?? {});
  return steps.some((step) => {
    const state = states.get(step.id) ?? {};
    if (state.verdict?.kind === 'running' || (state.confirmed && isDone(state))) return true;
    return isAsConfirmed(step, state) && canStart(step, state) && unmet(step, settled).length === 0;
  });
}

/** The steps to start now, in the forecast's order. One that a cap holds back lets the next pass. */
export function nextSteps<S extends Candidate>(situation: Situation<S>, limits: Limits): S[] {
  const { steps, states, flights } = situation;
  const { lanes, cap, dataSourcesOf, deadlines, now } = limits;
  const free = lanes - flights.filter(({ own }) => own).length;
  const ready = free > 0 ? steps.filter((step) => mayStart(step, situation)) : [];
  if (ready.length === 0) return [];

  const ranked = forecast({
    steps: steps.map(({ id, after, anyOf, seconds }) => ({
      ...{ id, after, anyOf, seconds, deadline: deadlines[id] },
      ...progressForForecast(states.get(id) ?? {}),
    })),
    lanes,
    now,
  }).steps;
  ready.sort((a, b) => ranked.get(a.id)!.rank - ranked.get(b.id)!.rank);

  const load = new Map<string, number>();
  const busy = new Set<string>();
  function occupy({ workflowCode }: { workflowCode: string }): void {
    busy.add(workflowCode);
    for (const name of dataSourcesOf(workflowCode)) load.set(name, (load.get(name) ?? 0) + 1);
  }
  flights.forEach(occupy);

  const chosen: S[] = [];
  for (const step of ready) {
    if (chosen.length === free) break;
    const serial = adviceFor(step, states.get(step.id)!).warnings.includes('serial-stop');
    if (serial && busy.has(step.workflowCode)) continue;
    if (dataSourcesOf(step.workflowCode).some((name) => (load.get(name) ?? 0) >= cap)) continue;
    chosen.push(step);
    occupy(step);
  }
  return chosen;
}
