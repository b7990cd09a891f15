import { atLeast } from '../release';
import { sleepUntil } from '../wait';
import { DAY_MS, secondsAhead, waitOutMidnight } from './phases';
import type { Stage } from './stage';
import { load, SCHEDULE_ZONE, type WorkflowDesign } from './warehouse';
import { LOCAL_PARAMETERS } from './workspace';

function workflow(
  name: string,
  slotOffset: number | undefined,
  ...tasks: WorkflowDesign['tasks']
): WorkflowDesign {
  return { name, project: name.startsWith('ods') ? 'loads' : '报表', slotOffset, tasks };
}

function build(reads: string, writes: string): WorkflowDesign['tasks'][number] {
  return { name: 'build', reads, writes };
}

/** `ods_users` and `ods_rates` are sound, and share their slots with the two that are missed. */
const OUTAGE_WAREHOUSE = [
  workflow(
    'ods_orders',
    0,
    { name: 'extract', reads: 'src.orders', writes: 'ods.orders_raw' },
    build('ods.orders_raw', 'ods.orders'),
  ),
  workflow('ods_refunds', 0, load('refunds')),
  workflow(
    'ods_stock',
    0,
    { name: 'count', reads: 'src.stock', writes: 'ods.counts' },
    load('stock'),
  ),
  workflow('ods_users', 0, load('users')),
  workflow('ods_rates', 45, load('rates')),
  workflow(
    'dwd_orders',
    15,
    { name: 'wait', waitsFor: ['ods_orders'] },
    build('ods.orders', 'dwd.orders'),
  ),
  workflow('dwd_refunds', 15, build('ods.refunds', 'dwd.refunds')),
  workflow('dws_sales', 30, build('dwd.orders', 'dws.sales')),
  workflow('ads_margin', 45, build('dws.sales', 'ads.margin')),
  workflow('ads_export', undefined, build('ads.margin', 'ads.report')),
  workflow('ads_report', 60, { name: 'publish', calls: 'ads_export' }),
];

export const MISSED = ['ods_refunds', 'ads_margin'];

/** Creates the warehouse, with settings that are not the defaults, and lets its night go wrong. */
export async function playOutage(stage: Stage, name: string): Promise<void> {
  const { server, client, deployment, workspace, database } = stage;
  // Rerunway holds a backfill that would get wrong dates: on 2.0.5 one with local parameters, and
  // from 3.3 one whose schedule is on another date than the JVM.
  const locals = atLeast(server.version, '2.0.7') ? LOCAL_PARAMETERS : {};
  const zone = atLeast(server.version, '3.3') ? server.jvmZone : SCHEDULE_ZONE;
  await waitOutMidnight([server.jvmZone, SCHEDULE_ZONE]);
  workspace.raise('broken-ods.orders');
  workspace.raise('held-ods.counts');
  await deployment.create(OUTAGE_WAREHOUSE, locals);
  const settings = {
    ...(await client.createPlaceToRun(name)),
    ...{ priority: 'HIGH', failureStrategy: 'END', warningType: 'FAILURE', warningGroupId: 1 },
  };

  const first = secondsAhead(45);
  for (const { name, slotOffset } of OUTAGE_WAREHOUSE) {
    if (slotOffset === undefined) continue;
    await deployment.schedule(name, first + slotOffset * 1000, zone, settings);
    if (!MISSED.includes(name)) continue;
    // What Quartz does to a slot when it drops a misfire. Later releases would catch up instead.
    const { id, slot } = deployment.scheduleOf(name);
    await database.query(`update QRTZ_TRIGGERS set TRIGGER_STATE = 'WAITING',
      NEXT_FIRE_TIME = ${slot + DAY_MS} where TRIGGER_NAME = 'job_${id}'`);
  }

  await sleepUntil(deployment.scheduleOf('ads_report').slot);
  await stage.taskIsRunning('ods_stock', 'count');
  // Paused, not stopped: on 2.0.5 a killed task's result can arrive late, and fail the resumed run.
  await stage.ask('ods_stock', 'pause');
  await stage.reaches('ods_stock', 'READY_PAUSE');
  workspace.lower('held-ods.counts');
  await stage.reaches('ods_stock', 'PAUSE');
  for (const name of ['ods_orders', 'dwd_orders']) await stage.reaches(name, 'FAILURE');
  for (const name of ['ods_users', 'ods_rates', 'dwd_refunds', 'dws_sales', 'ads_report']) {
    await stage.reaches(name, 'SUCCESS');
  }
  workspace.lower('broken-ods.orders');
}
