import { createTranslator } from 'next-intl';
import { z } from 'zod';
import { MESSAGES } from '../../i18n/locales';
import { MAX_SPAN_DAYS, MAX_STEPS } from '../../plan/limits';
import type { Rights } from '../access/rights';
import { visiblePlan, type VisiblePlan } from '../access/visible-plan';
import { ApiError } from '../api';
import type { PlanProblem } from './make-plan';
import { roomOf } from './plans';
import type { Refusal } from './requests';
import type { Room } from './room';

export const planParams = z.object({ id: z.string() });

/** Only `shown` may be sent out. */
interface OpenedPlan {
  room: Room;
  shown: VisiblePlan;
}

/** Null too for a plan that has nothing to do with the viewer's projects. */
export async function openPlan(rights: Rights, planId: string): Promise<OpenedPlan | null> {
  const room = await roomOf(planId);
  const shown = room && (await visiblePlan(rights, room));
  return shown && { room, shown };
}

export async function requirePlan(rights: Rights, planId: string): Promise<OpenedPlan> {
  const opened = await openPlan(rights, planId);
  if (!opened) throw new ApiError(404, 'no-plan', 'This source has no plan with that id.');
  return opened;
}

const explain = createTranslator({ locale: 'en', messages: MESSAGES.en, namespace: 'plan' });

const STATUS_OF: Partial<Record<PlanProblem | Refusal, number>> = {
  'not-ready': 503,
  forbidden: 403,
  closed: 409,
  changed: 409,
  'execution-off': 409,
};

export function scopeError(problem: PlanProblem): ApiError {
  const message = explain(`problem.${problem}`, { days: MAX_SPAN_DAYS, steps: MAX_STEPS });
  return new ApiError(STATUS_OF[problem] ?? 422, problem, message);
}

export function refusalError(refusal: Refusal | 'forbidden'): ApiError {
  return new ApiError(STATUS_OF[refusal] ?? 422, refusal, explain(`save.why.${refusal}`));
}
