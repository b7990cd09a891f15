import { describe, expect, it, onTestFinished } from 'vitest';
import { daySpan, type Instant, MINUTE, SECOND } from '../../model/time';
import { testEngines } from '../../testing/databases';
import { COMMAND, STATE } from './codes';
import type { Simulation } from './demo/simulation';
import { openDolphinScheduler } from './source';
import { handMade, simulated } from './testing/schedulers';
import { relayTo } from './testing/server-access';
import { at, carryOut, MORNING, TODAY, watch, type Watcher, ZONE } from './testing/watcher';

const YESTERDAY = '2026-06-01';

async function playTo(simulation: Simulation, watcher: Watcher, now: Instant): Promise<void> {
  await simulation.advanceTo(now);
  await watcher.refresh(now);
}

async function expectSameAsFreshRead(watcher: Watcher, url: string): Promise<void> {
  const fresh = (await watch(url, { now: watcher.now })).everything();
  const { runs, findings } = watcher.everything();
  expect(watcher.problem).toBeNull();
  expect([...runs].filter(([id, run]) => fresh.runs.get(id) !== run)).toEqual([]);
  expect(runs.size).toBe(fresh.runs.size);
  expect(findings).toEqual(fresh.findings);
}

describe.each(testEngines())('refreshing from %s', (engine) => {
  it('follows a night, over midnight, and ends where a fresh read does', async () => {
    const start = at('23:50:01', YESTERDAY);
    const { url, simulation } = await simulated(engine, { now: start, outage: false });
    const watcher = await watch(url, { now: start });
    for (let now = start; now < at('01:30'); now += 11 * MINUTE + 13 * SECOND) {
      await playTo(simulation, watcher, now);
      const { date, counts } = simulation.truth();
      expect(watcher.counts(date)).toEqual(counts[date]);
    }
    await expectSameAsFreshRead(watcher, url);
  });

  it('leaves a snapshot as it was, however many refreshes follow', async () => {
    const { url, simulation } = await simulated(engine);
    const [watcher, unrefreshed] = [await watch(url), await watch(url)];
    const { snapshot } = watcher;
    for (const { action, workflowCode, slot, instanceId } of watcher.plan().steps)
      if (action !== 'wait') simulation.request({ action, workflowCode, slot, instanceId });
    for (const time of ['07:40:30', '08:30:30']) await playTo(simulation, watcher, at(time));

    const today = (it) =>
      [...it.catalog.workflows.keys()]
        .flatMap((code) => it.runsOf(code, daySpan(TODAY, ZONE)))
        .map((run) => [run, run.instance && it.attemptsOf(run.instance)]);
    expect(today(watcher.snapshot)).not.toEqual(today(snapshot));
    expect(today(snapshot)).toEqual(today(unrefreshed.snapshot));
  });

  it('notices an edit of a description or a project’s name that moves no version or time', async () => {
    const { url, db } = await simulated(engine);
    const watcher = await watch(url);
    const { code, project } = watcher.workflow('财务日结');
    await db.execute(
      `UPDATE t_ds_process_definition SET description = '月结' WHERE code = ${code}`,
    );
    await watcher.refresh(MORNING);
    expect(watcher.workflow('财务日结').description).toBe('月结');
    await db.execute(`UPDATE t_ds_project SET name = 'ledger' WHERE code = ${project.code}`);
    await watcher.refresh(MORNING);
    expect(watcher.workflow('财务日结').project.name).toBe('ledger');
  });

  it.each(['2.0', '3.2', '3.4'] as const)(
    'sees %s rerun, recover, resume and backfill runs from hours or a day ago',
    async (version) => {
      const { url, simulation } = await simulated(engine, { version });
      const watcher = await watch(url);
      const repairs = [
        ['rerun', '财务日结', YESTERDAY],
        ['recover', 'ods_trade_payment', TODAY],
        ['resume', 'dwd_user_profile_di', TODAY],
        ['backfill', 'ods_supply_delivery', TODAY],
      ] as const;
      const runs = () => repairs.map(([, name, date]) => watcher.runs(name, date)[0]!);
      const statuses = () => runs().map(({ status }) => status);
      const before = runs();
      expect(statuses()).toEqual(['succeeded', 'failed', 'stopped', 'missed']);

      for (const [index, { workflowCode, slot, instance }] of before.entries()) {
        const action = repairs[index]![0];
        simulation.request({ action, workflowCode, slot, instanceId: instance?.id ?? null });
      }
      await playTo(simulation, watcher, MORNING);
      expect(statuses()).toEqual(Array(4).fill('queued'));
      await playTo(simulation, watcher, MORNING + SECOND);
      expect(runs().map(({ instance }) => [instance?.state, instance?.endedAt])).toEqual(
        Array(4).fill(['running', null]),
      );
      await playTo(simulation, watcher, MORNING + MINUTE);
      expect(statuses()).toEqual(Array(4).fill('succeeded'));

      const [rerun, recovered] = runs();
      expect(rerun?.slot).toBe(before[0]?.slot);
      expect(rerun?.instance).toMatchObject({
        id: before[0]?.instance?.id,
        startedAt: MORNING + SECOND,
      });
      expect(recovered?.instance?.startedAt).toBe(before[1]?.instance?.startedAt);
      await expectSameAsFreshRead(watcher, url);
    },
  );

  it.each(['2.0', '3.4'] as const)(
    'finds nothing left once a plan is carried out on %s',
    async (version) => {
      const { url, simulation } = await simulated(engine, { version, days: 7 });
      const watcher = await watch(url);
      await carryOut(watcher, {
        perform: async (repair) => simulation.request(repair),
        playTo: (now) => playTo(simulation, watcher, now),
      });

      expect(watcher.plan().steps.map(({ workflow, reason }) => `${workflow} ${reason}`)).toEqual(
        [],
      );
      await expectSameAsFreshRead(watcher, url);
    },
  );

  it('sees an old success that was rerun and finished between two refreshes', async () => {
    const { url, simulation } = await simulated(engine, { version: '3.4' });
    const watcher = await watch(url);
    const { workflowCode, slot, instance } = watcher.runs('ods_trade_cart', YESTERDAY)[0]!;
    simulation.request({ action: 'rerun', workflowCode, slot, instanceId: instance!.id });
    await playTo(simulation, watcher, MORNING + MINUTE);

    expect(watcher.runs('ods_trade_cart', YESTERDAY)[0]?.instance?.runTimes).toBe(2);
    await expectSameAsFreshRead(watcher, url);
  });

  it('sees a success that was rerun and failed before any task began', async () => {
    const scheduler = await handMade(engine);
    const load = await scheduler.workflow('load', '0 0 2 * * ? *');
    const id = await scheduler.instance(load, at('02:00'), 'succeeded');
    const watcher = await watch(scheduler.url);
    for (let refreshes = 0; refreshes < 4; refreshes++) await watcher.refresh();
    await scheduler.db.update('t_ds_workflow_instance', id, { state: STATE.failed, run_times: 2 });
    await watcher.refresh();

    expect(watcher.statuses('load')).toEqual(['failed']);
  });

  it('learns that old instances were purged, so that their slots are not missed', async () => {
    const scheduler = await handMade(engine);
    const load = await scheduler.workflow('load', '0 0 2 * * ? *');
    const old = await scheduler.instance(load, at('02:00', '2026-05-01'), 'succeeded');
    await scheduler.instance(load, at('02:00'), 'succeeded');
    const source = await openDolphinScheduler({ url: scheduler.url, zone: null, apiUrl: null });
    onTestFinished(() => source.close());
    await scheduler.db.delete('t_ds_workflow_instance', 'id', [old]);

    expect(await source.stillValid()).toBe(true);
    expect(source.historyFrom).toBe(at('02:00:01'));
  });

  it('drops a failed instance that was deleted, but does not unlearn a success', async () => {
    const scheduler = await handMade(engine);
    const load = await scheduler.workflow('load', '0 0 1,2 * * ? *');
    const ids = [
      await scheduler.instance(load, at('01:00'), 'succeeded'),
      await scheduler.instance(load, at('02:00'), 'failed'),
    ];
    const watcher = await watch(scheduler.url);
    await scheduler.db.delete('t_ds_workflow_instance', 'id', ids);
    await watcher.refresh();

    expect(watcher.statuses('load')).toEqual(['succeeded', 'missed']);
  });

  it('sees an instance that commits after one with a higher id', async () => {
    const scheduler = await handMade(engine);
    const load = await scheduler.workflow('load', '0 0 1,2,3 * * ? *');
    await scheduler.instance(load, at('01:00'), 'succeeded', { id: 5000 });
    const watcher = await watch(scheduler.url, { environment: { RERUNWAY_SOURCE_ZONE: ZONE } });
    await scheduler.instance(load, at('03:00'), 'succeeded', { id: 9000 });
    await watcher.refresh();
    await scheduler.instance(load, at('02:00'), 'failed', { id: 8000 });
    await watcher.refresh();

    expect(watcher.statuses('load')).toEqual(['succeeded', 'failed', 'succeeded']);
  });

  it('sees a failed task that someone forced to succeed', async () => {
    const scheduler = await handMade(engine);
    const load = await scheduler.workflow('load', '0 0 1 * * ? *');
    const id = await scheduler.instance(load, at('01:00'), 'failed');
    const attempt = await scheduler.attempt(id, load.taskCodes[0], 'failed', at('01:00:01'));
    await scheduler.attempt(id + 5000, '1', 'succeeded', at('07:00'));
    const watcher = await watch(scheduler.url);
    await scheduler.db.update('t_ds_task_instance', attempt, { state: STATE.forcedSuccess });
    await scheduler.db.update('t_ds_workflow_instance', id, { state: STATE.succeeded });
    await watcher.refresh();

    expect(watcher.statuses('load')).toEqual(['succeeded']);
    await expectSameAsFreshRead(watcher, scheduler.url);
  });

  it('keeps a rerun’s start when a recovery follows it in 3.2', async () => {
    const scheduler = await handMade(engine, { version: '3.2' });
    await scheduler.instance(
      await scheduler.workflow('load', '0 0 1 * * ? *'),
      at('01:00'),
      'succeeded',
      {
        ...{
          start_time: at('06:00'),
          restart_time: at('06:20'),
          end_time: at('06:30'),
          run_times: 3,
        },
        command_type: COMMAND.START_FAILURE_TASK_PROCESS,
        history_cmd: 'SCHEDULER,REPEAT_RUNNING,START_FAILURE_TASK_PROCESS',
      },
    );
    expect((await watch(scheduler.url)).runs('load')[0]?.instance?.startedAt).toBe(at('06:00'));
  });

  it('loads a day from before the lookback when asked', async () => {
    const { url, truth } = await simulated(engine, { days: 12 });
    const { monitor } = await watch(url);
    const date = '2026-05-22';
    const rows = (await monitor.snapshot(daySpan(date, ZONE)))?.rowsOf(date) ?? [];
    const { succeeded, failed } = truth.counts[date]!;
    expect(rows.reduce((sum, row) => sum + row.times.length, 0)).toBe(succeeded + failed);
  });
});

describe.each(testEngines())('losing touch with %s', (engine) => {
  it('keeps the last data with its age, adds no misses, and catches up afterwards', async () => {
    const { url, db, simulation } = await simulated(engine);
    const rename = (from: string, to: string) => db.execute(`ALTER TABLE ${from} RENAME TO ${to}`);
    const link =
      engine === 'sqlite'
        ? {
            url,
            cut: () => rename('t_ds_schedules', 'away'),
            restore: () => rename('away', 't_ds_schedules'),
          }
        : await relayTo(url);
    const watcher = await watch(link.url);
    const { failed, missed } = watcher.counts();

    await link.cut();
    await playTo(simulation, watcher, at('09:00:30'));
    expect(watcher.problem?.code).toBe(engine === 'sqlite' ? 'no-tables' : 'unreachable');
    expect(watcher.monitor.status()).toMatchObject({ readAt: MORNING, fresh: false });
    expect(watcher.counts()).toMatchObject({ failed, missed });
    expect(watcher.counts().unknown).toBeGreaterThan(30);

    await link.restore();
    // A pool may hand out one more dead connection.
    await watcher.refresh();
    await watcher.refresh();
    expect(watcher.monitor.status()).toMatchObject({ problem: null, fresh: true });
    expect(watcher.counts()).toEqual(simulation.truth().counts[TODAY]);
  });

  it.each(['2.0', '3.2'] as const)(
    'a copy of %s that lags adds no misses and never reads as fresh',
    async (version) => {
      const { url, truth } = await simulated(engine, { version, outage: false, now: at('01:01') });
      const watcher = await watch(url);

      expect(watcher.monitor.status()).toMatchObject({ fresh: false, silentSince: at('01:02') });
      expect(watcher.counts()).toMatchObject({
        missed: 0,
        succeeded: truth.counts[TODAY]?.succeeded,
      });
    },
  );
});
