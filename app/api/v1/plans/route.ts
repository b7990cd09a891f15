import { scopeQuerySchema } from '@/lib/plan/scope';
import { apiHandler, requireReady } from '@/lib/server/api';
import { scopeError } from '@/lib/server/plans/api';
import { makePlanFor } from '@/lib/server/plans/make-plan';

/** Saves the plan for a scope, or gives the id of the open one that covers it. */
export const POST = apiHandler({ body: scopeQuerySchema.strict() }, async ({ body, viewer }) => {
  await requireReady();
  const made = await makePlanFor(viewer, body);
  if ('problem' in made) throw scopeError(made.problem);
  return made;
});
