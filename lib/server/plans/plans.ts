import { randomBytes } from 'node:crypto';
import type { Snapshot } from '../../day/types';
import { dateOf } from '../../model/time';
import { mapped } from '../../model/work';
import { MAX_STEPS } from '../../plan/limits';
import { drafting } from '../../plan/draft';
import { DEFAULT_LANES } from '../../plan/forecast';
import { progressOf, tallyOf } from '../../plan/progress';
import { caveatsOf } from '../../plan/redraft';
import { withChecks } from '../../plan/review';
import type { Plan, PlanTitle } from '../../plan/room-types';
import { covers } from '../../plan/scope';
import type { PlanScope } from '../../plan/types';
import { createPlan, listPlans } from '../../store/plans';
import { store } from '../../store/store';
import { now } from '../clock';
import { monitor, type Monitor } from '../monitor';
import { shared } from '../../model/shared';
import { inSlices } from '../slices';
import type { Room, Surroundings } from './room';
import { Rooms } from './rooms';

const OPEN_PLANS_SEARCHED = 200;

export async function surroundings(): Promise<Surroundings & { monitor: Monitor }> {
  return { store: await store(), monitor: monitor(), now };
}

function titleOf(snapshot: Snapshot, scope: PlanScope): PlanTitle {
  const { span, origin, target } = scope;
  const nameOf = (code: string): string => snapshot.catalog.workflows.get(code)?.name ?? code;
  const tableName = (key: string): string => snapshot.graph.tables.get(key)?.name ?? key;
  const names = { workflow: nameOf, table: tableName, 'data-source': String };
  return {
    dates: [dateOf(span.from, snapshot.zone), dateOf(span.to - 1, snapshot.zone)],
    origin: origin ? names[origin.kind](origin.key) : null,
    target: target ? nameOf(target) : null,
  };
}

export async function coveringPlan(around: Surroundings, scope: PlanScope): Promise<Plan | null> {
  const page = { onlyOpen: true, take: OPEN_PLANS_SEARCHED };
  const open = await listPlans(around.store, around.monitor.sourceId, page);
  return open.find((plan) => covers(plan.details.scope, scope)) ?? null;
}

/**
 * Saves a plan and gives its id, or gives that of the open plan which already covers the scope.
 * Null when it would have too many steps.
 */
export async function savePlan(
  around: Surroundings,
  snapshot: Snapshot,
  scope: PlanScope,
  by: string | null,
): Promise<string | null> {
  const covering = await coveringPlan(around, scope);
  if (covering) return covering.id;

  const draft = await inSlices(drafting(snapshot, scope));
  if (draft.steps.length > MAX_STEPS) return null;
  const at = around.now();
  const steps = draft.steps.map((step, position) => ({ position, addedAt: at, ...step }));
  const states = new Map(
    await inSlices(mapped(steps, (step) => [step.id, withChecks(step, {}, snapshot)] as const)),
  );
  const plan: Plan = {
    id: randomBytes(6).toString('hex'),
    createdAt: at,
    createdBy: by,
    revision: 1,
    details: {
      scope,
      title: titleOf(snapshot, scope),
      caveats: caveatsOf(draft),
      lanes: DEFAULT_LANES,
      closed: null,
      judgedAt: null,
    },
    tally: tallyOf(progressOf(steps, states), states),
  };
  const entries = [{ kind: 'create' as const, at, by, stepIds: [] }];
  const { sourceId } = around.monitor;
  const id = await createPlan(
    around.store,
    sourceId,
    plan,
    { steps, states, entries },
    draft.marks,
  );
  if (draft.marks.length > 0) await around.monitor.reloadDecisions();
  return id;
}

export async function serverRooms(): Promise<Rooms> {
  const around = await surroundings();
  return shared('plan-rooms', () => new Rooms(around));
}

/** This server's one room for a plan; null when the source has no such plan. */
export async function roomOf(planId: string): Promise<Room | null> {
  return (await serverRooms()).of(planId);
}
