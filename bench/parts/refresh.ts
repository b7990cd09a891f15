import { setTimeout as sleep } from 'node:timers/promises';
import { median } from '../../lib/model/collections';
import { SECOND } from '../../lib/model/time';
import type { DsDatabase } from '../../lib/sources/dolphinscheduler/demo/ds-database';
import type { App } from '../app';
import { repeated, type Figure } from '../figures';
import { lastId, numberFrom } from '../warehouse';

const REFRESHES = 3;
const VIEWERS = 50;
/** As often as a page asks. */
const POLL = 3 * SECOND;

/** Rows of instances and task instances that the server has read, by its own count. */
function instanceRowsRead(db: DsDatabase): Promise<number> {
  const tables = `('${db.nameOf('t_ds_workflow_instance')}', '${db.nameOf('t_ds_task_instance')}')`;
  return numberFrom(
    db,
    db.engine === 'mysql'
      ? `SELECT SUM(rows_read) FROM information_schema.table_statistics
          WHERE table_schema = DATABASE() AND table_name IN ${tables}`
      : `SELECT SUM(seq_tup_read + idx_tup_fetch) FROM pg_stat_user_tables WHERE relname IN ${tables}`,
  );
}

/** Asks what an open home page asks. */
async function view(app: App, delay: number, signal: AbortSignal): Promise<void> {
  let shown = null;
  for (await sleep(delay); !signal.aborted; await sleep(POLL)) {
    const { snapshotAt } = await app.source();
    if (snapshotAt !== shown) await app.timeRows('');
    shown = snapshotAt;
  }
}

/** A refresh's mean time, and its usual statements: one in six also checks the source's settings. */
async function costUnder(app: App, viewers: number): Promise<{ busy: number; requests: number }> {
  const leaving = new AbortController();
  const viewing = Array.from({ length: viewers }, (_, index) =>
    view(app, (index * POLL) / viewers, leaving.signal),
  );
  const costs = await repeated(REFRESHES, async () => {
    const { busy, requests } = app.meter;
    await app.refreshed();
    return { busy: app.meter.busy - busy, requests: app.meter.requests - requests };
  });
  leaving.abort();
  await Promise.all(viewing);
  return {
    busy: costs.reduce((sum, { busy }) => sum + busy, 0) / REFRESHES,
    requests: median(costs.map(({ requests }) => requests)),
  };
}

export async function refresh(app: App): Promise<Figure[]> {
  const { db } = app;
  if (db.engine === 'mysql') await db.execute('SET GLOBAL userstat = 1');
  // PostgreSQL's counts come up to ten seconds late, and those of the start must be in.
  await repeated(db.engine === 'mysql' ? 1 : 2, () => app.refreshed());
  const [readBefore, before] = [
    await instanceRowsRead(db),
    await lastId(db, 't_ds_workflow_instance'),
  ];
  const [one, many] = [await costUnder(app, 1), await costUnder(app, VIEWERS)];
  const read = (await instanceRowsRead(db)) - readBefore;
  const arrived = (await lastId(db, 't_ds_workflow_instance')) - before;
  return [
    { what: 'Refresh: new instances in each', value: arrived / (2 * REFRESHES), unit: '' },
    { what: 'Refresh: database time, 1 viewer', value: one.busy, unit: 'ms', atMost: 300 },
    { what: 'Refresh: database time, 50 viewers', value: many.busy, unit: 'ms', atMost: 300 },
    { what: 'Refresh: statements, 1 viewer', value: one.requests, unit: '' },
    {
      what: 'The same with 50, as a ratio',
      value: many.requests / one.requests,
      unit: '×',
      atMost: 1.2,
    },
    { what: 'Refresh: instance and task rows read', value: read / (2 * REFRESHES), unit: '' },
    {
      what: 'Full scans that six refreshes read enough for',
      value: Math.floor(read / before),
      ...{ unit: '', atMost: 0 },
    },
  ];
}
