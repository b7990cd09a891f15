import { Dispatcher, scopeOf } from '../../executor/dispatch';
import type { RunCommand } from '../../plan/commands';
import {
  cautionsOf,
  confirmationOf,
  DEFAULT_CAP,
  isConfirmable,
  isInDoubt,
} from '../../plan/execution';
import { withoutConfirmations } from '../../plan/execution-changes';
import type { PlanChange, StepState } from '../../plan/room-types';
import type { Ledger } from './ledger';
import type { Author, Refusal } from './requests';
import type { Room } from './room';
import { isExecutable } from './rows';

/** Stores a change, unless the plan is closed or `decide` refuses. */
async function change(
  ledger: Ledger,
  decide: (revision: number) => PlanChange | Refusal | null,
): Promise<Refusal | null> {
  let refusal: Refusal | null = null;
  await ledger.change((revision) => {
    const decision = ledger.plan.details.closed ? 'closed' : decide(revision);
    refusal = typeof decision === 'string' ? decision : null;
    return typeof decision === 'string' ? null : decision;
  });
  return refusal;
}

/** What a person confirms is what they saw, which was the plan at that revision. */
function changedSince(ledger: Ledger, seen: number, stepIds: string[]): boolean {
  const { plan, stateRevisions } = ledger;
  return seen > plan.revision || stepIds.some((id) => (stateRevisions.get(id) ?? Infinity) > seen);
}

async function run(
  room: Room,
  command: RunCommand & { kind: 'run' },
  seen: number,
  author: Author,
): Promise<Refusal | null> {
  const { ledger, around } = room;
  const steps = [...new Set(command.stepIds)].map((id) => ledger.byId.get(id)!);
  await room.review();
  if (!room.watch().outlook) return 'not-ready';
  if (!steps.every((step) => isExecutable(around.monitor, step))) return 'execution-off';
  const despite = new Set(command.despite);

  return change(ledger, (revision) => {
    const stamp = { ...author, revision };
    const states = new Map<string, StepState>();
    for (const step of steps) {
      const state = ledger.states.get(step.id) ?? {};
      if (!isConfirmable(step, state)) continue;
      if (changedSince(ledger, seen, [step.id])) return 'changed';
      if (cautionsOf(step, state).length > 0 && !despite.has(step.id)) return 'unread-cautions';
      states.set(step.id, { ...state, confirmed: confirmationOf(step, state, stamp) });
    }
    if (states.size === 0) return null;
    const { details } = ledger.plan;
    const { lanes = details.lanes, cap = details.execution?.cap ?? DEFAULT_CAP } = command;
    const paused = details.execution?.paused ?? null;
    const execution = { scope: scopeOf(around.monitor), active: true, paused, cap };
    return {
      states,
      details: { ...details, lanes, execution },
      entries: [{ ...author, kind: 'run', stepIds: [...states.keys()], limits: { lanes, cap } }],
    };
  });
}

async function sendAgain(
  { ledger, around }: Room,
  given: string[],
  seen: number,
  author: Author,
): Promise<Refusal | null> {
  const inDoubt = [...new Set(given)].filter((id) => isInDoubt(ledger.states.get(id) ?? {}));
  if (!inDoubt.every((id) => isExecutable(around.monitor, ledger.byId.get(id)!)))
    return 'execution-off';
  // A repeated request must not let go of a later order, which nobody has looked for.
  if (changedSince(ledger, seen, inDoubt)) return 'changed';

  const dispatcher = new Dispatcher(around);
  const stepIds: string[] = [];
  let refusal: Refusal | null = null;
  for (const id of inDoubt) {
    const doubtful = (await dispatcher.attemptsAt(id)).find(({ state }) => state === 'doubtful');
    const after = doubtful && (await dispatcher.dismiss(doubtful).catch(() => null));
    if (after?.state === 'dismissed') stepIds.push(id);
    else refusal = after === null ? 'not-ready' : 'changed';
  }
  if (stepIds.length === 0) return refusal;
  await ledger.change(() => ({
    states: new Map(stepIds.map((id) => [id, { ...ledger.states.get(id), hindrance: undefined }])),
    entries: [{ ...author, kind: 'send-again', stepIds }],
  }));
  return refusal;
}

/** Records what a person wants started or stopped. The executor, on any replica, acts on it. */
export function handleRunRequest(
  room: Room,
  command: RunCommand,
  seen: number,
  author: Author,
): Promise<Refusal | null> {
  const { ledger } = room;
  switch (command.kind) {
    case 'run':
      return run(room, command, seen, author);
    case 'send-again':
      return sendAgain(room, command.stepIds, seen, author);
    case 'cancel':
      return change(ledger, () => {
        const stopped = withoutConfirmations(ledger, command.stepIds);
        const stepIds = [...stopped.states.keys()];
        if (stepIds.length === 0) return null;
        return { ...stopped, entries: [{ ...author, kind: 'cancel', stepIds }] };
      });
    case 'pause':
    case 'resume':
      return change(ledger, () => {
        const { details } = ledger.plan;
        const { execution } = details;
        const pausing = command.kind === 'pause';
        if (!execution?.active || pausing === (execution.paused !== null)) return null;
        const unseenPause = ledger.log.some((it) => it.kind === 'pause' && it.revision > seen);
        if (!pausing && unseenPause) return 'changed';
        return {
          details: { ...details, execution: { ...execution, paused: pausing ? author : null } },
          entries: [{ ...author, kind: command.kind, stepIds: [] }],
        };
      });
  }
}
