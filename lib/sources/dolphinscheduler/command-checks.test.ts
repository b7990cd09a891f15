import { describe, expect, it } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../model/time';
import { testEngines } from '../../testing/databases';
import type { Order } from '../commander';
import type { Engine } from '../database-url';
import { COMMAND, STATE } from './codes';
import type { Row } from './demo/ds-database';
import type { DsVersion } from './demo/ds-schema';
import { commanderAt, commanding, SLOT } from './testing/commanding';
import { readerAccount } from './testing/server-access';

const BACKFILLED = { command_type: COMMAND.COMPLEMENT_DATA, history_cmd: 'COMPLEMENT_DATA' };
const DIGITS = '2026-06-01 18:00:00';

function range(from: string, to: string): string {
  return JSON.stringify({ complementStartDate: from, complementEndDate: to });
}

async function setUp(engine: Engine, version: DsVersion = '3.2') {
  const made = await commanding(engine, { version });
  const { scheduler, db, workflow, commander } = made;
  let lastId = 0;
  return {
    ...made,
    instance: (state: keyof typeof STATE, values: Row = {}, slot = SLOT) =>
      scheduler.instance(workflow, slot, state, values),
    async command(values: Row, table: 't_ds_command' | 't_ds_error_command' = 't_ds_command') {
      await db.insert(table, [
        { id: ++lastId, workflow_definition_code: workflow.code, ...values },
      ]);
      return () => db.delete(table, 'id', [lastId]);
    },
    async obstacle(order: Order) {
      const found = await commander.inspect(order);
      return 'obstacle' in found ? found.obstacle : null;
    },
    async tracer(order: Order) {
      const { baseline } = (await commander.inspect(order)) as { baseline: string };
      return () => commander.trace(order, baseline);
    },
  };
}

describe.each(testEngines())('before an order, on %s', (engine) => {
  it('waits for a trigger or a queued command that will run the slot', async () => {
    const { scheduler, workflow, command, obstacle, order } = await setUp(engine);
    const backfill = order('backfill');
    await scheduler.trigger(workflow, { next_fire_time: SLOT - DAY, misfire_instr: -1 });
    expect(await obstacle(backfill)).toBe('under-way');
    await scheduler.trigger(workflow, { next_fire_time: SLOT + DAY });
    expect(await obstacle(backfill)).toBeNull();

    for (const [values, expected] of [
      [{ command_type: COMMAND.SCHEDULER, schedule_time: SLOT }, 'under-way'],
      [{ command_type: COMMAND.SCHEDULER, schedule_time: SLOT + DAY }, null],
      [{ command_type: 5, command_param: range('2026-06-01 00:00:00', DIGITS) }, 'under-way'],
      [{ command_type: 5, command_param: range(DIGITS, DIGITS), dry_run: 1 }, null],
    ] as const) {
      const remove = await command(values);
      expect(await obstacle(backfill), JSON.stringify(values)).toBe(expected);
      await remove();
    }
  });

  it('sees what has happened to an empty slot meanwhile', async () => {
    const { db, instance, obstacle, order } = await setUp(engine);
    const earlier = { ...BACKFILLED, schedule_time: SLOT - DAY };
    const byHand = { schedule_time: null, command_type: COMMAND.START_PROCESS };
    for (const [state, values, expected] of [
      ['running', BACKFILLED, 'under-way'],
      ['succeeded', BACKFILLED, 'changed'],
      ['failed', {}, 'changed'],
      ['running', byHand, 'under-way'],
      ['running', { ...byHand, start_time: SLOT - DAY }, null],
      ['running', { ...earlier, command_param: range('2026-05-31 18:00:00', DIGITS) }, 'under-way'],
      [
        'running',
        { ...earlier, command_param: `{"backfillTimeList":["x","${DIGITS}"]}` },
        'under-way',
      ],
      ['running', earlier, null],
      ['succeeded', { ...BACKFILLED, command_param: '{"StartNodeList":"1001"}' }, null],
      ['succeeded', { ...BACKFILLED, dry_run: 1 }, null],
      ['succeeded', { ...BACKFILLED, test_flag: 1 }, null],
      ['succeeded', { is_sub_workflow: 1 }, null],
    ] as const) {
      const id = await instance(state, values);
      expect(await obstacle(order('backfill')), `${state} ${JSON.stringify(values)}`).toBe(
        expected,
      );
      await db.delete('t_ds_workflow_instance', 'id', [id]);
    }
  });

  it('repeats an instance only in a state that allows it, and never a sub-workflow', async () => {
    const { db, instance, obstacle, order } = await setUp(engine);
    const instanceId = await instance('failed');
    const verdicts = async (values: Row) => {
      await db.update('t_ds_workflow_instance', instanceId, values);
      const actions = ['rerun', 'recover', 'resume', 'backfill'] as const;
      return Promise.all(actions.map((action) => obstacle(order(action, { instanceId }))));
    };
    expect(await verdicts({})).toEqual([null, null, 'changed', null]);
    expect(await verdicts({ state: STATE.paused })).toEqual([null, 'changed', null, null]);
    expect(await verdicts({ state: STATE.succeeded })).toEqual([null, 'changed', 'changed', null]);
    expect(await verdicts({ state: STATE.stopping })).toEqual(Array(4).fill('under-way'));
    expect((await verdicts({ state: STATE.failed, is_sub_workflow: 1 }))[0]).toBe('changed');
    expect(await obstacle(order('rerun', { instanceId: 999, slot: null }))).toBe('gone');
    expect(await obstacle(order('backfill', { workflowCode: '42' }))).toBe('gone');
  });

  it('sees somebody else’s repair, queued or done', async () => {
    const { instance, command, obstacle, order } = await setUp(engine);
    const instanceId = await instance('failed');
    const rerun = order('rerun', { instanceId });
    const remove = await command({ command_type: 4, workflow_instance_id: instanceId });
    expect(await obstacle(rerun)).toBe('under-way');
    await remove();
    expect(await obstacle({ ...rerun, lastEndedAt: SLOT + MINUTE })).toBeNull();
    expect(await obstacle({ ...rerun, lastEndedAt: SLOT })).toBe('changed');
    await instance('succeeded', { ...BACKFILLED, end_time: SLOT + HOUR });
    expect(await obstacle(rerun)).toBe('changed');
  });

  it.each([
    ['2.0', 'offline', null],
    ['3.0', 'offline', 'serial'],
    ['3.2', null, 'serial'],
  ] as const)('knows what %s does when offline or serial', async (version, offline, serial) => {
    const { db, workflow, instance, obstacle, order } = await setUp(engine, version);
    const define = (values: Row) => db.update('t_ds_workflow_definition', workflow.id, values);
    const instanceId = await instance('failed');
    const rerun = order('rerun', { instanceId });
    await define({ release_state: 0 });
    expect(await obstacle(rerun)).toBe(offline);
    expect(await obstacle(order('backfill', { instanceId }))).toBe('offline');

    await define({ release_state: 1, execution_type: 2 });
    expect(await obstacle(rerun)).toBeNull();
    await instance('running', {}, SLOT + DAY);
    for (const [type, expected] of [null, null, serial, serial].entries()) {
      await define({ execution_type: type });
      expect(await obstacle(rerun)).toBe(expected);
    }
  });

  it('reads 3.4’s serial queue', async () => {
    const { db, workflow, obstacle, order } = await setUp(engine, '3.4');
    await db.update('t_ds_workflow_definition', workflow.id, { execution_type: 3 });
    await db.insert('t_ds_serial_command', [
      { workflow_definition_code: workflow.code, workflow_instance_id: 77 },
    ]);
    expect(await obstacle(order('backfill'))).toBe('serial');
  });

  it('will not act without sight of the queue', async () => {
    const { scheduler, db, api, order } = await setUp(engine);
    await db.execute('DROP TABLE t_ds_command');
    const blind = await commanderAt(scheduler.url, 'UTC', api.url);
    await expect(blind.inspect(order('backfill'))).rejects.toMatchObject({
      problem: { code: 'no-grant', detail: 't_ds_command' },
    });
  });
});

describe.each(testEngines())('after an order, on %s', (engine) => {
  it('does not take the old failure for the result of a repeat', async () => {
    const { db, instance, command, tracer, order } = await setUp(engine);
    const instanceId = await instance('failed');
    const trace = await tracer(order('recover', { instanceId }));
    expect(await trace()).toBe('absent');
    const remove = await command({ command_type: 4, workflow_instance_id: instanceId });
    expect(await trace()).toBe('queued');
    await remove();
    // It ran and failed again between two looks.
    await db.update('t_ds_workflow_instance', instanceId, { run_times: 2 });
    expect(await trace()).toBe('started');
  });

  it('finds a backfill by its slot', async () => {
    const { instance, command, tracer, order } = await setUp(engine);
    const instanceId = await instance('failed', BACKFILLED);
    const trace = await tracer(order('backfill', { instanceId }));
    await instance('running', BACKFILLED, SLOT - DAY);
    expect(await trace()).toBe('absent');
    const remove = await command({ command_type: 5, command_param: range(DIGITS, DIGITS) });
    expect(await trace()).toBe('queued');
    await remove();
    await instance('succeeded', BACKFILLED);
    expect(await trace()).toBe('started');
  });

  it('sees a command that the master threw away, and not an older one', async () => {
    const { instance, command, tracer, order } = await setUp(engine, '3.1');
    const instanceId = await instance('failed');
    const lose = (id: number) =>
      command(
        { command_type: 7, command_param: `{"ProcessInstanceId":${id}}` },
        't_ds_error_command',
      );
    await lose(instanceId);
    const trace = await tracer(order('rerun', { instanceId }));
    await lose(instanceId * 10);
    expect(await trace()).toBe('absent');
    await lose(instanceId);
    expect(await trace()).toBe('dropped');
  });

  it('sees 3.4’s serial queue hold a repeat and discard it', async () => {
    const { db, instance, tracer, order } = await setUp(engine, '3.4');
    const instanceId = await instance('failed');
    const trace = await tracer(order('rerun', { instanceId }));
    await db.update('t_ds_workflow_instance', instanceId, { state: STATE.serialWait });
    expect(await trace()).toBe('queued');
    await db.update('t_ds_workflow_instance', instanceId, { state: STATE.stopped });
    expect(await trace()).toBe('dropped');
  });
});

describe.each(testEngines().filter((it) => it !== 'sqlite'))('grants on %s', (engine) => {
  it('need no column that holds a secret or an error’s text', async () => {
    const { scheduler, db, api, order } = await setUp(engine, '3.4');
    const closed = ['message', 'command', 'token', 'user_password', 'var_pool'];
    const url = await readerAccount(scheduler.url, db, (_, column) => !closed.includes(column));
    const commander = await commanderAt(url, 'UTC', api.url);
    const { baseline } = (await commander.inspect(order('backfill'))) as { baseline: string };
    expect(await commander.send(order('backfill'))).toEqual({ kind: 'accepted' });
    expect(await commander.trace(order('backfill'), baseline)).toBe('absent');
  });
});
