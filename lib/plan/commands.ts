import { z } from 'zod';
import { typedText } from '../model/person';
import { MAX_LANES } from './forecast';
import { MAX_STEPS } from './limits';
import { adviceFor, isDone, isVerified, standingHolds } from './progress';
import type { Advice, Stamp, StepState, StepStates } from './room-types';

export const MAX_TEXT_LENGTH = 1000;

const id = z.string().min(1).max(100);
export const stepIds = z.array(id).min(1).max(MAX_STEPS);

const laneCount = z.int().min(1).max(MAX_LANES);

const stepCommandSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.enum(['claim', 'unclaim', 'tick', 'release', 'undo', 'use-backfill', 'use-rerun']),
    stepIds,
  }),
  z.object({ kind: z.enum(['skip', 'hold', 'note']), stepIds, text: typedText(MAX_TEXT_LENGTH) }),
]);

const runCommandSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('run'),
    stepIds,
    /** Those of the steps whose cautions the person has read and overruled. */
    despite: z.array(id).max(MAX_STEPS).optional(),
    lanes: laneCount.optional(),
    cap: laneCount.optional(),
  }),
  z.object({ kind: z.enum(['cancel', 'send-again']), stepIds }),
  z.object({ kind: z.enum(['pause', 'resume']) }),
]);

export const requestSchema = z.object({
  /** The same when a request is sent again. */
  id,
  /** The revision on screen when the person acted. */
  seen: z.int().min(0),
  command: z.discriminatedUnion('kind', [
    stepCommandSchema,
    runCommandSchema,
    z.object({ kind: z.literal('add'), offerIds: z.array(id).max(MAX_STEPS) }),
    z.object({ kind: z.literal('lanes'), lanes: laneCount }),
    z.object({ kind: z.literal('close') }),
    z.object({ kind: z.literal('reopen') }),
  ]),
});

export type PlanRequest = z.infer<typeof requestSchema>;
export type Command = PlanRequest['command'];
export type StepCommand = z.infer<typeof stepCommandSchema>;
export type RunCommand = z.infer<typeof runCommandSchema>;
export type StepVerb = StepCommand['kind'];

export function isStepCommand(command: Command): command is StepCommand {
  return 'stepIds' in command && !['run', 'cancel', 'send-again'].includes(command.kind);
}

/** Whether a verb would change the step. */
export function applies(verb: StepVerb, step: Advice, state: StepState, by: string): boolean {
  const mark = state.mark?.kind;
  switch (verb) {
    case 'claim':
      return !isDone(state) && state.claim?.by !== by;
    case 'unclaim':
      return state.claim !== undefined;
    case 'tick':
    case 'skip':
    case 'hold':
      return mark !== verb && !isVerified(state);
    case 'release':
      return !isDone(state) && (mark === 'hold' || standingHolds(state).length > 0);
    case 'undo':
      return mark !== undefined || state.release !== undefined;
    case 'note':
      return true;
    case 'use-backfill': {
      const { action, warnings } = adviceFor(step, state);
      return (
        !isDone(state) &&
        warnings.includes('edited-since') &&
        !warnings.includes('no-schedule-time') &&
        action !== 'wait' &&
        action !== 'backfill'
      );
    }
    case 'use-rerun':
      return !isDone(state) && state.backfill !== undefined;
  }
}

/** What the verb would overwrite. */
function overwritten(verb: StepVerb, state: StepState): Stamp | undefined {
  if (verb === 'note' || verb === 'use-backfill') return undefined;
  if (verb === 'use-rerun') return state.backfill;
  return verb === 'claim' || verb === 'unclaim' ? state.claim : state.mark;
}

function changed(command: StepCommand, state: StepState, stamp: Stamp, id: string): StepState {
  switch (command.kind) {
    case 'claim':
      return { ...state, claim: stamp };
    case 'unclaim':
      return { ...state, claim: undefined };
    case 'tick':
      return { ...state, mark: { ...stamp, kind: 'tick' } };
    case 'skip':
    case 'hold':
      return { ...state, mark: { ...stamp, kind: command.kind, text: command.text } };
    case 'release':
      return { ...state, mark: undefined, release: { ...stamp, causes: state.holds ?? [] } };
    case 'undo':
      return state.mark ? { ...state, mark: undefined } : { ...state, release: undefined };
    case 'note':
      return { ...state, notes: [...(state.notes ?? []), { ...stamp, id, text: command.text }] };
    case 'use-backfill':
      return { ...state, backfill: stamp };
    case 'use-rerun':
      return { ...state, backfill: undefined };
  }
}

/** A step left alone because someone else had changed it since the sender last looked. */
export interface Conflict {
  stepId: string;
  by: string;
}

/** The states that a command changes. The server stores them; a browser shows them at once. */
export function applyCommand(
  request: PlanRequest & { command: StepCommand },
  stamp: Stamp,
  steps: ReadonlyMap<string, Advice>,
  states: StepStates,
): { states: Map<string, StepState>; conflicts: Conflict[] } {
  const { command, id, seen } = request;
  const result = { states: new Map<string, StepState>(), conflicts: [] as Conflict[] };
  for (const stepId of new Set(command.stepIds)) {
    const step = steps.get(stepId);
    const state = states.get(stepId) ?? {};
    if (!step || !applies(command.kind, step, state, stamp.by)) continue;
    if (state.notes?.some((note) => note.id === id)) continue;
    const other = overwritten(command.kind, state);
    if (other && other.revision > seen && other.by !== stamp.by) {
      result.conflicts.push({ stepId, by: other.by });
    } else {
      result.states.set(stepId, changed(command, state, stamp, id));
    }
  }
  return result;
}
