import { createHash } from 'node:crypto';
import type { Prisma } from '../generated/store-sqlite/client';
import { runId } from '../model/run';
import type {
  LogEntry,
  Plan,
  PlanChange,
  SavedStep,
  StepState,
  StoredEntry,
} from '../plan/room-types';
import { batches, upsertMany } from './batches';
import type { Store } from './store';

function planOf(row: Prisma.PlanModel): Plan {
  return {
    id: row.id,
    createdAt: row.createdAt.getTime(),
    createdBy: row.createdBy,
    revision: row.revision,
    details: JSON.parse(row.details),
    tally: JSON.parse(row.tally),
  };
}

async function writeChange(
  db: Prisma.TransactionClient,
  { id: planId, revision }: Plan,
  { steps = [], states = new Map(), entries }: PlanChange,
): Promise<void> {
  await upsertMany(
    db,
    'PlanStep',
    ['planId', 'stepId'],
    steps.map((step) => ({ planId, stepId: step.id, revision, step: JSON.stringify(step) })),
  );
  await upsertMany(
    db,
    'StepState',
    ['planId', 'stepId'],
    [...states].map(([stepId, state]) => ({
      planId,
      stepId,
      revision,
      state: JSON.stringify(state),
    })),
  );
  if (entries.length > 0) {
    await db.planEvent.create({ data: { planId, revision, entries: JSON.stringify(entries) } });
  }
}

/** Stores a plan and marks runs as bad. If an open plan has the same scope, gives its id instead. */
export async function createPlan(
  { db }: Store,
  sourceId: string,
  plan: Plan,
  change: PlanChange,
  marks: string[],
): Promise<string> {
  const openKey = createHash('sha256').update(JSON.stringify(plan.details.scope)).digest('hex');
  const at = new Date(plan.createdAt);
  try {
    await db.$transaction(async (transaction) => {
      const [details, tally] = [JSON.stringify(plan.details), JSON.stringify(plan.tally)];
      await transaction.plan.create({
        data: { ...plan, sourceId, openKey, createdAt: at, details, tally },
      });
      await writeChange(transaction, plan, change);
      await transaction.markedRun.createMany({
        data: [...new Set(marks)].map((runId) => ({ sourceId, runId, planId: plan.id, at })),
      });
    });
    return plan.id;
  } catch (error) {
    const twin = await db.plan.findUnique({ where: { sourceId_openKey: { sourceId, openKey } } });
    if (twin) return twin.id;
    throw error;
  }
}

/** The runs that skipping a step accepts: its own, and those that collapsed into it. */
function runIdsOf({ id, workflowCode, covers }: SavedStep): string[] {
  return [id, ...covers.map((slot) => runId({ workflowCode, slot, instance: null }))];
}

/**
 * Stores the next revision of a plan, with the steps whose skip it gives or takes back.
 * False, with nothing stored, when someone else has stored that revision first.
 */
export async function commitChange(
  { db }: Store,
  sourceId: string,
  plan: Plan,
  change: PlanChange,
  skipChanged: SavedStep[],
): Promise<boolean> {
  return db.$transaction(async (transaction) => {
    const { count } = await transaction.plan.updateMany({
      where: { id: plan.id, revision: plan.revision - 1 },
      data: {
        revision: plan.revision,
        tally: JSON.stringify(plan.tally),
        details: change.details && JSON.stringify(change.details),
        executing: plan.details.execution?.active ?? false,
        ...(change.details?.closed && { openKey: null }),
        ...(change.entries.some((entry) => entry.kind === 'reopen') && { openKey: plan.id }),
      },
    });
    if (count === 0) return false;
    await writeChange(transaction, plan, change);

    const owner = { sourceId, planId: plan.id };
    for (const batch of batches(skipChanged.flatMap(runIdsOf))) {
      await transaction.acceptedRun.deleteMany({ where: { ...owner, runId: { in: batch } } });
    }
    const accepted = new Map(
      skipChanged.flatMap((step) => {
        const mark = change.states?.get(step.id)?.mark;
        return mark?.kind === 'skip' ? runIdsOf(step).map((id) => [id, mark.at] as const) : [];
      }),
    );
    if (accepted.size > 0) {
      await transaction.acceptedRun.createMany({
        data: [...accepted].map(([id, at]) => ({ ...owner, runId: id, at: new Date(at) })),
      });
    }
    return true;
  });
}

export interface StoredChanges {
  plan: Plan;
  steps: { revision: number; step: SavedStep }[];
  states: { revision: number; stepId: string; state: StepState }[];
  /** Oldest first. */
  entries: StoredEntry[];
}

/** What has been stored after a revision; null when nothing has, or the source has no such plan. */
export async function readChanges(
  { db }: Store,
  sourceId: string,
  planId: string,
  after: number,
): Promise<StoredChanges | null> {
  const revision = { gt: after };
  const row = await db.plan.findFirst({ where: { id: planId, sourceId, revision } });
  if (!row) return null;
  const steps = await db.planStep.findMany({ where: { planId, revision } });
  const states = await db.stepState.findMany({ where: { planId, revision } });
  const events = await db.planEvent.findMany({
    where: { planId, revision: { ...revision, lte: row.revision } },
    orderBy: { revision: 'asc' },
  });
  return {
    plan: planOf(row),
    entries: events.flatMap((event) =>
      (JSON.parse(event.entries) as LogEntry[]).map((entry) => ({
        ...entry,
        revision: event.revision,
      })),
    ),
    steps: steps.map((each) => ({ revision: each.revision, step: JSON.parse(each.step) })),
    states: states.map((each) => ({ ...each, state: JSON.parse(each.state) })),
  };
}

/** Newest first. */
export async function listPlans(
  { db }: Store,
  sourceId: string,
  page: { onlyOpen?: boolean; skip?: number; take: number },
): Promise<Plan[]> {
  const rows = await db.plan.findMany({
    where: { sourceId, ...(page.onlyOpen && { openKey: { not: null } }) },
    orderBy: [{ createdAt: 'desc' }, { id: 'asc' }],
    skip: page.skip,
    take: page.take,
  });
  return rows.map(planOf);
}

/** Oldest first. */
export async function executingPlanIds({ db }: Store, sourceId: string): Promise<string[]> {
  const rows = await db.plan.findMany({
    where: { sourceId, executing: true },
    orderBy: { createdAt: 'asc' },
    select: { id: true },
  });
  return rows.map(({ id }) => id);
}
