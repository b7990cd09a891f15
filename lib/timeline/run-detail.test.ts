import { expect, test } from 'vitest';
import { at, idAt, World } from '../testing/world';
import { runDetail } from './run-detail';

test('a run stuck in DEPENDENT names both upstreams, with their status', () => {
  const snapshot = new World()
    .workflow('a', { cron: '01:00' })
    .workflow('b', { cron: '01:30' })
    .workflow('report', { cron: '02:00', waitsFor: ['a', 'b'] })
    .miss('a', '01:00')
    .run('report', '02:00', { state: 'running' })
    .snapshot();
  expect(runDetail(snapshot, idAt('report', '02:00'))).toMatchObject({
    status: 'waiting',
    note: 'dependency',
    awaited: [
      { workflow: 'a', run: { kind: 'missed' } },
      { workflow: 'b', run: { kind: 'succeeded' } },
    ],
    tasks: {
      items: [
        { name: 'wait', attempts: [{ state: 'running' }] },
        { name: 'work', attempts: [] },
      ],
    },
  });
});

test('a serial wait shows since when, and its place in the queue', () => {
  const world = new World()
    .workflow('sync', { cron: '0 0 * * * ?' })
    .run('sync', '04:00', { state: 'running' });
  for (const slot of ['05:00', '06:00', '07:00']) world.run('sync', slot, { state: 'serial-wait' });
  expect(runDetail(world.snapshot(), idAt('sync', '06:00'))).toMatchObject({
    note: 'serial-queue',
    instance: { startedAt: at('06:00') },
    queue: { position: 2, length: 3 },
  });
});

test('a stale run is explained up to the failure, and no script leaves the server', () => {
  const snapshot = new World()
    .workflow('ods', { cron: '01:00', writes: ['ods.orders'] })
    .workflow('dwd', {
      cron: '03:00',
      reads: ['ods.orders'],
      script: 'mysql -phunter2',
      workflow: { parameters: { password: 'hunter2' } },
    })
    .fail('ods', '01:00')
    .snapshot();
  const detail = runDetail(snapshot, idAt('dwd', '03:00'));
  expect(detail).toMatchObject({
    kind: 'stale',
    finding: { chain: [{ workflow: 'ods', table: 'ods.orders', problem: 'failed' }] },
    upstreams: { items: [{ workflow: 'ods', kind: 'failed', edge: 'inferred' }], total: 1 },
  });
  expect(JSON.stringify(detail)).not.toContain('hunter2');
});

test('of a frequent workflow, only the runs near the open one are sent', () => {
  const snapshot = new World().workflow('often', { cron: '0 0/5 * * * ?' }).snapshot();
  const { items, total } = runDetail(snapshot, idAt('often', '23:55'))!.siblings;
  expect([items.length, total, items.at(-1)?.id]).toEqual([100, 288, idAt('often', '23:55')]);
});

test.each(['', 'nothing', 'gone-1780000000', 'a-1'])('there is no run %j', (id) => {
  expect(runDetail(new World().workflow('a', { cron: '01:00' }).snapshot(), id)).toBeNull();
});
