import { expect, test } from 'vitest';
import { at, TODAY, World } from '../testing/world';
import { daySheet } from './day-sheet';

const snapshot = new World()
  .workflow('9007199254740993', {
    cron: '7 5 2 * * ?',
    project: '财务',
    workflow: { name: '日报', description: 'Daily' },
  })
  .workflow('twice', { cron: '0 0 1,23 * * ?' })
  .workflow('adhoc')
  .run('adhoc', null, { start: '04:00' })
  .snapshot();

test('a 02:05 Shanghai slot keeps its own day and hour, though that is yesterday in UTC', () => {
  const { columns, rows } = daySheet(snapshot, TODAY, ['财务'], at('08:00'));
  expect(
    [...rows].map((row) =>
      Object.fromEntries(columns.map(({ header }, index) => [header, row.flat()[index]])),
    ),
  ).toEqual([
    {
      project_code: '财务',
      project_name: '财务',
      process_code: '9007199254740993',
      process_name: '日报',
      process_description: 'Daily',
      crontab: '7 5 2 * * ?',
      scheduler_month: 6,
      scheduler_monthday: 10,
      scheduler_weekday: 3,
      scheduler_hour: 2,
      scheduler_minute: 5,
      scheduler_second: 7,
      scheduler_time: '2026-06-10 02:05:07',
      etl_time: '2026-06-10 08:00:00',
      d: '2026-06-10',
    },
  ]);
});

test('slots are in time order across workflows, and manual starts are left out', () => {
  expect([...daySheet(snapshot, TODAY, [], at('08:00')).rows].map((row) => row.flat()[3])).toEqual([
    'twice',
    '日报',
    'twice',
  ]);
});

test('a manual start of a scheduled workflow is no slot', () => {
  const world = new World().workflow('daily', { cron: '01:00' });
  const { rows } = daySheet(world.run('daily', null, { start: '04:00' }).snapshot(), TODAY, [], 0);
  expect([...rows].map((row) => row.flat()[12])).toEqual(['2026-06-10 01:00:00']);
});

test('Sunday is weekday 7', () => {
  expect([...daySheet(snapshot, '2026-06-07', ['财务'], at('08:00')).rows][0]?.flat()[8]).toBe(7);
});
