import { z } from 'zod';
import { extended } from '@/lib/model/collections';
import { dateSchema } from '@/lib/model/date-schema';
import { isoInstant, isoOrNull } from '@/lib/model/time';
import { withDeadlines } from '@/lib/plan/deadlines';
import { draftPlan } from '@/lib/plan/draft';
import { DEFAULT_LANES, forecast, MAX_LANES } from '@/lib/plan/forecast';
import { caveatsOf } from '@/lib/plan/redraft';
import { scopeQuerySchema } from '@/lib/plan/scope';
import type { Step } from '@/lib/plan/types';
import { resolveScopeFor } from '@/lib/server/access/plan-rights';
import { visibleDraft } from '@/lib/server/access/visible-outlook';
import { apiHandler, requireReady } from '@/lib/server/api';
import { monitor } from '@/lib/server/monitor';
import { scopeError } from '@/lib/server/plans/api';

const query = scopeQuerySchema.extend({
  date: dateSchema.optional(),
  concurrency: z.coerce.number().int().min(1).max(MAX_LANES).default(DEFAULT_LANES),
});

function stepJson(step: Step): object {
  return extended<object, object>(step, {
    slot: isoOrNull(step.slot),
    startedAt: isoOrNull(step.startedAt),
    endedAt: isoOrNull(step.endedAt),
    covers: step.covers.map(isoInstant),
    chain: undefined,
    causes: step.chain.map((link) => link.runId),
  });
}

/** The plan that would be made. It stores nothing. */
export const GET = apiHandler({ query }, async ({ query, viewer }) => {
  const { date, concurrency, ...given } = query;
  await requireReady();
  const resolved = await resolveScopeFor(viewer, {
    ...given,
    from: given.from ?? date,
    to: given.to ?? date,
  });
  if (typeof resolved === 'string') throw scopeError(resolved);
  const { snapshot, scope } = resolved;
  const whole = draftPlan(snapshot, scope);
  const draft = visibleDraft(viewer, snapshot, whole);
  const steps = withDeadlines(whole.steps, snapshot).map(({ deadline }, index) =>
    extended(draft.steps[index]!, { deadline }),
  );
  const { seconds, finish, criticalPath, guesses } = forecast({
    steps,
    lanes: concurrency,
    now: snapshot.now,
  });
  return {
    steps: draft.steps.map(stepJson),
    forecast: { seconds, finish: isoInstant(finish), criticalPath, guesses },
    offers: draft.offers.map(({ why, step }) => ({ why, step: stepJson(step) })),
    ...caveatsOf(draft),
    fresh: monitor().status().fresh,
  };
});
