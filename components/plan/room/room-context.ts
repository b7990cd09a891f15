import { createContext, use, useMemo, useState } from 'react';
import { isHidden } from '@/lib/model/hidden';
import { applies, applyCommand, isStepCommand, type StepVerb } from '@/lib/plan/commands';
import { isConfirmable, isInDoubt } from '@/lib/plan/execution';
import type { PlanData } from '@/lib/plan/plan-data';
import { progressOf, type StepProgress } from '@/lib/plan/progress';
import type { StepRow, StepState, StepStates } from '@/lib/plan/room-types';
import type { RunChoice } from '@/lib/server/plans/run-preview';
import type { PlanWords } from '../plan-words';
import type { LivePlan } from './use-live-plan';
import type { Outbox } from './use-outbox';

export type Verb = StepVerb | 'run' | 'cancel' | 'send-again';
export type Question = { verb: 'skip' | 'hold' | 'note'; stepIds: string[] };

/** The plan as this person sees it, their unsaved changes included, and what they can do to it. */
export interface RoomView {
  planId: string;
  live: LivePlan;
  outbox: Outbox;
  words: PlanWords;
  demo: boolean;
  /** Rerunway may start work in the scheduler. */
  executable: boolean;
  rows: StepRow[];
  states: StepStates;
  progress: ReadonlyMap<string, StepProgress>;
  /** Steps with a change that could not be saved. */
  failedIds: ReadonlySet<string>;
  rowOf(id: string): StepRow | undefined;
  stateOf(id: string): StepState;
  /** Those of the steps that the verb would change. */
  targets(verb: Verb, ids: readonly string[]): string[];
  /** Asks for a reason or a confirmation first, where the verb needs one. */
  act(verb: Verb, ids: readonly string[]): void;
  question: Question | null;
  setQuestion(question: Question | null): void;
  /** What is being previewed. */
  runChoice: RunChoice | null;
  setRunChoice(choice: RunChoice | null): void;
  selection: ReadonlySet<string>;
  select(ids: readonly string[], selected: boolean): void;
  openId: string | null;
  open(id: string | null): void;
}

export const RoomContext = createContext<RoomView | null>(null);

export function useRoom(): RoomView {
  return use(RoomContext)!;
}

/** A change that waits for a name still shows; one that failed does not. */
function withUnsaved(
  data: PlanData,
  byId: Map<string, StepRow>,
  outbox: Pick<Outbox, 'unsaved' | 'name' | 'naming'>,
): StepStates {
  return outbox.unsaved.reduce((states, { request, at, failure }) => {
    const { command } = request;
    if (!isStepCommand(command) || (failure && !(failure === 'no-name' && outbox.naming)))
      return states;
    const stamp = { by: outbox.name ?? '…', at, revision: data.revision };
    return new Map([
      ...states,
      ...applyCommand({ ...request, command }, stamp, byId, states).states,
    ]);
  }, data.states);
}

export function useRoomView(
  given: Pick<RoomView, 'planId' | 'live' | 'outbox' | 'words' | 'demo'>,
): RoomView {
  const { live, outbox } = given;
  const executable = live.watch.outlook?.executable ?? false;
  const { data } = live;
  const { rows } = data.content;
  const { unsaved, name, naming } = outbox;
  const [question, setQuestion] = useState<Question | null>(null);
  const [runChoice, setRunChoice] = useState<RunChoice | null>(null);
  const [selection, setSelection] = useState<ReadonlySet<string>>(new Set());
  const [openId, open] = useState<string | null>(null);

  const byId = useMemo(() => new Map(rows.map((row) => [row.id, row])), [rows]);
  const states = useMemo(
    () => withUnsaved(data, byId, { unsaved, name, naming }),
    [data, byId, unsaved, name, naming],
  );
  const progress = useMemo(() => progressOf(rows, states), [rows, states]);
  const stateOf = (id: string): StepState => states.get(id) ?? {};
  const failedIds = unsaved.flatMap(({ request: { command }, failure }) =>
    failure && !naming && 'stepIds' in command ? command.stepIds : [],
  );

  function targets(verb: Verb, ids: readonly string[]): string[] {
    if (data.details.closed) return [];
    return ids.filter((id) => {
      const [row, state] = [byId.get(id)!, stateOf(id)];
      if (row.readOnly) return false;
      if (verb === 'run') return executable && isConfirmable(row, state);
      if (verb === 'send-again') return executable && isInDoubt(state);
      if (verb === 'cancel') return state.confirmed !== undefined;
      // Ticking many at once must not sweep away a hold or a skip.
      const decided = ['held', 'skipped'].includes(progress.get(id)!.phase);
      if (verb === 'tick' && ids.length > 1 && decided) return false;
      return applies(verb, row, state, name ?? '');
    });
  }

  return {
    ...given,
    ...{ rows, states, progress, stateOf, targets, question, setQuestion, selection, openId },
    open: (id) => open(id !== null && isHidden(id) ? null : id),
    ...{ executable, runChoice, setRunChoice, failedIds: new Set(failedIds) },
    rowOf: (id) => byId.get(id),
    act(verb, ids) {
      const stepIds = targets(verb, ids);
      if (stepIds.length === 0) return;
      if (verb === 'skip' || verb === 'hold' || verb === 'note') setQuestion({ verb, stepIds });
      else if (verb === 'run') setRunChoice(stepIds);
      else outbox.send({ kind: verb, stepIds });
    },
    select(ids, selected) {
      const next = new Set(selection);
      for (const id of ids) next[selected ? 'add' : 'delete'](id);
      setSelection(next);
    },
  };
}
