import type { Snapshot } from '../../day/types';
import { logTail } from '../../plan/plan-data';
import type { Plan, PlanUpdate, PlanWatch, StoredEntry } from '../../plan/room-types';
import type { PlanScope } from '../../plan/types';
import { planReaches } from '../../store/access';
import { listPlans } from '../../store/plans';
import type { Ledger } from '../plans/ledger';
import type { Room, Surroundings } from '../plans/room';
import type { LimitedRights, Rights } from './rights';
import { sift } from './sift';
import { StepVeil } from './step-veil';
import {
  caveatRules,
  seesOrigin,
  seesProject,
  visibleOutlook,
  visibleScope,
} from './visible-outlook';

const PLANS_PER_READ = 200;

/** A plan as one viewer may see it. Nothing else of a room is ever sent out. */
export interface VisiblePlan {
  readonly ledger: Pick<Ledger, 'plan' | 'steps' | 'byId' | 'states' | 'log'>;
  updateSince(revision: number): PlanUpdate;
  watch(): PlanWatch;
}

/** Whether the plan was made for something that the viewer sees, even if it found nothing there. */
function isAboutTheirs(veil: StepVeil, { projects, origin, target }: PlanScope): boolean {
  return (
    Boolean(veil.visible?.catalog.projects.length) &&
    (!projects || projects.some((name) => seesProject(veil, name))) &&
    (!origin || seesOrigin(veil, origin)) &&
    (!target || veil.sees(target))
  );
}

function visibleDetails(veil: StepVeil, details: PlanUpdate['details']): PlanUpdate['details'] {
  const { origin, target } = details.scope;
  const { disguise } = veil.rights;
  return sift(details, {
    ...{ lanes: 'keep', closed: 'keep', judgedAt: 'keep', execution: 'keep' },
    scope: (scope) => visibleScope(veil, scope),
    title: (title) =>
      sift(title, {
        dates: 'keep',
        origin: !origin || seesOrigin(veil, origin) ? 'keep' : () => disguise.project,
        target: !target || veil.sees(target) ? 'keep' : () => disguise.project,
      }),
  });
}

function visibleSummary(veil: StepVeil, plan: Plan): Plan {
  return sift(plan, {
    ...{ id: 'keep', createdAt: 'keep', createdBy: 'keep', revision: 'keep', tally: 'keep' },
    details: (details) => ({
      ...visibleDetails(veil, details),
      caveats: sift(details.caveats, caveatRules(veil)),
    }),
  });
}

/** Without what was done only to hidden steps. */
function visibleLog(veil: StepVeil, log: readonly StoredEntry[]): StoredEntry[] {
  return log.flatMap((entry) => {
    const stepIds = entry.stepIds.filter((id) => veil.seesRun(id));
    if (stepIds.length === 0 && entry.stepIds.length > 0) return [];
    return sift(entry, {
      ...{ kind: 'keep', at: 'keep', by: 'keep', revision: 'keep', text: 'keep' },
      limits: 'keep',
      stepIds: () => stepIds,
      verdict: (verdict) => veil.verdict(verdict),
    });
  });
}

function restricted(rights: LimitedRights, room: Room, snapshot: Snapshot | null): VisiblePlan {
  const veiled = (): StepVeil => new StepVeil(rights, snapshot, room.ledger.steps);
  return {
    get ledger(): VisiblePlan['ledger'] {
      const [veil, { plan, steps, states, log }] = [veiled(), room.ledger];
      const shown = steps.map(({ position, addedAt, ...step }) => ({
        ...veil.step(step),
        ...{ position, addedAt },
      }));
      return {
        plan: visibleSummary(veil, plan),
        steps: shown,
        byId: new Map(shown.map((step) => [step.id, step])),
        states: new Map([...states].map(([id, state]) => [veil.runId(id), veil.state(id, state)])),
        log: visibleLog(veil, log),
      };
    },
    updateSince(revision) {
      const [veil, update] = [veiled(), room.updateSince(revision)];
      const news = room.ledger.log.filter((entry) => entry.revision > update.since);
      return sift(update, {
        since: 'keep',
        revision: 'keep',
        details: (details) => visibleDetails(veil, details),
        log: () => logTail(visibleLog(veil, news)),
        content: ({ rows, caveats }) => ({
          rows: rows.map((row) => veil.row(row)),
          caveats: sift(caveats, caveatRules(veil)),
        }),
        states: (all) =>
          Object.fromEntries(
            Object.entries(all).map(([id, state]) => [veil.runId(id), veil.state(id, state)]),
          ),
      });
    },
    watch: () =>
      sift(room.watch(), {
        fresh: 'keep',
        outlook: (outlook) => outlook && visibleOutlook(veiled(), outlook),
      }),
  };
}

/** Null when the plan has nothing to do with the viewer's projects. */
export async function visiblePlan(rights: Rights, room: Room): Promise<VisiblePlan | null> {
  if (rights.admin) return room;
  const snapshot = await room.around.monitor.snapshot();
  const { plan, steps } = room.ledger;
  const veil = new StepVeil(rights, snapshot, steps);
  const theirs =
    isAboutTheirs(veil, plan.details.scope) || steps.some((step) => veil.sees(step.workflowCode));
  return theirs ? restricted(rights, room, snapshot) : null;
}

/** Newest first. */
export async function visiblePlans(
  rights: Rights,
  { store, monitor }: Surroundings,
  page: { skip: number; take: number },
): Promise<Plan[]> {
  if (rights.admin) return listPlans(store, monitor.sourceId, page);
  const veil = new StepVeil(rights, await monitor.snapshot());
  const projects = veil.visible?.catalog.projects.map(({ code }) => code) ?? [];
  const found: Plan[] = [];
  const end = page.skip + page.take;
  for (let skip = 0, more = true; more && found.length < end; skip += PLANS_PER_READ) {
    const plans = await listPlans(store, monitor.sourceId, { skip, take: PLANS_PER_READ });
    for (const plan of plans) {
      if (found.length === end) break;
      if (isAboutTheirs(veil, plan.details.scope) || (await planReaches(store, plan.id, projects)))
        found.push(plan);
    }
    more = plans.length === PLANS_PER_READ;
  }
  return found.slice(page.skip).map((plan) => visibleSummary(veil, plan));
}
