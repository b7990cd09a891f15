import {
  applyCommand,
  isStepCommand,
  type Command,
  type Conflict,
  type PlanRequest,
  type StepCommand,
} from '../../plan/commands';
import { withoutConfirmations } from '../../plan/execution-changes';
import { mergedCaveats, redraft, withAdditions } from '../../plan/redraft';
import type { LogEntry, PlanChange } from '../../plan/room-types';
import type { Room } from './room';
import { handleRunRequest } from './run-requests';

export type Refusal =
  'closed' | 'not-ready' | 'unknown-step' | 'execution-off' | 'changed' | 'unread-cautions';
export type RequestResult = { refused: Refusal } | { conflicts: Conflict[] };

type Of<Kind extends Command['kind']> = Command & { kind: Kind };
export type Author = Pick<LogEntry, 'at'> & { by: string };

const DONE = { conflicts: [] };

async function changeSteps(
  room: Room,
  request: PlanRequest & { command: StepCommand },
  author: Author,
): Promise<RequestResult> {
  const { ledger } = room;
  const { command } = request;
  const { skipsRevision } = ledger;
  let result: RequestResult = DONE;
  await ledger.change((revision) => {
    if (ledger.plan.details.closed) {
      result = { refused: 'closed' };
      return null;
    }
    const stamp = { ...author, revision };
    const { states, conflicts } = applyCommand(request, stamp, ledger.byId, ledger.states);
    result = { conflicts };
    if (states.size === 0) return null;
    const stepIds = [...states.keys()];
    const text = 'text' in command ? command.text : undefined;
    return { states, entries: [{ ...author, kind: command.kind, stepIds, text }] };
  });
  // Another action has other holds and hazards, even on the same snapshot.
  const newAction = command.kind === 'use-backfill' || command.kind === 'use-rerun';
  if (ledger.skipsRevision !== skipsRevision || newAction) await room.review(newAction);
  return result;
}

async function addSteps(
  room: Room,
  { offerIds }: Of<'add'>,
  author: Author,
): Promise<RequestResult> {
  const { ledger } = room;
  const snapshot = room.around.monitor.status().ready ? await room.snapshot() : null;
  if (!snapshot) return { refused: 'not-ready' };
  await ledger.change(() => {
    const { details } = ledger.plan;
    const include = [...new Set([...(details.scope.include ?? []), ...offerIds])];
    const scope = include.length > 0 ? { ...details.scope, include } : details.scope;
    const drafted = redraft(snapshot, scope, ledger.steps);
    if (drafted.additions.length === 0) return null;
    return {
      details: { ...details, scope, caveats: mergedCaveats(details.caveats, drafted.caveats) },
      steps: withAdditions(ledger.steps, drafted, author.at),
      entries: [{ ...author, kind: 'add', stepIds: drafted.additions.map((step) => step.id) }],
    };
  });
  await room.review();
  return DONE;
}

async function changeDetails(
  room: Room,
  command: Of<'lanes' | 'close' | 'reopen'>,
  author: Author,
): Promise<RequestResult> {
  await room.ledger.change((): PlanChange | null => {
    const { plan, states } = room.ledger;
    const { details } = plan;
    const entry = { ...author, kind: command.kind, stepIds: [] };
    if (command.kind === 'lanes') {
      const { lanes } = command;
      return { details: { ...details, lanes }, entries: [{ ...entry, text: String(lanes) }] };
    }
    if ((command.kind === 'close') === (details.closed !== null)) return null;
    if (command.kind === 'reopen')
      return { details: { ...details, closed: null }, entries: [entry] };
    const stopped = withoutConfirmations(room.ledger, [...states.keys()]);
    return { ...stopped, details: { ...stopped.details, closed: author }, entries: [entry] };
  });
  await room.review();
  return DONE;
}

/** Carries out what a person asked of a plan. */
export async function handleRequest(
  room: Room,
  request: PlanRequest,
  by: string,
): Promise<RequestResult> {
  const { command } = request;
  const author = { by, at: room.around.now() };
  const hasUnknownStep = (): boolean =>
    'stepIds' in command && command.stepIds.some((id) => !room.ledger.byId.has(id));
  // A change to steps reads the store in its own turn.
  if (!isStepCommand(command) || hasUnknownStep()) await room.ledger.catchUp();
  if (hasUnknownStep()) return { refused: 'unknown-step' };
  if (isStepCommand(command)) return changeSteps(room, { ...request, command }, author);
  if (command.kind === 'close' || command.kind === 'reopen')
    return changeDetails(room, command, author);
  if (room.ledger.plan.details.closed) return { refused: 'closed' };
  switch (command.kind) {
    case 'add':
      return addSteps(room, command, author);
    case 'lanes':
      return changeDetails(room, command, author);
    default: {
      const refused = await handleRunRequest(room, command, request.seen, author);
      return refused ? { refused } : DONE;
    }
  }
}
