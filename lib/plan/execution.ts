import { isInFlight } from '../model/dispatch';
import type { Instant } from '../model/time';
import { adviceFor, isContradicted, isDone, isRejection, standingHolds, unmet } from './progress';
import type {
  Advice,
  Caution,
  Confirmation,
  Hindrance,
  Stamp,
  StepState,
  StepStates,
} from './room-types';
import type { Step } from './types';

export const DEFAULT_CAP = 4;

/** The holds that a confirmation can lift. The others bar it, or end by themselves. */
function liftableHolds({ holds, release }: StepState): ('stopped' | 'policy')[] {
  return standingHolds({ holds, release }).filter((it) => it === 'stopped' || it === 'policy');
}

export function cautionsOf(step: Advice, state: StepState): Caution[] {
  const outranked = adviceFor(step, state).warnings.filter((warning) => warning === 'outranked');
  return [...liftableHolds(state), ...(state.hazards ?? []), ...outranked];
}

function failedAt({ verdict }: StepState): Instant | undefined {
  return verdict?.kind === 'failed' || verdict?.kind === 'stopped' ? verdict.at : undefined;
}

export function confirmationOf(step: Advice, state: StepState, stamp: Stamp): Confirmation {
  return {
    ...stamp,
    action: adviceFor(step, state).action,
    businessDate: state.businessDate,
    cautions: cautionsOf(step, state),
    failedAt: failedAt(state),
  };
}

/** Starting it now would do what was confirmed. To confirm `wait` is to allow one repair after it. */
export function isAsConfirmed(step: Advice, state: StepState): boolean {
  const { confirmed } = state;
  if (!confirmed) return false;
  const { action } = adviceFor(step, state);
  if (action === 'wait') return true;
  if (cautionsOf(step, state).some((caution) => !confirmed.cautions.includes(caution)))
    return false;
  if (confirmed.action === 'wait')
    return action !== 'backfill' && !state.backfill && state.verdict?.kind !== 'stopped';
  return (
    action === confirmed.action &&
    state.businessDate === confirmed.businessDate &&
    (failedAt(state) ?? confirmed.failedAt) === confirmed.failedAt
  );
}

export function isInDoubt({ launch, hindrance }: StepState): boolean {
  return launch?.state === 'doubtful' || hindrance === 'doubtful';
}

/** Only its own row can release it: someone held it, or it would run for the wrong day. */
export function isBarred(state: StepState): boolean {
  return state.mark?.kind === 'hold' || standingHolds(state).includes('wrong-day');
}

/** It is open, and the executor has no leave to start it. */
export function needsConfirmation(step: Advice, state: StepState): boolean {
  return !isDone(state) && !isInFlight(state.launch?.state) && !isAsConfirmed(step, state);
}

export function isConfirmable(step: Advice, state: StepState): boolean {
  return needsConfirmation(step, state) && !isBarred(state) && !isInDoubt(state);
}

/** Why a plan that is being run cannot get past a step without a person. */
export type Attention =
  | 'doubtful'
  | 'not-started'
  | 'failed'
  | 'changed'
  | 'held'
  | 'unconfirmed'
  | 'offline'
  | 'gone'
  | 'mismatch'
  | 'unreadable'
  | 'stuck'
  | 'tick';

/** The others pass by themselves. */
const LASTING: Partial<Record<Hindrance, Attention>> = {
  offline: 'offline',
  gone: 'gone',
  changed: 'mismatch',
  unreadable: 'unreadable',
};

function attentionOf(step: Advice, state: StepState, awaited: boolean): Attention | null {
  const { launch, confirmed, hindrance, verdict } = state;
  if (hindrance === 'stuck') return 'stuck';
  if (isInFlight(launch?.state) || verdict?.kind === 'running') return null;
  if (isDone(state)) return awaited && isContradicted(state) ? 'tick' : null;
  if (isInDoubt(state)) return 'doubtful';
  if (isBarred(state)) return awaited || confirmed ? 'held' : null;
  if (confirmed && !isAsConfirmed(step, state)) return 'changed';
  if (confirmed) return (hindrance && LASTING[hindrance]) ?? null;
  if (launch?.state === 'refused' || launch?.state === 'dropped') return 'not-started';
  if (launch?.state === 'ended' && isRejection(verdict)) return 'failed';
  return awaited && adviceFor(step, state).action !== 'wait' ? 'unconfirmed' : null;
}

/** Done in a way that the executor may build on: not by a tick that the scheduler contradicts. */
export function isSettled(state: StepState): boolean {
  return isDone(state) && !isContradicted(state) && !isInFlight(state.launch?.state);
}

/** By step id, in checklist order. */
export function attentionsOf(
  steps: readonly (Advice & Pick<Step, 'id' | 'after' | 'anyOf'>)[],
  states: StepStates,
): Map<string, Attention> {
  const stateOf = (id: string): StepState => states.get(id) ?? {};
  const awaited = new Set<string>();
  for (const step of steps.toReversed()) {
    const state = stateOf(step.id);
    if (isDone(state) || !(state.confirmed || awaited.has(step.id))) continue;
    for (const id of unmet(step, (before) => isSettled(stateOf(before)))) awaited.add(id);
  }
  return new Map(
    steps.flatMap((step) => {
      const attention = attentionOf(step, stateOf(step.id), awaited.has(step.id));
      return attention ? [[step.id, attention]] : [];
    }),
  );
}
