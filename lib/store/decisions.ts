import type { Decisions, EdgeRule, WorkflowPolicy } from '../model/decisions';
import type { Instant } from '../model/time';
import { readFollowOns } from './follow-ons';
import type { Store } from './store';

/** Runs are accepted and marked through plans (see plans.ts); the latest word counts. */
function latestByRun(rows: { runId: string; at: Date }[]): Map<string, Instant> {
  return new Map(rows.map((row) => [row.runId, row.at.getTime()]));
}

export async function readDecisions(store: Store, sourceId: string): Promise<Decisions> {
  const { db } = store;
  const where = { sourceId };
  const [accepted, marked, edgeRules, tables, policies] = await Promise.all([
    db.acceptedRun.findMany({ where, orderBy: { at: 'asc' } }),
    db.markedRun.findMany({ where, orderBy: { at: 'asc' } }),
    db.edgeRule.findMany({ where, orderBy: { at: 'asc' }, omit: { sourceId: true } }),
    db.confirmedTable.findMany({ where }),
    db.workflowPolicy.findMany({ where }),
  ]);
  return {
    accepted: latestByRun(accepted),
    marked: latestByRun(marked),
    edgeRules: edgeRules.map((rule) => ({
      ...rule,
      effect: rule.effect as EdgeRule['effect'],
      at: rule.at.getTime(),
    })),
    followOns: await readFollowOns(store, sourceId),
    confirmedTables: new Set(tables.map((table) => table.tableKey)),
    policies: new Map(
      policies.map(({ workflowCode, rerun, deadline }) => [
        workflowCode,
        { rerun: rerun as WorkflowPolicy['rerun'], deadline },
      ]),
    ),
  };
}

/** Replaces any rule for the same pair of workflows. */
export async function setEdgeRule({ db }: Store, sourceId: string, rule: EdgeRule): Promise<void> {
  const { upstream, downstream, effect, daysBack, by } = rule;
  const key = { sourceId, upstream, downstream };
  const update = { effect, daysBack, by, at: new Date(rule.at) };
  await db.edgeRule.upsert({
    where: { sourceId_upstream_downstream: key },
    create: { ...key, ...update },
    update,
  });
}

export async function removeEdgeRule(
  { db }: Store,
  sourceId: string,
  { upstream, downstream }: Pick<EdgeRule, 'upstream' | 'downstream'>,
): Promise<void> {
  await db.edgeRule.deleteMany({ where: { sourceId, upstream, downstream } });
}

/** Lets a table with many writers make edges, or with `confirmed` false stops it again. */
export async function confirmTable(
  { db }: Store,
  sourceId: string,
  tableKey: string,
  confirmed = true,
): Promise<void> {
  const key = { sourceId, tableKey };
  if (confirmed) {
    await db.confirmedTable.upsert({ where: { sourceId_tableKey: key }, create: key, update: key });
  } else {
    await db.confirmedTable.deleteMany({ where: key });
  }
}

/** Changes only the fields given, so that two people can set one each. */
export async function setPolicy(
  { db }: Store,
  sourceId: string,
  workflowCode: string,
  policy: Partial<WorkflowPolicy>,
): Promise<void> {
  const key = { sourceId, workflowCode };
  await db.workflowPolicy.upsert({
    where: { sourceId_workflowCode: key },
    create: { ...key, ...policy },
    update: policy,
  });
}
