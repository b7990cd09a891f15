import { createTranslator } from 'next-intl';
import { z } from 'zod';
import { MESSAGES } from '@/lib/i18n/locales';
import { dateSchema } from '@/lib/model/date-schema';
import { isoInstant, type Instant } from '@/lib/model/time';
import { withDeadlines } from '@/lib/plan/deadlines';
import { draftPlan } from '@/lib/plan/draft';
import { DEFAULT_LANES, forecast, MAX_LANES } from '@/lib/plan/forecast';
import { caveatsOf } from '@/lib/plan/redraft';
import { MAX_SPAN_DAYS } from '@/lib/plan/limits';
import { scopeQuerySchema } from '@/lib/plan/scope';
import type { Step } from '@/lib/plan/types';
import { resolveScopeFor } from '@/lib/server/access/plan-rights';
import { visibleDraft } from '@/lib/server/access/visible-outlook';
import { ApiError, apiHandler, requireReady } from '@/lib/server/api';
import { monitor } from '@/lib/server/monitor';

const query = scopeQuerySchema.extend({
  date: dateSchema.optional(),
  concurrency: z.coerce.number().int().min(1).max(MAX_LANES).default(DEFAULT_LANES),
});

const STATUS_OF: Record<string, number> = { 'not-ready': 503, forbidden: 403 };

const explain = createTranslator({
  locale: 'en',
  messages: MESSAGES.en,
  namespace: 'plan.problem',
});

function stepJson({ slot, startedAt, endedAt, covers, chain, ...step }: Step): object {
  const iso = (instant: Instant | null): string | null =>
    instant === null ? null : isoInstant(instant);
  return {
    ...step,
    ...{
      slot: iso(slot),
      startedAt: iso(startedAt),
      endedAt: iso(endedAt),
      covers: covers.map(iso),
    },
    causes: chain.map((link) => link.runId),
  };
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
  if (typeof resolved === 'string') {
    const message = explain(resolved, { days: MAX_SPAN_DAYS });
    throw new ApiError(STATUS_OF[resolved] ?? 422, resolved, message);
  }
  const { snapshot, scope } = resolved;
  const whole = draftPlan(snapshot, scope);
  const draft = visibleDraft(viewer, snapshot, whole);
  const steps = withDeadlines(whole.steps, snapshot).map(({ deadline }, index) => ({
    ...draft.steps[index]!,
    deadline,
  }));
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
