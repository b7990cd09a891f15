import { z } from 'zod';
import { isHidden } from '@/lib/model/hidden';
import { hazardsOf } from '@/lib/plan/hazards';
import { adviceFor } from '@/lib/plan/progress';
import type { StepDetails } from '@/lib/plan/room-types';
import { stepDates } from '@/lib/plan/step-dates';
import { visibleSnapshot } from '@/lib/server/access/visible-snapshot';
import { ApiError, apiHandler } from '@/lib/server/api';
import { planParams, requirePlan } from '@/lib/server/plans/api';
import { linkOf } from '@/lib/server/plans/rows';

const params = planParams.extend({ stepId: z.string() });

export const GET = apiHandler({ params }, async ({ params, viewer }): Promise<StepDetails> => {
  const { room, shown } = await requirePlan(viewer, params.id);
  const { byId, states } = shown.ledger;
  const step = isHidden(params.stepId) ? undefined : byId.get(params.stepId);
  if (!step) throw new ApiError(404, 'no-step', 'The plan has no step with that id.');
  const advised = { ...step, ...adviceFor(step, states.get(step.id) ?? {}) };
  const link = linkOf(room.around.monitor, advised);
  const whole = await room.snapshot();
  const snapshot = whole && visibleSnapshot(viewer, whole);
  if (!snapshot?.catalog.workflows.has(step.workflowCode))
    return { step, link, dates: null, hazards: [] };
  return {
    step,
    link,
    dates: stepDates(snapshot, advised, advised.action),
    hazards: hazardsOf(snapshot, advised),
    owner: snapshot.catalog.workflows.get(step.workflowCode)?.owner,
    policy: snapshot.decisions.policies.get(step.workflowCode),
  };
});
