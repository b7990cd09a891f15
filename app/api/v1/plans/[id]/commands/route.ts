import { randomUUID } from 'node:crypto';
import { nameSchema } from '@/lib/model/person';
import { requestSchema } from '@/lib/plan/commands';
import { mayCommand } from '@/lib/server/access/plan-rights';
import { ApiError, apiHandler } from '@/lib/server/api';
import { planParams, refusalError, requirePlan } from '@/lib/server/plans/api';
import { handleRequest } from '@/lib/server/plans/requests';

const body = requestSchema.partial({ id: true }).extend({
  by: nameSchema.optional().describe('Your name, where nobody signs in'),
});

export const POST = apiHandler({ params: planParams, body }, async ({ params, body, viewer }) => {
  const { by, id = randomUUID(), ...request } = body;
  const { room } = await requirePlan(viewer, params.id);
  const name = viewer.signedIn ? viewer.name : (by ?? viewer.name);
  if (name === null) throw new ApiError(422, 'no-name', 'Give your name as "by".');
  if (!(await mayCommand(viewer, room, request.command))) throw refusalError('forbidden');
  const result = await handleRequest(room, { ...request, id }, name);
  if ('refused' in result) throw refusalError(result.refused);
  return { ...result, revision: room.ledger.plan.revision };
});
