import type { Snapshot } from '../../day/types';
import { dateOf } from '../../model/time';
import { scopeOf, scopeQuerySchema, type ScopeProblem } from '../../plan/scope';
import type { PlanScope } from '../../plan/types';
import { monitor } from '../monitor';

export type Unresolved = ScopeProblem | 'not-ready' | 'unknown-name' | 'forbidden';

/** A name that matches nothing would give an empty plan, which reads as "nothing is wrong". */
export function namesExist({ catalog, graph }: Snapshot, scope: PlanScope): boolean {
  const { projects = [], origin, target } = scope;
  const known = {
    workflow: catalog.workflows,
    table: graph.tables,
    'data-source': graph.dataSources,
  };
  return (
    projects.every((name) => catalog.projects.some((project) => project.name === name)) &&
    (!origin || known[origin.kind].has(origin.key)) &&
    (!target || catalog.workflows.has(target))
  );
}

/** The scope that a URL's query stands for, with a snapshot that covers it. */
export async function resolveScope(
  given: unknown,
): Promise<{ scope: PlanScope; snapshot: Snapshot } | Unresolved> {
  const query = scopeQuerySchema.safeParse(given);
  if (!query.success) return 'malformed';
  const latest = await monitor().snapshot();
  // Until lineage and the lookback are read, a plan would leave out every stale run.
  if (!latest || !monitor().status().ready) return 'not-ready';
  const scope = scopeOf(query.data, dateOf(latest.now, latest.zone), latest.zone);
  if (typeof scope === 'string') return scope;
  if (!namesExist(latest, scope)) return 'unknown-name';
  const snapshot = await monitor().snapshot(scope.span);
  return snapshot ? { scope, snapshot } : 'not-ready';
}
