import { z } from 'zod';
import { logTail } from '@/lib/plan/plan-data';
import { apiHandler } from '@/lib/server/api';
import { planParams, requirePlan } from '@/lib/server/plans/api';

const query = z.object({
  step: z.string().optional(),
  limit: z.coerce.number().int().min(1).default(100),
});

/** Newest first: what was done to one step, or to any. */
export const GET = apiHandler({ params: planParams, query }, async ({ params, query, viewer }) => {
  const { step, limit } = query;
  const { log } = (await requirePlan(viewer, params.id)).shown.ledger;
  const entries = step
    ? log
        .filter(({ stepIds }) => stepIds.includes(step))
        .map((entry) => ({ ...entry, stepIds: [step] }))
    : log;
  return { entries: logTail(entries, limit) };
});
