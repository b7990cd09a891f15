import { writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Desk, type PlanView } from '@/lib/executor/testing/desk';
import { dateOf, DAY, daySpan } from '@/lib/model/time';
import type { Order } from '@/lib/sources/commander';
import { flowWord } from '@/lib/sources/dolphinscheduler/api/start-calls';
import { DsClient } from './api/client';
import { connect } from './database';
import { GRACE_MINUTES } from './product/viewer';
import { atLeast } from './release';
import { MISSED, playOutage } from './scenario/outage';
import { Stage } from './scenario/stage';
import { SCHEDULE_ZONE } from './scenario/warehouse';
import type { JournalEntry } from './scenario/workspace';
import { openServer } from './server/settings';
import { waitUntil } from './wait';
import { wallClock } from './wall-clock';

const server = await openServer(process.env);
const database = await connect(server.databaseUrl);
const client = new DsClient(server, userInfo().username);
const stage = new Stage(server, client, database);
const { deployment, workspace } = stage;
const flow = flowWord(server.version);
const robot = `robot_${Date.now().toString(36)}`;

let desk: Desk;
let plan: PlanView;
let night: JournalEntry[];

const repairs = (): JournalEntry[] => workspace.journal().slice(night.length);
const datesIn = (entries: JournalEntry[], name: string): object => ({
  ...entries.findLast(({ workflow }) => workflow === name)!,
  ...{ workflow: undefined, task: undefined },
});

/** An ordinary user who may write both projects, and whose zone is neither the JVM's nor the schedules'. */
async function robotToken(): Promise<string> {
  const { id, token } = await client.createUser(robot);
  for (const name of ['ods_orders', 'ads_report']) {
    const { projectCode } = deployment.get(name);
    await database.query(`insert into t_ds_relation_project_user (user_id, project_id, perm)
      select ${id}, id, 7 from t_ds_project where code = ${projectCode}`);
  }
  if (atLeast(server.version, '3.0')) {
    await database.query(`update t_ds_user set time_zone = 'America/Denver' where id = ${id}`);
  }
  return token;
}

beforeAll(async () => {
  await stage.connect();
  await playOutage(stage, robot);
  night = workspace.journal();
  const config = path.join(workspace.root, 'config.json');
  writeFileSync(config, JSON.stringify({ graceMinutes: GRACE_MINUTES, refreshSeconds: 3 }));
  const environment = {
    RERUNWAY_SOURCE: server.databaseUrl,
    RERUNWAY_SOURCE_ZONE: server.jvmZone,
    RERUNWAY_SOURCE_API: server.apiUrl,
    RERUNWAY_SOURCE_TOKEN: await robotToken(),
    RERUNWAY_EXECUTE: 'on',
    RERUNWAY_ZONE: SCHEDULE_ZONE,
    RERUNWAY_CONFIG: config,
    RERUNWAY_STORE: `file:${path.join(workspace.root, 'store.db')}`,
  };
  desk = await Desk.open(environment, Date.now);
  desk.monitor.start();
  desk.executor.start();
});

afterAll(async () => {
  try {
    await desk?.close();
    await deployment.takeOffline();
  } finally {
    workspace.remove();
    await database.close();
    await server.close();
  }
});

test('the plan holds the failed, stopped, missed and stale runs, and starts nothing', async () => {
  const span = daySpan(dateOf(Date.now(), SCHEDULE_ZONE), SCHEDULE_ZONE);
  const projects = ['ods_orders', 'ads_report'].map((name) => deployment.get(name).project);
  plan = await desk.view((await desk.makePlan({ span, projects }))!);
  expect(
    Object.fromEntries(plan.steps.map((it) => [it.workflow, `${it.reason}: ${it.action}`])),
  ).toEqual({
    ods_orders: 'failed: recover',
    ods_refunds: 'missed: backfill',
    ods_stock: 'stopped: resume',
    dwd_orders: 'failed: recover',
    dwd_refunds: 'stale: rerun',
    dws_sales: 'stale: rerun',
    ads_margin: 'missed: backfill',
    ads_report: 'stale: rerun',
  });
  expect(workspace.tables()).toMatchObject({ 'dwd.refunds': 'bad', 'ads.report': 'bad' });
  expect(repairs()).toEqual([]);
});

test('one confirmation clears it', async () => {
  expect(await desk.confirm(plan.id, 'all')).toBe(true);
  const isClear = async (): Promise<boolean> => {
    plan = await desk.view(plan.id);
    expect(plan.steps.filter(({ attention }) => attention)).toEqual([]);
    return plan.outcome === 'all-clear';
  };
  await waitUntil('the plan is all clear', isClear, 600);
  for (const { state } of plan.steps) {
    expect(state).toMatchObject({ verdict: { kind: 'verified' }, launch: { attempt: 1 } });
  }
});

test('each task ran once, after the task that feeds it had ended', () => {
  const ran = repairs().map(({ workflow }) => workflow);
  const chains = [
    ['ods_orders', 'dwd_orders', 'dws_sales', 'ads_margin', 'ads_export'],
    ['ods_refunds', 'dwd_refunds'],
    ['ods_stock'],
  ];
  expect(ran.toSorted()).toEqual(chains.flat().toSorted());
  for (const chain of chains) expect(ran.filter((name) => chain.includes(name))).toEqual(chain);
  // A task that starts before its input is rebuilt writes `bad`.
  expect(Object.values(workspace.tables())).toEqual(Array(12).fill('good'));
});

test('the tasks printed the dates of their slots', () => {
  for (const name of ['ods_orders', 'ods_stock', 'dwd_refunds', 'dws_sales', 'ads_export']) {
    expect(datesIn(repairs(), name), name).toEqual(datesIn(night, name));
  }
  expect(datesIn(repairs(), 'ods_refunds')).toEqual(datesIn(night, 'ods_users'));
  expect(datesIn(repairs(), 'ads_margin')).toEqual(datesIn(night, 'ods_rates'));
  for (const name of [...MISSED, 'dwd_orders']) {
    const textTime = wallClock(deployment.scheduleOf(name).slot, server.jvmZone);
    expect(datesIn(repairs(), name), name).toMatchObject({ textTime });
  }
});

test('a backfill ran where and how its schedule would have run it', async () => {
  const settingsOf = (name: string): Promise<object[]> =>
    database.query(`select i.worker_group, concat(i.environment_code) as environment, i.failure_strategy, i.warning_type,
        i.warning_group_id, i.${flow}_instance_priority,
        i.${atLeast(server.version, '3.2') ? 'tenant_code' : 'tenant_id'},
        t.worker_group as task_group, concat(t.environment_code) as task_environment
      from t_ds_${flow}_instance i join t_ds_task_instance t on t.${flow}_instance_id = i.id
      where i.${flow}_definition_code = ${deployment.get(name).code}`);
  const [scheduled] = await settingsOf('ods_users');
  expect(scheduled).toMatchObject({ worker_group: robot, task_group: robot });
  // From the environment itself, because 2.0.5's own scheduled runs leave it out.
  const [place] = await database.query(
    `select concat(code) as code from t_ds_environment where name = '${robot}'`,
  );
  const expected = { ...scheduled, environment: place!.code, task_environment: place!.code };
  for (const name of MISSED) expect(await settingsOf(name), name).toEqual([expected]);
});

test('a slot that is taken, or whose workflow is offline, is not backfilled', async () => {
  const workflow = deployment.get('ods_refunds');
  const workflowCode = String(workflow.code);
  const commander = desk.monitor.commanderOf(workflowCode)!;
  const backfill = (days: number): Order => ({
    ...{ id: 'probe', action: 'backfill', workflowCode, instanceId: null },
    slot: workflow.schedule!.slot + days * DAY,
  });
  expect(await commander.inspect(backfill(0))).toEqual({ obstacle: 'changed' });
  expect(await commander.inspect(backfill(1))).toEqual({ obstacle: 'under-way' });
  const { baseline } = (await commander.inspect(backfill(-1))) as { baseline: string };

  await client.release(workflow, 'OFFLINE');
  expect(await commander.inspect(backfill(-1))).toEqual({ obstacle: 'offline' });
  // From 3.3 the refusal has only the code that any exception has.
  const kind = atLeast(server.version, '3.3') ? 'unknown' : 'refused';
  expect(await commander.send(backfill(-1))).toMatchObject({ kind });
  expect(await commander.trace(backfill(-1), baseline)).toBe('absent');
});
