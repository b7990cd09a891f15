/** What the live test's warehouse must look like, on the real server and when its rows are replayed. */
import { expect } from 'vitest';
import type { Snapshot } from '../../../day/types';
import type { Run } from '../../../model/run';
import { DAY, MINUTE, type Instant } from '../../../model/time';
import { draftPlan } from '../../../plan/draft';
import type { PlanDraft } from '../../../plan/types';

export const SOURCE_ID = 'af';

export function runsOf(snapshot: Snapshot, dagId: string): Run[] {
  const { code = '' } =
    [...snapshot.catalog.workflows.values()].find((it) => it.name === dagId) ?? {};
  return snapshot.runsOf(code, { from: snapshot.span.from, to: snapshot.now + 1 });
}

function statusesOf(snapshot: Snapshot, dagId: string): string[] {
  return runsOf(snapshot, dagId).map(({ status }) => status);
}

export function planOf(snapshot: Snapshot): PlanDraft {
  return draftPlan(snapshot, { span: snapshot.span });
}

/** Airflow will create all of these when it is back, so none is missed. */
export function expectSchedulerDown(snapshot: Snapshot): void {
  expect(statusesOf(snapshot, 'catches_up')).toEqual(['queued', 'queued']);
  expect(statusesOf(snapshot, 'skips_ahead')).toEqual(['queued', 'queued']);
  expect(statusesOf(snapshot, 'paused')).toEqual([]);
  expect(planOf(snapshot).steps.filter(({ action }) => action !== 'wait')).toEqual([]);
}

export function expectOutage(snapshot: Snapshot, gap: Instant): void {
  const { steps } = planOf(snapshot);
  const nameOf = (id: string): string | undefined => steps.find((it) => it.id === id)?.workflow;
  const told = steps.map(({ workflow, reason, action, after }) =>
    [workflow, reason, action, ...after.map(nameOf)].join(' '),
  );
  expect(told.sort()).toEqual([
    'load_orders failed recover',
    'notify stale wait report',
    'publish stale wait report',
    'report stale rerun load_orders',
    'skips_ahead missed backfill',
    'waiter failed recover load_orders',
  ]);
  const step = (name: string): unknown => steps.find(({ workflow }) => workflow === name);
  const due = gap - 20 * MINUTE;
  expect(step('load_orders')).toMatchObject({
    slot: due,
    logicalDate: due - DAY,
    failedTasks: ['write'],
  });
  expect(step('skips_ahead')).toMatchObject({ slot: gap, logicalDate: gap - MINUTE });
  expect(step('waiter')).toMatchObject({ warnings: ['guessed-offset'] });
  expect(step('publish')).toMatchObject({ slot: null, warnings: ['started-by-upstream'] });
  for (const name of ['订单_mapped', 'every_seven_hours'])
    expect(statusesOf(snapshot, name), name).toEqual(['succeeded']);
  expect(statusesOf(snapshot, 'catches_up')).toEqual(['succeeded', 'succeeded']);
}

export function expectRepaired(snapshot: Snapshot): void {
  expect(planOf(snapshot).steps).toEqual([]);
  for (const name of ['load_orders', 'report', 'waiter'])
    expect(runsOf(snapshot, name), name).toMatchObject([
      { status: 'succeeded', instance: { runTimes: 2 } },
    ]);
  for (const name of ['publish', 'notify', 'skips_ahead', 'catches_up'])
    expect(statusesOf(snapshot, name), name).toEqual(['succeeded', 'succeeded']);
}

export function expectImportError(snapshot: Snapshot): void {
  const problems = snapshot.catalog.workflows.get(`${SOURCE_ID}~report`)?.problems;
  expect(problems).toEqual([{ kind: 'import-error', subject: 'report' }]);
}
