import { randomUUID } from 'node:crypto';
import type { Command } from '../../plan/commands';
import { ALL_RIGHTS } from '../../server/access/rights';
import { handleRequest, type RequestResult } from '../../server/plans/requests';
import type { Room } from '../../server/plans/room';
import { runPreviewOf, type RunChoice } from '../../server/plans/run-preview';

export function ask(
  room: Room,
  command: Command,
  seen = room.ledger.plan.revision,
): Promise<RequestResult> {
  return handleRequest(room, { id: randomUUID(), seen, command }, 'on-call');
}

/** Previews a run and confirms all of it, the steps with cautions included. */
export async function confirmRun(
  room: Room,
  { steps = 'all', ...limits }: { steps?: RunChoice; lanes?: number; cap?: number } = {},
): Promise<RequestResult> {
  const preview = await runPreviewOf(room, steps, ALL_RIGHTS);
  if (!preview) return { refused: 'not-ready' };
  const despite = preview.cautioned.map(({ id }) => id);
  const stepIds = [...preview.steps.map(({ id }) => id), ...despite];
  return ask(room, { kind: 'run', stepIds, despite, ...limits }, preview.revision);
}
