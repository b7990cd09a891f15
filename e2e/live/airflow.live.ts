import { appendFileSync, copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { DateTime } from 'luxon';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Snapshot } from '@/lib/day/types';
import { Desk } from '@/lib/executor/testing/desk';
import { DAY, HOUR, isoInstant, MINUTE, SECOND, type Instant } from '@/lib/model/time';
import { isDone } from '@/lib/plan/progress';
import { checkApi } from '@/lib/sources/airflow/check-api';
import * as expected from '@/lib/sources/airflow/testing/expected';
import type { Commander, Order } from '@/lib/sources/commander';
import { Recorder } from './airflow/recorder';
import { LiveAirflow } from './airflow/server';
import { sleepUntil, waitUntil } from './wait';

const { SOURCE_ID, runsOf } = expected;
const PROGRAMS = process.env.LIVE_AIRFLOW?.split(',') ?? [];
const ZONES = ['Asia/Shanghai', 'Asia/Dubai', 'America/Bogota'];
const PATIENCE_SECONDS = 600;

/** Far enough ahead to parse the DAGs first, and with a minute of the same hour on either side. */
function nextGap(): Instant {
  let gap = Math.ceil((Date.now() + 50 * SECOND) / MINUTE) * MINUTE;
  while (gap % HOUR === 0 || (gap + MINUTE) % HOUR === 0) gap += MINUTE;
  return gap;
}

if (PROGRAMS.length === 0) test.skip('Airflow: name its programs in LIVE_AIRFLOW');

describe.each(PROGRAMS)('an outage in %s', (program) => {
  let airflow: LiveAirflow;
  let desk: Desk;
  let recorder: Recorder;
  let gap: Instant;

  const look = async (): Promise<Snapshot> => {
    await desk.monitor.settle();
    expect(desk.monitor.status().problem).toBeNull();
    return (await desk.monitor.snapshot())!;
  };
  const commander = (): Commander => desk.monitor.commanderOf(`${SOURCE_ID}~report`)!;
  const order = (action: Order['action'], dagId: string, more: Partial<Order>): Order => ({
    ...{ id: 'by-the-test', action, workflowCode: `${SOURCE_ID}~${dagId}` },
    ...{ slot: null, instanceId: null, ...more },
  });
  const journal = (): Record<'task' | 'logical' | 'from' | 'to', string>[] =>
    readFileSync(airflow.file('journal.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  const finished = (count: number): Promise<void> =>
    waitUntil(
      `${count} runs had ended`,
      async () => {
        const rows = await airflow.db.query('SELECT state FROM dag_run');
        return (
          rows.length >= count &&
          rows.every(({ state }) => state === 'success' || state === 'failed')
        );
      },
      PATIENCE_SECONDS,
    );

  beforeAll(async () => {
    airflow = new LiveAirflow(program);
    await airflow.start();
    gap = nextGap();
    const zone = ZONES.find(
      (it) => Math.abs(DateTime.fromMillis(gap, { zone: it }).hour - 12) < 9,
    )!;
    writeFileSync(airflow.file('stage.json'), JSON.stringify({ zone, gap: isoInstant(gap) }));
    writeFileSync(airflow.file('outage'), '');
    copyFileSync(
      path.join(import.meta.dirname, 'airflow/dags/warehouse.py'),
      airflow.file('dags/warehouse.py'),
    );
    await airflow.cli('dags', 'reserialize');
    expect(Date.now(), 'the DAGs were parsed in time').toBeLessThan(gap);

    const source = { id: SOURCE_ID, kind: 'airflow', url: airflow.readerUrl, api: airflow.apiUrl };
    const config = {
      sources: [{ ...source, ...airflow.account }],
      graceMinutes: 0.2,
      refreshSeconds: 2,
    };
    writeFileSync(airflow.file('rerunway.json'), JSON.stringify(config));
    const environment = {
      RERUNWAY_CONFIG: airflow.file('rerunway.json'),
      RERUNWAY_STORE: `file:${airflow.file('rerunway.db')}`,
      RERUNWAY_EXECUTE: 'on',
    };
    desk = await Desk.open(environment, Date.now);
    recorder = new Recorder(airflow, { zone, gap });
  });

  afterAll(async () => {
    await desk?.close();
    await airflow.stop();
  });

  test('while the scheduler is down, what it will make up for is left to it', async () => {
    await sleepUntil(gap + MINUTE + 15 * SECOND);
    expected.expectSchedulerDown(await look());
    await recorder.take('down');
    for (const dagId of ['catches_up', 'skips_ahead']) {
      for (const slot of [gap, gap + MINUTE])
        expect(await commander().inspect(order('backfill', dagId, { slot }))).toEqual({
          obstacle: 'under-way',
        });
    }
    expect(await commander().inspect(order('backfill', 'paused', { slot: gap }))).toEqual({
      obstacle: 'offline',
    });
  });

  test('once it is back, the plan holds what failed, is stale or is missing', async () => {
    // Parsing the DAGs again is what makes Airflow pass over a slot.
    await airflow.cli('dags', 'reserialize');
    airflow.startScheduler();
    await finished(10);
    await recorder.take('outage');
    expected.expectOutage(await look(), gap);
  });

  test('one confirmation repairs it in order, for the right dates, and starts nothing twice', async () => {
    rmSync(airflow.file('outage'));
    const before = journal().length;
    const plan = (await desk.makePlan({ span: { from: gap - 2 * HOUR, to: gap + HOUR } }))!;
    expect(await desk.confirm(plan, 'all')).toBe(true);
    desk.monitor.start();
    desk.executor.start();
    await waitUntil(
      'every step was done',
      async () => {
        const { steps } = await desk.view(plan);
        expect(steps.filter(({ attention }) => attention)).toEqual([]);
        return steps.every(({ state }) => isDone(state));
      },
      PATIENCE_SECONDS,
    );
    await finished(13);
    await desk.executor.stop();
    await recorder.take('repaired');
    expected.expectRepaired(await look());
    const verdicts = (await desk.view(plan)).steps.map((it) => [
      it.workflow,
      it.state.verdict?.kind,
    ]);
    expect(Object.fromEntries(verdicts)).toEqual({
      ...{
        load_orders: 'verified',
        report: 'verified',
        waiter: 'verified',
        skips_ahead: 'verified',
      },
      ...{ publish: 'superseded', notify: 'superseded' },
    });

    const lines = journal().slice(before);
    const tasks = lines.map(({ task }) => task);
    const chain = ['load_orders.write', 'report.build', 'publish.work'];
    expect(tasks.toSorted()).toEqual(
      [...chain, 'notify.work', 'skips_ahead.work', 'waiter.work'].sort(),
    );
    expect(tasks.filter((task) => chain.includes(task))).toEqual(chain);
    expect(tasks.indexOf('waiter.work')).toBeGreaterThan(tasks.indexOf('load_orders.write'));
    const intervals: [string, Instant, number][] = [
      ['load_orders.write', gap - 20 * MINUTE, DAY],
      ['waiter.work', gap - 20 * MINUTE, DAY],
      ['report.build', gap - 10 * MINUTE, DAY],
      ['skips_ahead.work', gap, MINUTE],
    ];
    for (const [task, due, length] of intervals) {
      const { logical, from, to } = lines[tasks.indexOf(task)]!;
      expect([logical, from, to].map(Date.parse), task).toEqual([due - length, due - length, due]);
    }
  });

  test('a whole clear leaves alone the DAGs that its markers name', async () => {
    const instanceId = runsOf(await look(), 'load_orders')[0]!.instance!.id;
    const clear = order('rerun', 'load_orders', { instanceId });
    const { baseline } = (await commander().inspect(clear)) as { baseline: string };
    expect(await commander().trace(clear, baseline)).toBe('absent');
    expect(await commander().send(clear)).toEqual({ kind: 'accepted' });
    expect(await commander().trace(clear, baseline)).not.toBe('absent');
    await finished(13);
    expect(runsOf(await look(), 'waiter')).toMatchObject([{ instance: { runTimes: 2 } }]);
  });

  test('a second run for a logical date, and a wrong password, are refused', async () => {
    const again = await commander().send(order('backfill', 'skips_ahead', { slot: gap }));
    expect(again).toMatchObject({
      kind: 'refused',
      message: expect.stringContaining('exists already'),
    });
    const options = { url: airflow.readerUrl, zone: null, apiUrl: airflow.apiUrl };
    await expect(checkApi({ ...options, username: 'admin', password: 'wrong' })).rejects.toThrow(
      /Check the password/,
    );
  });

  test('a DAG whose file no longer imports stays in sight', async () => {
    await airflow.cli('dags', 'unpause', 'report');
    appendFileSync(
      airflow.file('dags/warehouse.py'),
      '\nraise ImportError("canary-never-select")\n',
    );
    await waitUntil(
      'Airflow had seen the error',
      async () => (await airflow.db.query('SELECT 1 FROM dag WHERE has_import_errors')).length > 0,
      PATIENCE_SECONDS,
    );
    await recorder.take('broken');
    expected.expectImportError(await look());
  });
});
