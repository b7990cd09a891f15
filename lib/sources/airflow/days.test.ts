import { describe, expect, test } from 'vitest';
import { awaitsStartedRun } from '../../day/restarts';
import { DAY, HOUR, MINUTE, SECOND } from '../../model/time';
import { testEngines } from '../../testing/databases';
import { delayOfDag } from '../../timeline/dag-delay';
import { at, MORNING, type Watcher } from '../dolphinscheduler/testing/watcher';
import type { Fields } from './serialized';
import { cron, HandMade, LONG_AGO, serialized } from './testing/hand-made';

const TWO = at('02:00');
const DAILY = serialized({ timetable: cron('0 2 * * *') });
const ASSET = { name: 'orders', uri: 'hive://orders' };
const ON_ASSET = {
  __type: 'airflow.timetables.simple.AssetTriggeredTimetable',
  __var: { asset_condition: ASSET },
};

function sql(text: string): Fields {
  return { task_id: 'work', task_type: 'HiveOperator', hql: text, schema: 'default' };
}

function told(watcher: Watcher): string[] {
  return watcher
    .plan()
    .steps.map(({ workflow, reason, action }) => `${workflow} ${reason} ${action}`);
}

describe.each(testEngines())('Airflow over several days, on %s', (engine) => {
  test('a slot is missed only where Airflow will not create it', async () => {
    const made = await HandMade.open(engine);
    const hourly = { timetable: cron('0 5-7 * * *', 'Trigger') };
    const next = (due: number): Fields => ({ next_dagrun: due, next_dagrun_create_after: due });
    await made.dag('catches_up', serialized({ ...hourly, catchup: true }), next(at('05:00')));
    await made.dag('latest_only', serialized(hourly), next(at('07:00')));
    await made.dag('ended', serialized({ ...hourly, end_date: at('05:30') / SECOND }));
    await made.dag(
      'starts_later',
      serialized({ ...hourly, start_date: at('06:30') / SECOND }),
      next(at('07:00')),
    );
    await made.dag('deleted', serialized(hourly), { is_stale: true, has_import_errors: true });
    await made.dag('unpaused', serialized(hourly), next(at('07:00')));
    await made.site.insert('log', [{ dag_id: 'unpaused', event: 'patch_dag', dttm: at('06:30') }]);
    const file = {
      relative_fileloc: 'a.py',
      bundle_name: 'b',
      is_stale: true,
      has_import_errors: true,
    };
    await made.dag('broken', serialized({ ...hourly, catchup: true }), {
      ...file,
      ...next(at('05:00')),
    });
    await made.site.insert('import_error', [{ filename: 'a.py', bundle_name: 'b' }]);
    await made.dag('full', serialized(hourly), { max_active_runs: 1, next_dagrun: at('05:00') });
    await made.run('full', {
      due: at('05:00'),
      state: 'running',
      row: { logical_date: at('05:00') },
    });
    await made.dag(
      'plug_in',
      serialized({ timetable: { __type: 'acme.WorkdayTimetable', __var: {} } }),
    );
    await made.run('plug_in', { due: at('07:20') });

    const watcher = await made.site.watch(MORNING);
    const names = [...watcher.snapshot.catalog.workflows.values()].map(({ name }) => name);
    expect(
      Object.fromEntries(names.map((name) => [name, watcher.statuses(name).join(' ')])),
    ).toEqual({
      catches_up: 'queued queued queued',
      latest_only: 'missed missed queued',
      ended: 'missed',
      starts_later: 'queued',
      unpaused: 'queued',
      broken: 'missed missed missed',
      full: 'running missed queued',
      plug_in: 'succeeded',
    });
    const why = (name: string): string => delayOfDag(watcher.snapshot, watcher.workflow(name)).kind;
    expect(['full', 'ended', 'plug_in'].map(why)).toEqual([
      'active-runs',
      'ended',
      'unknown-timetable',
    ]);
  });

  test('a delta follows its runs when Airflow shifts it', async () => {
    const made = await HandMade.open(engine);
    const timetable = {
      __type: 'airflow.timetables.trigger.DeltaTriggerTimetable',
      __var: { delta: 7200 },
    };
    const run = (time: string): Promise<void> =>
      made.run('delta', { due: at(time), row: { logical_date: at(time) } });
    await made.dag('delta', serialized({ timetable }));
    for (const time of ['00:10', '02:25', '04:25']) await run(time);
    const watcher = await made.site.watch(at('06:25:30'));
    const slots = (): number[] => watcher.runs('delta').map((it) => it.at);
    expect(slots().slice(0, 5)).toEqual(
      ['00:10', '00:25', '02:25', '04:25', '06:25'].map((it) => at(it)),
    );
    expect(watcher.statuses('delta').slice(0, 4)).toEqual([
      'succeeded',
      'unknown',
      'succeeded',
      'succeeded',
    ]);

    await run('06:26');
    await made.site.db.run('DELETE FROM dag; DELETE FROM serialized_dag');
    await made.dag('delta', serialized({ timetable }), {
      next_dagrun: at('08:26'),
      next_dagrun_create_after: at('08:26'),
    });
    await watcher.refresh(at('06:30'));
    expect(slots()).toContain(at('08:26'));
    expect(watcher.statuses('delta')).not.toContain('missed');
  });

  test('a run by hand counts for the slot whose logical date and interval it has', async () => {
    const made = await HandMade.open(engine);
    const reads = [sql("SELECT 1 FROM a.b WHERE t < '{{ data_interval_end }}'")];
    const rows = {
      right: {},
      now: { logical_date: at('03:00') },
      early: { data_interval_end: TWO - DAY },
    };
    for (const [name, row] of Object.entries(rows)) {
      await made.dag(name, serialized({ timetable: cron('0 2 * * *') }, reads));
      await made.habit(name, { due: TWO }, 1);
      await made.run(name, {
        due: TWO,
        row: { run_type: 'manual', start_date: at('03:00'), ...row },
      });
    }
    const watcher = await made.site.watch(MORNING);
    expect(watcher.statuses('right')).toEqual(['succeeded']);
    expect(watcher.statuses('now')).toEqual(['missed', 'succeeded']);
    expect(watcher.runs('early')).toMatchObject([{ status: 'missed', note: 'only-partial' }]);
  });

  test('failed runs for different logical dates stay apart, though they overwrite', async () => {
    const made = await HandMade.open(engine);
    const load = sql("INSERT OVERWRITE TABLE a.b PARTITION (dt = '{{ ds }}') SELECT 1");
    await made.dag('load', serialized({ timetable: cron('0 2,3 * * *') }, [load]));
    for (const due of [TWO, at('03:00')]) await made.run('load', { due, state: 'failed' });
    expect(told(await made.site.watch(MORNING))).toEqual([
      'load failed recover',
      'load failed recover',
    ]);
  });

  test('a sensor that really waits for the day before raises no alarm, and can be corrected', async () => {
    const made = await HandMade.open(engine);
    const dag_dependencies = [
      { source: 'slow', target: 'waiter', dependency_type: 'sensor', dependency_id: 'wait' },
    ];
    const tasks = [
      { task_id: 'wait', task_type: 'ExternalTaskSensor', downstream_task_ids: ['work'] },
      { task_id: 'work' },
    ];
    await made.dag('slow', DAILY);
    await made.dag('waiter', serialized({ timetable: cron('0 2 * * *'), dag_dependencies }, tasks));
    await made.habit('slow', { due: TWO + DAY, tasks: [['work', 0, 60]] }, 9);
    await made.habit(
      'waiter',
      {
        due: TWO + DAY,
        tasks: [
          ['wait', 0, 1],
          ['work', 1, 2],
        ],
      },
      9,
    );
    const watcher = await made.site.watch(MORNING);
    const { snapshot } = watcher;
    expect([...snapshot.findings.keys()]).toEqual([]);
    expect(snapshot.upstreamsOf(watcher.runs('waiter')[0]!)).toMatchObject([
      { run: { slot: TWO - DAY } },
    ]);

    const rule = {
      upstream: 'af~slow',
      downstream: 'af~waiter',
      effect: 'add',
      daysBack: 2,
      by: '',
      at: 0,
    } as const;
    await watcher.decide(rule);
    const links = watcher.snapshot.upstreamsOf(watcher.runs('waiter')[0]!);
    expect(links.find(({ edge }) => edge.kind === 'declared')).toMatchObject({
      edge: { window: { kind: 'sensor', daysBack: 2 } },
      run: { slot: TWO - 2 * DAY },
    });
  });

  describe('with a DAG that an asset starts', () => {
    async function chain(): Promise<HandMade> {
      const made = await HandMade.open(engine);
      await made.dag(
        'producer',
        serialized({ timetable: cron('0 2 * * *') }, [
          { task_id: 'work', outlets: [{ __var: ASSET }] },
        ]),
      );
      await made.dag(
        'consumer',
        serialized({ timetable: ON_ASSET }, [sql('INSERT OVERWRITE TABLE a.b SELECT 1')]),
      );
      await made.dag(
        'reader',
        serialized({ timetable: cron('0 4 * * *') }, [sql('INSERT INTO a.c SELECT * FROM a.b')]),
      );
      await made.habit('producer', { due: TWO });
      await made.habit('consumer', { due: TWO + 2 * MINUTE, row: byAsset });
      await made.habit('reader', { due: at('04:00') + DAY }, 7);
      return made;
    }
    const byAsset = { run_type: 'asset_triggered', logical_date: null, data_interval_end: null };

    test('a reader of its table is stale when the producer failed, and held until it has run', async () => {
      const made = await chain();
      await made.run('producer', { due: TWO, state: 'failed' });
      const watcher = await made.site.watch(MORNING);
      expect(told(watcher)).toEqual(['producer failed recover', 'reader stale rerun']);

      await made.site.db.run("DELETE FROM dag_run WHERE state = 'failed'");
      await made.run('producer', { due: TWO, tasks: [['work', 335, 336]] });
      await watcher.refresh(at('07:37'));
      const held = (): boolean => awaitsStartedRun(watcher.snapshot, watcher.runs('reader')[0]!);
      expect([told(watcher), held()]).toEqual([['reader stale rerun'], true]);
      await made.run('consumer', { due: at('07:37'), row: byAsset });
      await watcher.refresh(at('07:40'));
      expect([told(watcher), held()]).toEqual([['reader stale rerun'], false]);
    });

    test('its own failure is cleared, and is not hidden by the next day', async () => {
      const made = await chain();
      // In Python, so that no later run is known to overwrite what it writes.
      await made.edit('consumer', serialized({ timetable: ON_ASSET }), LONG_AGO + HOUR);
      await made.site.db.run("UPDATE dag_run SET state = 'failed' WHERE id = 12");
      await made.run('producer', { due: TWO });
      await made.run('consumer', { due: TWO + 2 * MINUTE, row: byAsset });
      const watcher = await made.site.watch(MORNING);
      expect(watcher.plan('2026-06-01').steps).toMatchObject([
        { workflow: 'consumer', action: 'recover' },
      ]);
    });
  });
});
