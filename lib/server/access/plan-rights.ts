import type { Snapshot } from '../../day/types';
import type { Command } from '../../plan/commands';
import { draftPlan } from '../../plan/draft';
import { DEFAULT_CAP } from '../../plan/execution';
import { redraft } from '../../plan/redraft';
import type { PlanDetails } from '../../plan/room-types';
import type { PlanScope, Step } from '../../plan/types';
import { namesExist, resolveScope, type Unresolved } from '../plans/resolve-scope';
import type { Room } from '../plans/room';
import type { Rights } from './rights';
import { StepVeil } from './step-veil';

/** The scope as it is for this viewer, to whom a hidden name is an unknown one. */
function scopeFor(rights: Rights, snapshot: Snapshot, scope: PlanScope): PlanScope | Unresolved {
  if (rights.admin) return scope;
  const veil = new StepVeil(rights, snapshot);
  const visible = veil.visible!;
  if (visible.catalog.projects.length === 0) return 'forbidden';
  if (!namesExist(visible, scope) || scope.include?.some((id) => !veil.seesRun(id)))
    return 'unknown-name';
  // What a target needs may lie wholly in other projects, and must not be left out.
  if (scope.projects ?? scope.origin ?? scope.target) return scope;
  return { ...scope, projects: visible.catalog.projects.map(({ name }) => name).sort() };
}

/** The snapshot is the whole one, since a plan needs its blockers wherever they are. */
export async function resolveScopeFor(
  rights: Rights,
  given: unknown,
): ReturnType<typeof resolveScope> {
  const resolved = await resolveScope(given);
  if (typeof resolved === 'string') return resolved;
  const scope = scopeFor(rights, resolved.snapshot, resolved.scope);
  return typeof scope === 'string' ? scope : { ...resolved, scope };
}

/** Saving marks runs as bad, so it takes the right to write those, and some part in the plan. */
export function maySave(rights: Rights, snapshot: Snapshot, scope: PlanScope): boolean {
  if (rights.admin) return true;
  const veil = new StepVeil(rights, snapshot);
  const { marks, steps } = draftPlan(snapshot, scope);
  return (
    marks.every((id) => veil.writes(snapshot.runById(id)?.workflowCode ?? '')) &&
    (steps.length > 0
      ? steps.some((step) => veil.writes(step.workflowCode))
      : snapshot.catalog.projects.some(({ code }) => rights.canWrite(code)))
  );
}

function changesLimits(command: Command, { lanes, execution }: PlanDetails): boolean {
  if (command.kind !== 'run') return false;
  const cap = execution?.cap ?? DEFAULT_CAP;
  return (command.lanes ?? lanes) !== lanes || (command.cap ?? cap) !== cap;
}

/** A command that names no steps, or changes the plan's limits, affects them all. */
async function affectedBy(room: Room, command: Command): Promise<(Step | undefined)[]> {
  const { steps, byId, plan } = room.ledger;
  if (changesLimits(command, plan.details)) return steps;
  if ('stepIds' in command) return command.stepIds.map((id) => byId.get(id));
  if (command.kind !== 'add') return steps;
  const snapshot = await room.snapshot();
  if (!snapshot) return [undefined];
  const { scope } = plan.details;
  const include = [...(scope.include ?? []), ...command.offerIds];
  return redraft(snapshot, { ...scope, include }, steps).additions;
}

export async function mayCommand(rights: Rights, room: Room, command: Command): Promise<boolean> {
  if (rights.admin) return true;
  await room.ledger.catchUp();
  const snapshot = await room.around.monitor.snapshot();
  const veil = new StepVeil(rights, snapshot, room.ledger.steps);
  const affected = await affectedBy(room, command);
  if (affected.length > 0) return affected.every((step) => step && veil.writes(step.workflowCode));
  return veil.catalog.projects.some(({ code }) => rights.canWrite(code));
}
