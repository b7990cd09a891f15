'use server';

import { z } from 'zod';
import { requestSchema, type PlanRequest } from '@/lib/plan/commands';
import type { PlanUpdate } from '@/lib/plan/room-types';
import type { ScopeQuery } from '@/lib/plan/scope';
import { mayCommand } from '@/lib/server/access/plan-rights';
import { currentViewer, viewerOrNull } from '@/lib/server/access/viewer';
import { openPlan } from '@/lib/server/plans/api';
import { makePlanFor } from '@/lib/server/plans/make-plan';
import { handleRequest, type RequestResult } from '@/lib/server/plans/requests';

export async function makePlan(query: Partial<ScopeQuery>): ReturnType<typeof makePlanFor> {
  return makePlanFor(await currentViewer(), query);
}

export type Reply =
  | { refused: 'signed-out' | 'no-name' | 'no-plan' | 'forbidden' }
  | (RequestResult & { update: PlanUpdate });

/** The reply brings the sender up to date, whether or not its live connection is. */
export async function changePlan(planId: string, given: PlanRequest): Promise<Reply> {
  // Sending them to sign in would drop the change without a word.
  const viewer = await viewerOrNull();
  if (!viewer) return { refused: 'signed-out' };
  const request = requestSchema.parse(given);
  if (viewer.name === null) return { refused: 'no-name' };
  const opened = await openPlan(viewer, z.string().parse(planId));
  if (!opened) return { refused: 'no-plan' };
  const { room, shown } = opened;
  if (!(await mayCommand(viewer, room, request.command))) return { refused: 'forbidden' };
  const result = await handleRequest(room, request, viewer.name);
  return { ...result, update: shown.updateSince(request.seen) };
}
