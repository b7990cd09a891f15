import { maySave, resolveScopeFor } from '../access/plan-rights';
import type { Viewer } from '../access/viewer';
import { coveringPlan, savePlan, surroundings } from './plans';
import type { Unresolved } from './resolve-scope';

export type PlanProblem = Unresolved | 'too-large';

/** Saves the plan for a scope, unless an open one covers it already. */
export async function makePlanFor(
  viewer: Viewer,
  query: unknown,
): Promise<{ id: string } | { problem: PlanProblem }> {
  const resolved = await resolveScopeFor(viewer, query);
  if (typeof resolved === 'string') return { problem: resolved };
  const { snapshot, scope } = resolved;
  const around = await surroundings();
  if (!maySave(viewer, snapshot, scope)) {
    const covering = await coveringPlan(around, scope);
    return covering ? { id: covering.id } : { problem: 'forbidden' };
  }
  const id = await savePlan(around, snapshot, scope, viewer.name);
  return id === null ? { problem: 'too-large' } : { id };
}
