import { mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, it, vi } from 'vitest';
import { DAY, daySpan, MINUTE } from '../model/time';
import { dependentOn, handMade } from '../sources/dolphinscheduler/testing/schedulers';
import { at, MORNING, watch, ZONE } from '../sources/dolphinscheduler/testing/watcher';
import { parseSettings } from './settings';

const folder = mkdtempSync(path.join(tmpdir(), 'rerunway-sources-'));
afterAll(() => rmSync(folder, { recursive: true }));

function config(sources) {
  const file = path.join(folder, 'rerunway.json');
  writeFileSync(file, JSON.stringify({ sources }));
  return { RERUNWAY_CONFIG: file };
}

const hive = (sql) => ({ params: JSON.stringify({ rawScript: `hive -e "${sql}"` }) });

/** Both use the same codes and instance ids. `report` in the second reads what `load` writes. */
async function twoSchedulers() {
  const first = await handMade('sqlite');
  const second = await handMade('sqlite', { version: '3.4', zone: 'UTC' });
  const load = await first.workflow('load', '0 0 2 * * ?', {
    tasks: [hive('insert overwrite table ods.orders select * from raw.orders')],
  });
  await first.instance(load, at('02:00'), 'failed');
  const inUtc = { timezone_id: 'UTC' };
  const report = await second.workflow('report', '0 0 20 * * ?', {
    tasks: [hive('insert overwrite table ads.daily select * from ods.orders')],
    schedule: inUtc,
  });
  await second.instance(report, at('04:00'), 'succeeded');
  const mail = await second.workflow('mail', '0 0 21 * * ?', {
    tasks: [dependentOn(report.code)],
    schedule: inUtc,
  });
  await second.instance(mail, at('05:00'), 'succeeded');
  const source = { id: 'east', kind: 'dolphinscheduler', url: second.url, zone: 'UTC' };
  const environment = { ...config([source]), RERUNWAY_SOURCE_ZONE: ZONE };
  return { first, second, environment };
}

function takeAway(url) {
  const file = url.replace(/^file:(\/\/)?/, '');
  renameSync(file, `${file}.away`);
  return () => renameSync(`${file}.away`, file);
}

it('makes one plan across sources whose codes and ids collide', async () => {
  const { first, environment } = await twoSchedulers();
  const watcher = await watch(first.url, { environment });
  const { steps } = watcher.plan();

  expect(watcher.snapshot.zone).toBe(ZONE);
  expect(steps.map(({ workflowCode, project, reason }) => [workflowCode, project, reason])).toEqual(
    [
      ['1000', '数仓', 'failed'],
      ['east~1000', 'east/数仓', 'stale'],
      ['east~3000', 'east/数仓', 'stale'],
    ],
  );
  expect(steps.map(({ after }) => after)).toEqual([[], [steps[0].id], [steps[1].id]]);
  expect(watcher.snapshot.schedulerOf('east~1000')).toMatchObject({ version: '3.4', zone: 'UTC' });
  expect(watcher.monitor.status().fresh).toBe(true);
});

it('follows a change in a source with an id', async () => {
  const { first, second, environment } = await twoSchedulers();
  const watcher = await watch(first.url, { environment });
  const report = { id: 1, code: '1000', taskCodes: [] };
  await second.instance(report, at('04:00'), 'running', { start_time: MORNING });
  await watcher.refresh(MORNING + MINUTE);

  expect(watcher.statuses('report')).toEqual(['running']);
  expect(watcher.statuses('load')).toEqual(['failed']);
});

it('shows the others while one is down from the start, but never as fresh', async () => {
  const { first, second, environment } = await twoSchedulers();
  const bringBack = takeAway(second.url);
  const watcher = await watch(first.url, { environment });

  expect(watcher.plan().steps.map(({ workflow }) => workflow)).toEqual(['load']);
  expect(watcher.monitor.status()).toMatchObject({ ready: true, fresh: false });
  expect(watcher.monitor.statusOf('1000').fresh).toBe(true);
  expect(watcher.monitor.statusOf('east~1000').problem.message).toContain('sources[east].url');

  bringBack();
  await watcher.refresh();
  expect(watcher.plan().steps).toHaveLength(3);
  expect(watcher.monitor.status().fresh).toBe(true);
});

it('cuts every source’s days in the first one’s zone once that can be read', async () => {
  const { first, environment } = await twoSchedulers();
  const bringBack = takeAway(first.url);
  const watcher = await watch(first.url, { environment });
  expect(watcher.snapshot.zone).toBe('UTC');

  bringBack();
  await watcher.refresh();
  expect(watcher.snapshot.zone).toBe(ZONE);
  expect(watcher.runs('report').map(({ slot }) => slot)).toEqual([at('04:00')]);
  expect(watcher.plan().steps).toHaveLength(3);
});

it('finds a reader that came too early, though its source was read after the writer’s', async () => {
  const createdAt = at('00:00') - 4 * DAY;
  const [first, second] = [
    await handMade('sqlite', { createdAt }),
    await handMade('sqlite', { createdAt }),
  ];
  const load = await first.workflow('load', '0 0 2 * * ?', {
    tasks: [hive('insert overwrite table ods.orders select * from raw.orders')],
  });
  const report = await second.workflow('report', '0 0 4 * * ?', {
    tasks: [hive('insert overwrite table ads.daily select * from ods.orders')],
  });
  for (const back of [4, 3, 2, 1]) {
    await first.instance(load, at('02:00') - back * DAY, 'succeeded');
    await second.instance(report, at('04:00') - back * DAY, 'succeeded');
  }
  const source = { id: 'west', kind: 'dolphinscheduler', url: second.url, zone: ZONE };
  const environment = { ...config([source]), RERUNWAY_SOURCE_ZONE: ZONE };
  const watcher = await watch(first.url, { environment, now: at('01:00') });

  await first.instance(load, at('02:00'), 'succeeded', { end_time: at('04:30') });
  await second.instance(report, at('04:00'), 'succeeded');
  watcher.now = MORNING;
  await watcher.monitor.refresh(load.code);
  await watcher.refresh();
  expect(watcher.plan().steps).toMatchObject([{ workflow: 'report', reason: 'stale' }]);
});

it('shows no old day without a source that has only just failed to give it', async () => {
  const { first, environment } = await twoSchedulers();
  const { monitor } = await watch(first.url, { environment });
  vi.spyOn(monitor.sourceNamed('east')!, 'readHistory').mockImplementation(() => {
    throw new Error('timed out');
  });
  const old = daySpan('2026-04-01', ZONE);

  expect(await monitor.glance(old)).toBeNull();
  expect(monitor.status().fresh).toBe(false);
  expect([...(await monitor.glance(old))!.catalog.workflows.keys()]).toEqual(['1000']);
});

it('keeps plans under the same key when a source is added', async () => {
  const { first, environment } = await twoSchedulers();
  const [alone, joined] = [await watch(first.url), await watch(first.url, { environment })];
  expect(joined.monitor.sourceId).toBe(alone.monitor.sourceId);
});

const AIRFLOW = { id: 'air', kind: 'airflow', url: 'postgresql://u:secret@host/airflow' };

it.each([
  ['twice the same id', [AIRFLOW, AIRFLOW], {}, '"id" of its own'],
  ['an Airflow with no id', [{ ...AIRFLOW, id: undefined }], {}, 'an "id"'],
  ['an unknown zone', [{ ...AIRFLOW, zone: 'Asia/Beijing' }], {}, 'sources.0.zone'],
  ['execution with no account', [AIRFLOW], { RERUNWAY_EXECUTE: 'on' }, '"password" for air'],
])('refuses %s', (_, sources, more, cause) => {
  expect(() => parseSettings({ ...config(sources), ...more })).toThrow(cause);
});

it('executes only when switched on, on the real clock, where not opted out', () => {
  const source = { RERUNWAY_SOURCE: 'mysql://u:p@host/ds', RERUNWAY_SOURCE_API: 'http://host/ds' };
  const able = {
    ...source,
    RERUNWAY_SOURCE_TOKEN: 'token',
    ...config([{ ...AIRFLOW, execute: false }]),
  };
  const executing = (more) => parseSettings({ ...able, ...more }).sources.map((it) => it.execute);

  expect(executing({})).toEqual([false, false]);
  expect(executing({ RERUNWAY_EXECUTE: 'on' })).toEqual([true, false]);
  expect(executing({ RERUNWAY_EXECUTE: 'on', RERUNWAY_NOW: '2026-06-02T00:00:00Z' })).toEqual([
    false,
    false,
  ]);
});
