import { apiHandler } from '@/lib/server/api';
import { planParams, refusalError, requirePlan } from '@/lib/server/plans/api';
import { runChoiceSchema, runPreviewOf } from '@/lib/server/plans/run-preview';

/** What confirming a run would start. It is a POST only because it may name thousands of steps. */
export const POST = apiHandler(
  { params: planParams, body: runChoiceSchema },
  async ({ params, body: { steps }, viewer }) => {
    const { room, shown } = await requirePlan(viewer, params.id);
    const preview = await runPreviewOf(room, steps, viewer);
    const { byId, plan } = shown.ledger;
    if (!preview) throw refusalError(plan.details.closed ? 'closed' : 'not-ready');
    if (Array.isArray(steps) && steps.some((id) => !byId.has(id)))
      throw refusalError('unknown-step');
    return preview;
  },
);
