import { planJson } from '@/lib/plan/plan-json';
import { apiHandler } from '@/lib/server/api';
import { planParams, requirePlan } from '@/lib/server/plans/api';

export const GET = apiHandler({ params: planParams }, async ({ params, viewer }) => {
  const { room, shown } = await requirePlan(viewer, params.id);
  await room.enter();
  return planJson(shown.ledger, shown.watch());
});
