import { DateTime } from 'luxon';
import { accepted } from '../../../lib/sources/dolphinscheduler/api/client';
import { sleepUntil, waitUntil } from '../wait';
import { wallClock } from '../wall-clock';
import type { Stage } from './stage';
import { SCHEDULE_ZONE, WAREHOUSE } from './warehouse';

export type PhaseName =
  | 'scheduled'
  | 'failed'
  | 'recovering'
  | 'recovered'
  | 'rerunning'
  | 'repaired'
  | 'backfilled'
  | 'stopped'
  | 'resumed'
  | 'outage'
  | 'restarted';

export interface Phase {
  name: PhaseName;
  /** What holds once the phase has been played. */
  description: string;
  /** Skipped when the test may not stop and start the server. */
  needsControl?: true;
  play(stage: Stage): Promise<void>;
}

export const DAY_MS = 86_400_000;
/** Quartz still fires a trigger that is under a minute late, whatever its misfire policy. */
const MISFIRE_MS = 62_000;
const SCENARIO_MS = 15 * 60_000;

export function secondsAhead(seconds: number): number {
  return (Math.ceil(Date.now() / 1000) + seconds) * 1000;
}

/** These two are 25 hours apart, so the date in one of them always differs from the JVM's. */
function zoneOnAnotherDate(instant: number, jvmZone: string): string {
  const date = (zone: string): string => wallClock(instant, zone, 'yyyy-MM-dd');
  return date('Pacific/Pago_Pago') === date(jvmZone) ? 'Pacific/Kiritimati' : 'Pacific/Pago_Pago';
}

/** The `today` windows need the whole scenario to fall on one date. */
export async function waitOutMidnight(zones: string[]): Promise<void> {
  for (const zone of zones) {
    const midnight = DateTime.now().setZone(zone).endOf('day').toMillis() + 1;
    if (midnight - Date.now() < SCENARIO_MS) await sleepUntil(midnight);
  }
}

async function triggerHasMovedOn({ database, deployment }: Stage, name: string): Promise<boolean> {
  const { id, slot } = deployment.scheduleOf(name);
  const rows = await database.query(
    `select 1 from QRTZ_TRIGGERS where TRIGGER_NAME = 'job_${id}' and NEXT_FIRE_TIME > ${slot}`,
  );
  return rows.length > 0;
}

export const PHASES: Phase[] = [
  {
    name: 'scheduled',
    description: 'Every workflow is online and no slot has come yet.',
    async play({ deployment, workspace, server }) {
      await waitOutMidnight([server.jvmZone, SCHEDULE_ZONE]);
      workspace.raise('broken-ods.orders');
      workspace.raise('flaky-ods.users');
      await deployment.create();
      const first = secondsAhead(35);
      for (const { name, slotOffset, farZone } of WAREHOUSE) {
        if (slotOffset === undefined) continue;
        const zone = farZone ? zoneOnAnotherDate(first, server.jvmZone) : SCHEDULE_ZONE;
        await deployment.schedule(name, first + slotOffset * 1000, zone);
      }
    },
  },
  {
    name: 'failed',
    description:
      'ods_orders failed in its second task, and dwd_orders in its DEPENDENT. dws_sales and ads_report succeeded on bad input. ods_refunds was offline at its slot. ads_partner waits. The rest are sound.',
    async play(stage) {
      await stage.client.release(stage.deployment.get('ods_refunds'), 'OFFLINE');
      await sleepUntil(stage.deployment.scheduleOf('ads_report').slot);
      for (const name of ['ods_orders', 'dwd_orders']) await stage.reaches(name, 'FAILURE');
      const succeeding = ['ods_users', 'ods_abroad', 'dwd_order_log', 'dwd_activity', 'dws_sales'];
      for (const name of [...succeeding, 'ads_report']) await stage.reaches(name, 'SUCCESS');
      await stage.taskIsRunning('ads_partner', 'wait');
      // Both are in the wrong state; the refusals are kept.
      await stage.ask('dws_sales', 'recover');
      await stage.ask('ads_partner', 'rerun');
    },
  },
  {
    name: 'recovering',
    description: 'ods_orders is being recovered from its failed task, which is still running.',
    async play(stage) {
      stage.workspace.lower('broken-ods.orders');
      stage.workspace.raise('held-ods.orders');
      await stage.repeat('ods_orders', 'recover');
      await stage.taskIsRunning('ods_orders', 'load');
    },
  },
  {
    name: 'recovered',
    description: 'ods_orders has succeeded. Nothing below it has been repeated.',
    async play(stage) {
      stage.workspace.lower('held-ods.orders');
      await stage.reaches('ods_orders', 'SUCCESS');
    },
  },
  {
    name: 'rerunning',
    description: 'dwd_orders has been recovered. dws_sales is being rerun and is still running.',
    async play(stage) {
      await stage.repeat('dwd_orders', 'recover');
      stage.workspace.raise('held-dws.sales');
      await stage.repeat('dws_sales', 'rerun');
      await stage.taskIsRunning('dws_sales', 'build');
      await stage.reaches('dwd_orders', 'SUCCESS');
    },
  },
  {
    name: 'repaired',
    description: 'dws_sales, then ads_report with its sub-workflow, have been rerun on good input.',
    async play(stage) {
      stage.workspace.lower('held-dws.sales');
      await stage.reaches('dws_sales', 'SUCCESS');
      await stage.repeat('ads_report', 'rerun');
      await stage.reaches('ads_report', 'SUCCESS');
    },
  },
  {
    name: 'backfilled',
    description:
      'ods_refunds is online again and has been backfilled for the day before, then for its lost slot.',
    async play(stage) {
      const workflow = stage.deployment.get('ods_refunds');
      const { id, slot } = stage.deployment.scheduleOf('ods_refunds');
      await sleepUntil(slot + MISFIRE_MS);
      await stage.client.release(workflow, 'ONLINE');
      await stage.client.putScheduleOnline(workflow, id);
      await stage.launch('ods_refunds', 'backfill', slot - DAY_MS);
      await stage.launch('ods_refunds', 'backfill', slot);
    },
  },
  {
    name: 'stopped',
    description: 'ads_partner has been stopped while waiting, and built nothing.',
    async play(stage) {
      accepted(await stage.ask('ads_partner', 'stop'));
      // 2.0.5 sometimes records this stop as a success.
      await stage.reaches('ads_partner', 'STOP', 'SUCCESS');
      await stage.ask('ads_partner', 'recover');
    },
  },
  {
    name: 'resumed',
    description:
      'ods_partner was started by hand, with a schedule time of the day before in the request. ads_partner was then resumed, or rerun where it could not be, and has succeeded.',
    async play(stage) {
      await stage.launch('ods_partner', 'start', Date.now() - DAY_MS);
      const canResume = (await stage.latest('ads_partner'))?.state === 'STOP';
      await stage.repeat('ads_partner', canResume ? 'resume' : 'rerun');
      await stage.reaches('ads_partner', 'SUCCESS');
    },
  },
  {
    name: 'outage',
    description: 'The server is down, and the slot of ods_stock passed over a minute ago.',
    needsControl: true,
    async play(stage) {
      const slot = secondsAhead(8);
      await stage.deployment.schedule('ods_stock', slot, SCHEDULE_ZONE);
      await stage.stopServer();
      await sleepUntil(slot + MISFIRE_MS);
    },
  },
  {
    name: 'restarted',
    description: 'The server is back and has either run the slot of ods_stock late or dropped it.',
    needsControl: true,
    async play(stage) {
      await stage.server.control?.start();
      await stage.connect();
      await waitUntil('Quartz has dealt with the slot', () =>
        triggerHasMovedOn(stage, 'ods_stock'),
      );
      // A late fire writes its command just after the trigger moves on.
      await sleepUntil(secondsAhead(5));
      await waitUntil('no command is queued', async () => {
        return (await stage.database.query('select 1 from t_ds_command')).length === 0;
      });
      if (await stage.latest('ods_stock')) await stage.reaches('ods_stock', 'SUCCESS');
    },
  },
];
