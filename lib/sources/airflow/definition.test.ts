import { beforeAll, describe, expect, test } from 'vitest';
import { analyseTask, loadSqlParser } from '../../lineage/analyse';
import type { Analysis } from '../../lineage/types';
import { definitionOf, type Definition } from './definition';
import { decodeDag, type Fields } from './serialized';
import { cron, LONG_AGO, serialized } from './testing/hand-made';

const CONNECTIONS = new Map([
  ['dw', { type: 'hiveserver2', schema: 'dwd' }],
  ['shop', { type: 'mysql', schema: 'shop' }],
]);

function read(fields: Fields, tasks?: Fields[]): Definition {
  const dag = decodeDag(JSON.stringify({ dag: serialized(fields, tasks) }), null)!;
  return definitionOf('a', dag, false, CONNECTIONS);
}

function lineageOf(task: Fields, timetable = cron('0 2 * * *'), aliases = {}): Analysis {
  const { tasks } = read({ timetable }, [{ task_id: 't', conn_id: 'dw', ...task }]);
  return analyseTask(tasks[0]!.scripts, { parameters: {}, aliases, readFile: () => null });
}

beforeAll(loadSqlParser);

describe('templates', () => {
  const dayRead = (macro: string, timetable?: Fields): number | undefined =>
    lineageOf({ sql: `SELECT 1 FROM t WHERE dt = '{{ ${macro} }}'` }, timetable).reads[0]!.days
      ?.first;

  test.each([
    ['ds', -2],
    ['ds_nodash', -2],
    ['macros.ds_add(ds, -7)', -9],
    ['yesterday_ds', -3],
    ['data_interval_end | ds', -1],
    ["logical_date.strftime('%Y%m%d')", -2],
    ['logical_date', undefined],
    ['prev_ds', undefined],
  ])('at 02:00 in Shanghai, %s is day %s', (macro, day) => expect(dayRead(macro)).toBe(day));

  test('the day follows the timetable, and is unknown where it varies', () => {
    const timetables = [
      cron('0 9 * * *'),
      cron('0 9 * * *', 'Trigger'),
      cron('0 9 * * 1-5'),
      cron('@hourly'),
    ];
    expect(timetables.map((it) => dayRead('ds', it))).toEqual([-1, 0, undefined, undefined]);
  });

  test('evidence shows the macro as written, and no secret parameter', () => {
    const params = [['api_token', { default: 'canary' }]];
    const { reads } = lineageOf({
      params,
      sql: "SELECT 1 FROM t WHERE dt = '{{ ds }}' AND k = '{{ params.api_token }}'",
    });
    expect(reads[0]!.evidence).toContain("dt = '{{ ds }}'");
    expect(JSON.stringify(reads)).not.toContain('canary');
  });

  test('variables and blocks are blind spots, and the clock is noticed', () => {
    expect(lineageOf({ sql: 'SELECT 1 FROM {{ var.value.db }}.t' }).unread).toMatchObject([
      { reason: 'unresolved-name' },
    ]);
    const branched = lineageOf({
      sql: '{# why #}SELECT 1 FROM t {% if x %}WHERE a = 1{% endif %}',
    });
    expect([branched.reads[0]?.name, branched.unread[0]?.detail]).toEqual(['dwd.t', '{% if x %}']);
    const sql =
      "INSERT OVERWRITE TABLE t PARTITION (dt = '{{ macros.datetime.now().date() }}') SELECT 1";
    expect(lineageOf({ sql }).datesFromClock).toBe(true);
  });

  test('a shell command is read too', () => {
    const bash_command = `hive -e "INSERT OVERWRITE TABLE a.b PARTITION (dt='{{ ds }}') SELECT 1"`;
    expect(lineageOf({ bash_command }).writes).toMatchObject([
      { catalog: 'hive', name: 'a.b', days: { first: -2 } },
    ]);
  });
});

test('a table lies in the catalog that its connection, its operator or an alias tells', () => {
  const keyOf = (task: Fields, aliases = {}): string => {
    const [{ catalog = '', name = '' } = {}] = lineageOf(
      { sql: 'SELECT 1 FROM a.b', ...task },
      undefined,
      aliases,
    ).reads;
    return `${catalog}:${name}`;
  };
  expect(keyOf({ conn_id: 'shop', sql: 'SELECT 1 FROM b' })).toBe('mysql:shop.b');
  expect(keyOf({ conn_id: 'vault', task_type: 'SparkSqlOperator' })).toBe('hive:a.b');
  expect(keyOf({ conn_id: 'vault' })).toBe('vault:a.b');
  expect(keyOf({ conn_id: 'vault' }, { vault: 'hive' })).toBe('hive:a.b');
});

test.each<[Fields, unknown, string?]>([
  [
    { schedule_interval: '@daily', timezone: 19800 },
    { zone: 'UTC+5:30', timetable: { every: '@daily', covers: 'ticks', start: LONG_AGO } },
  ],
  [
    {
      timetable: {
        __type: 'airflow.timetables.assets.AssetOrTimeSchedule',
        __var: { asset_condition: { name: 'x' }, timetable: cron('@daily', 'Trigger') },
      },
    },
    { timetable: { covers: 0 } },
  ],
  [{ schedule_interval: '@once' }, null],
  [
    { schedule_interval: { __type: 'relativedelta', __var: { months: 1 } } },
    null,
    'DeltaDataIntervalTimetable',
  ],
  [{ timetable: cron('H 2 * * *') }, null, 'H 2 * * *'],
  [{ schedule_interval: '@daily', timezone: 'Mars/Olympus' }, null, 'Mars/Olympus'],
])('the schedule of %j', (fields, schedule, subject) => {
  const problems = subject ? [{ kind: 'unknown-timetable', subject }] : [];
  expect(read(fields)).toMatchObject({ schedule, problems });
});

test('one asset starts a DAG alone only where no other is needed', () => {
  const [x, y, z] = ['x', 'y', 'z'].map((name) => ({ name }));
  const asset_condition = {
    __type: 'asset_any',
    objects: [x, { __type: 'asset_all', objects: [y, z] }],
  };
  const { awaited } = read({
    timetable: {
      __type: 'airflow.timetables.simple.AssetTriggeredTimetable',
      __var: { asset_condition },
    },
  });
  expect(awaited.slice(1).map(({ asset, alone }) => `${asset} ${alone}`)).toEqual([
    'x true',
    'y false',
    'z false',
  ]);
});

test('damaged data is no DAG', () => {
  expect([decodeDag('{"dag":', null), decodeDag(null, Buffer.from('not zlib'))]).toEqual([
    null,
    null,
  ]);
});
