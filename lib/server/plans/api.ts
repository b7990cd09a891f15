import { z } from 'zod';
import type { Rights } from '../access/rights';
import { visiblePlan, type VisiblePlan } from '../access/visible-plan';
import { ApiError } from '../api';
import { roomOf } from './plans';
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
