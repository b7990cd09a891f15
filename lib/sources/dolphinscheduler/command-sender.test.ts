import { describe, expect, it } from 'vitest';
import { testEngines } from '../../testing/databases';
import type { Reply } from '../commander';
import { DS_VERSIONS } from './demo/ds-schema';
import { openDolphinScheduler } from './source';
import { commanding, SLOT, TOKEN } from './testing/commanding';
import type { Answer } from './testing/stand-in-api';

describe.each(testEngines())('orders on %s', (engine) => {
  it.each(DS_VERSIONS)('are spelt as %s wants them', async (version) => {
    const user = { timeZone: 'Asia/Tokyo' };
    const { scheduler, db, workflow, api, commander, order } = await commanding(engine, {
      version,
      user,
    });
    await db.update('t_ds_schedules', workflow.id, {
      ...{ worker_group: '离线 & batch', environment_code: '9007199254740993', tenant_code: 'etl' },
      ...{
        workflow_instance_priority: 1,
        failure_strategy: 0,
        warning_type: 2,
        warning_group_id: 4,
      },
    });
    const instanceId = await scheduler.instance(workflow, SLOT, 'failed');

    for (const action of ['rerun', 'recover', 'resume', 'backfill'] as const) {
      expect(await commander.send(order(action, { instanceId }))).toEqual({ kind: 'accepted' });
    }
    expect(api.starts).toMatchObject([
      { action: 'rerun', instanceId },
      { action: 'recover', instanceId },
      { action: 'resume', instanceId },
      { action: 'backfill', workflowCode: workflow.code, slot: SLOT },
    ]);
    const { fields } = api.starts[3]!;
    expect(fields.scheduleTime).toContain(
      version < '3.2' ? '2026-06-01 18:00:00' : '2026-06-02 03:00:00',
    );
    expect(fields).toMatchObject({
      ...{ workerGroup: '离线 & batch', environmentCode: '9007199254740993' },
      ...{ failureStrategy: 'END', warningType: 'FAILURE', warningGroupId: '4' },
      [version < '3.3' ? 'processInstancePriority' : 'workflowInstancePriority']: 'HIGH',
      ...(version >= '3.2' && { tenantCode: 'etl' }),
      complementDependentMode: 'OFF_MODE',
    });
  });

  it('take the latest run’s settings when there is no schedule', async () => {
    const { scheduler, db, workflow, api, commander, order } = await commanding(engine);
    await db.delete('t_ds_schedules', 'id', [workflow.id]);
    await commander.send(order('backfill'));
    for (const name of ['old', 'new']) {
      await scheduler.instance(workflow, 0, 'succeeded', { worker_group: name, tenant_code: name });
    }
    await commander.send(order('backfill'));
    expect(api.starts.map(({ fields }) => fields)).toMatchObject([
      { workerGroup: 'default', tenantCode: 'default', environmentCode: '-1' },
      { workerGroup: 'new', tenantCode: 'new' },
    ]);
  });
});

describe.each(testEngines().filter((it) => it === 'sqlite'))('sending on %s', (engine) => {
  it('is impossible until execution is switched on', async () => {
    const { scheduler, api } = await commanding(engine);
    const options = { url: scheduler.url, zone: 'UTC', apiUrl: api.url, token: TOKEN };
    const source = await openDolphinScheduler(options);
    await source.close();
    expect(source.commander).toBeNull();
    expect(api.requests).toEqual([]);
  });

  it('leaves the definition’s warning group alone when the schedule has none', async () => {
    const { db, workflow, api, commander, order } = await commanding(engine);
    await db.update('t_ds_workflow_definition', workflow.id, { warning_group_id: 7 });
    await db.update('t_ds_schedules', workflow.id, { warning_type: 3, warning_group_id: 0 });
    await commander.send(order('backfill'));
    expect(api.starts[0]?.fields).toMatchObject({ warningGroupId: '7', warningType: 'NONE' });
  });

  // New York's clocks show 01:30 at 05:30 and at 06:30 UTC.
  it.each([
    ['America/New_York', 'UTC', '05:30', 'refused'],
    ['America/New_York', 'UTC', '06:30', 'refused'],
    ['America/New_York', 'UTC', '07:30', 'accepted'],
    ['UTC', 'America/New_York', '05:30', 'accepted'],
    ['UTC', 'America/New_York', '06:30', 'refused'],
    ['UTC', 'Mars/Olympus', '07:30', 'refused'],
  ])('with the JVM in %s and the user in %s, %s UTC is %s', async (zone, timeZone, time, kind) => {
    const { api, commander, order } = await commanding(engine, { zone, user: { timeZone } });
    const slot = Date.parse(`2026-11-01T${time}Z`);
    expect(await commander.send(order('backfill', { slot }))).toMatchObject({ kind });
    expect(api.starts.map((start) => start.slot)).toEqual(kind === 'accepted' ? [slot] : []);
  });

  it('says that nothing was started only when that is certain, and calls once', async () => {
    const { api, commander, order } = await commanding(engine);
    const answers: [Answer, Reply['kind']][] = [
      [{ code: 50004 }, 'refused'],
      [{ code: 30002 }, 'refused'],
      [{ status: 401 }, 'refused'],
      [{ status: 404 }, 'refused'],
      [{ code: 10025 }, 'unreachable'],
      [{ code: 50009 }, 'unreachable'],
      [{ code: 10000, msg: 'Internal Server Error: no master server available' }, 'unreachable'],
      [{ status: 429 }, 'unreachable'],
      [{ code: 10000, msg: 'Internal Server Error: RPC timed out' }, 'unknown'],
      [{ code: 50014 }, 'unknown'],
      [{ code: 50015 }, 'unknown'],
      [{ code: 98765 }, 'unknown'],
      [{ status: 200 }, 'unknown'],
      [{ status: 307 }, 'unknown'],
      [{ status: 500 }, 'unknown'],
      [{ status: 502 }, 'unknown'],
      [{ status: 504 }, 'unknown'],
      ['hang-up', 'unknown'],
    ];
    for (const [answer, kind] of answers) {
      api.fault = () => answer;
      expect(await commander.send(order('backfill')), JSON.stringify(answer)).toMatchObject({
        kind,
      });
    }
    expect(api.requests.filter((it) => it.startsWith('POST'))).toHaveLength(answers.length);
  });

  it('sends nothing when the API is down, the database is away or the time is up', async () => {
    const { db, api, commander, order } = await commanding(engine);
    api.down();
    const down = await commander.send(order('backfill'));
    await api.up();
    const late = await commander.send(order('backfill'), () => false);
    await db.execute('DROP TABLE t_ds_schedules');
    const away = await commander.send(order('backfill'));
    expect([down, late, away].map(({ kind }) => kind)).toEqual(Array(3).fill('unreachable'));
    expect(api.starts).toEqual([]);
  });

  it('is refused with a token that the scheduler does not know', async () => {
    const { commander, order } = await commanding(engine, { user: { token: 'another' } });
    expect(await commander.send(order('backfill'))).toEqual({
      kind: 'refused',
      message: expect.stringContaining('refused the token'),
    });
  });

  it('never turns a run without a slot into a plain start', async () => {
    const { api, commander, order } = await commanding(engine);
    expect(await commander.send(order('backfill', { slot: null }))).toMatchObject({
      kind: 'refused',
    });
    expect(api.starts).toEqual([]);
  });
});
