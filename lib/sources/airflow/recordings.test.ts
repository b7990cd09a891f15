import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { runId } from '../../model/run';
import { DAY, MINUTE } from '../../model/time';
import { stepDates } from '../../plan/step-dates';
import { verifier } from '../../plan/verify';
import { testEngines } from '../../testing/databases';
import { delayOfDag } from '../../timeline/dag-delay';
import { runDetail } from '../../timeline/run-detail';
import { changed } from '../dolphinscheduler/testing/server-access';
import * as expected from './testing/expected';
import { documentedGrants } from './testing/recording';
import { Site, VERSIONS } from './testing/site';

const { planOf, runsOf } = expected;

/** An account with the manual's grants. SQLite has none. */
async function readerUrl({ db, url }: Site, version: string): Promise<string> {
  if (db.engine === 'sqlite') return url;
  const username = `reader_${randomUUID().slice(0, 8)}`;
  const [account, identified, schema] =
    db.engine === 'mysql'
      ? [`${username}@'127.0.0.1'`, 'IDENTIFIED BY', '`schema`']
      : [username, 'PASSWORD', 'schema'];
  const grants = documentedGrants(version, account).join(';').replace('schema', schema);
  await db.run(`CREATE USER ${account} ${identified} 'secret'; ${grants}`);
  return changed(url, { username, password: 'secret' });
}

const cases = testEngines().flatMap((engine) => VERSIONS.map((it) => [it, engine] as const));

describe.each(cases)('rows recorded from Airflow %s, on %s', (version, engine) => {
  test('an outage is followed from the scheduler being down to its repair', async () => {
    const site = await Site.open(engine, version);
    const watcher = await site.watch(await site.replay('down'), {
      url: await readerUrl(site, version),
    });
    expect(watcher.snapshot.scheduler).toMatchObject({
      kind: 'airflow',
      version: version.replace(/\.\d+$/, ''),
    });
    expected.expectSchedulerDown(watcher.snapshot);
    expect(delayOfDag(watcher.snapshot, watcher.workflow('catches_up'))).toMatchObject({
      kind: 'behind',
      due: site.recording.gap,
    });
    expect(delayOfDag(watcher.snapshot, watcher.workflow('paused'))).toEqual({ kind: 'paused' });

    await watcher.refresh(await site.replay('outage'));
    expected.expectOutage(watcher.snapshot, site.recording.gap);
    const steps = planOf(watcher.snapshot).steps.map((step, position) => ({
      ...step,
      position,
      addedAt: watcher.now,
    }));

    await watcher.refresh(await site.replay('repaired'));
    expected.expectRepaired(watcher.snapshot);
    const verdictOn = verifier(steps, watcher.snapshot, new Map());
    expect(steps.map((step) => verdictOn(step, {})?.kind)).toEqual(
      steps.map(({ action }) => (action === 'wait' ? 'superseded' : 'verified')),
    );
    // Following the changes ends where reading afresh does.
    expect((await site.watch(watcher.now)).everything()).toEqual(watcher.everything());

    await watcher.refresh(await site.replay('broken'));
    expected.expectImportError(watcher.snapshot);
    expect(delayOfDag(watcher.snapshot, watcher.workflow('report'))).toEqual({
      kind: 'import-error',
    });
  });

  test('edges, tasks, dates and links are as the DAG file has them', async () => {
    const site = await Site.open(engine, version);
    const watcher = await site.watchOutage({ api: 'http://127.0.0.1:8080/base/' });
    const { snapshot, monitor } = watcher;
    const into = (name: string): unknown => snapshot.graph.into.get(`af~${name}`);
    expect(into('report')).toMatchObject([
      {
        upstream: 'af~load_orders',
        table: { catalog: 'hive', name: 'dwd.orders' },
        window: { kind: 'days', first: 0, last: 0 },
      },
    ]);
    expect(into('waiter')).toMatchObject([
      { writingTask: 'write', readingTask: 'wait', window: { kind: 'sensor', daysBack: null } },
    ]);
    expect(into('publish')).toMatchObject([
      { writingTask: 'build', window: { asset: 'hive://warehouse/ads/report' } },
    ]);
    expect(into('notify')).toMatchObject([
      { writingTask: 'start_notify', window: { asset: null } },
    ]);
    expect(snapshot.graph.tables.get('hive:ads.report')?.writers).toEqual(['af~report']);
    expect(snapshot.graph.blindSpots).toContainEqual(
      expect.objectContaining({ task: 'long', reason: 'too-large' }),
    );

    const attemptsOf = (name: string): string[] =>
      snapshot
        .attemptsOf(runsOf(snapshot, name)[0]!.instance!)
        .map((it) => `${it.taskCode} ${it.state}`);
    expect(attemptsOf('load_orders')).toEqual(['prepare succeeded', 'write failed']);
    expect(attemptsOf('订单_mapped')).toEqual(['work succeeded']);
    const [mapped] = runsOf(snapshot, '订单_mapped');
    expect(encodeURIComponent(runId(mapped!))).toBe(runId(mapped!));
    expect(mapped!.slot! - mapped!.instance!.logicalDate!).toBe(version < '3' ? DAY : 0);

    const { gap } = site.recording;
    const missed = planOf(snapshot).steps.find(({ reason }) => reason === 'missed')!;
    expect(stepDates(snapshot, missed, 'backfill')).toMatchObject({
      ...{ businessDate: '', wrongDay: null },
      airflow: { due: gap, logicalDate: gap - MINUTE },
    });
    expect(runDetail(snapshot, missed.id)).toMatchObject({
      logicalDate: gap - MINUTE,
      delay: { kind: 'passed-over' },
    });
    const link = monitor.linkTo({
      projectCode: 'af~dags',
      workflowCode: mapped!.workflowCode,
      instanceId: mapped!.instance!.id,
    });
    const run = version < '3' ? 'grid?dag_run_id=' : 'runs/';
    expect(link).toContain(
      `http://127.0.0.1:8080/base/dags/%E8%AE%A2%E5%8D%95_mapped/${run}scheduled__`,
    );
  });
});

test.each(testEngines())('a database without the tables names them, on %s', async (engine) => {
  const { problem } = await (await Site.open(engine, '3.1.8')).watch(Date.now());
  expect(problem?.message).toContain("Cannot find Airflow's dag, dag_run");
});
