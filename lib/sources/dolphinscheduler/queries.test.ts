import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { daySpan, MINUTE } from '../../model/time';
import { testEngines } from '../../testing/databases';
import type { Row } from '../database';
import { SCRIPT_CANARY, SECRET_CANARY } from './demo/canaries';
import type { DsDatabase } from './demo/ds-database';
import { handMade, simulated } from './testing/schedulers';
import { at, MORNING, watch, ZONE } from './testing/watcher';

const sent = vi.hoisted((): { sql: string; rows: Row[] }[] => []);
const server = vi.hoisted(() => ({ isSlow: false }));

// The real session, with a note taken of what passes through it.
vi.mock('../database', async (original) => {
  const { openDatabase } = await original<typeof import('../database')>();
  return {
    async openDatabase(url: string) {
      const session = await openDatabase(url);
      const query = async (sql: string) => {
        const rows = await (server.isSlow
          ? aMinuteLate(() => session.query(sql))
          : session.query(sql));
        sent.push({ sql, rows });
        return rows;
      };
      return { ...session, query };
    },
  };
});

/** A minute passes between the start of the call and its answer. */
function aMinuteLate<T>(call: () => Promise<T>): Promise<T> {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const answer = call();
  vi.advanceTimersByTime(MINUTE);
  vi.useRealTimers();
  return answer;
}

function fetchedText(): string {
  return sent.flatMap(({ rows }) => rows.flatMap(Object.values)).join();
}

/** The steps of the query's plan that read a whole instance table or a whole index of one. */
async function fullScans(db: DsDatabase, sql: string): Promise<string[]> {
  const plan = await db.query(`EXPLAIN ${db.engine === 'sqlite' ? 'QUERY PLAN' : ''} ${sql}`);
  const steps = {
    sqlite: plan.map(({ detail }) => `${detail}`).filter((it) => it.startsWith('SCAN')),
    mysql: plan.filter(({ type }) => type === 'ALL' || type === 'index').map(({ table }) => table),
    postgresql: plan.flatMap(Object.values).filter((it) => `${it}`.includes('Seq Scan')),
  };
  return steps[db.engine].map((step) => `${step} in ${sql.slice(sql.indexOf('FROM'), 900)}`);
}

beforeEach(() => void (sent.length = 0));

describe.each(testEngines())('what is asked of %s', (engine) => {
  it('never includes a secret column, and a password in a script stays out of edges and plans', async () => {
    const watcher = await watch((await simulated(engine)).url);

    expect(fetchedText()).not.toContain(SECRET_CANARY);
    expect(fetchedText()).toContain(SCRIPT_CANARY);
    const { into, blindSpots } = watcher.snapshot.graph;
    expect(JSON.stringify([[...into], blindSpots, watcher.plan()])).not.toContain(SCRIPT_CANARY);
  });

  it('includes no script while nothing is edited, and then only the edited workflow’s', async () => {
    const { url, simulation } = await simulated(engine, { now: at('00:30:30') });
    const watcher = await watch(url, { now: at('00:30:30') });
    const scriptsFetchedBy = async (time: string) => {
      sent.length = 0;
      await simulation.advanceTo(at(time));
      await watcher.refresh(at(time));
      return sent.flatMap(({ rows }) => rows.filter((row) => row.task_params).map((it) => it.name));
    };
    const { catalog } = watcher.snapshot;

    expect(await scriptsFetchedBy('00:40:30')).toEqual([]);
    expect(watcher.snapshot.catalog).toBe(catalog);
    expect(await scriptsFetchedBy('00:50:30')).toEqual(['load_settlement']);
    expect(watcher.workflow('ods_trade_settlement').version).toBe(2);
    expect(watcher.workflow('财务日结').tasks).toBe(
      catalog.workflows.get(watcher.workflow('财务日结').code)?.tasks,
    );
  });

  it('passes over the years in which nothing started', async () => {
    const scheduler = await handMade(engine);
    const load = await scheduler.workflow('load', '0 0 2,3 * * ? *');
    await scheduler.instance(load, at('02:00'), 'failed', { start_time: '9999-12-31 23:59:59' });
    await scheduler.instance(load, at('03:00'), 'failed');
    const watcher = await watch(scheduler.url, { environment: { RERUNWAY_SOURCE_ZONE: ZONE } });
    const old = await watcher.monitor.snapshot(daySpan('1970-01-01', ZONE));

    expect(watcher.statuses('load')).toEqual(['failed', 'failed']);
    expect(old?.rowsOf('1970-01-01')).toEqual([]);
    expect(sent.length).toBeLessThan(150);
  });

  it('scans no instance table to refresh, and fetches few of its rows', async () => {
    const { url, db, simulation, truth } = await simulated(engine, {
      // PostgreSQL rightly prefers to scan a small table.
      days: engine === 'postgresql' ? 90 : 20,
    });
    const watcher = await watch(url);
    sent.length = 0;
    await simulation.advanceTo(at('07:35:30'));
    await watcher.refresh(at('07:35:30'));

    const ofInstances = sent.filter(({ sql }) => /FROM t_ds_(process|task)_instance/.test(sql));
    expect(ofInstances.length).toBeGreaterThan(3);
    for (const { sql } of ofInstances) expect(await fullScans(db, sql)).toEqual([]);
    expect(ofInstances.flatMap(({ rows }) => rows).length).toBeLessThan(truth.rows.instances / 15);
  });
});

it('a query that times out leaves the last data with its age, and its failures', async () => {
  const watcher = await watch((await simulated('sqlite')).url);
  const { failed } = watcher.counts();
  expect(failed).toBeGreaterThan(0);

  server.isSlow = true;
  onTestFinished(() => void (server.isSlow = false));
  await watcher.refresh(at('07:40:30'));
  expect(watcher.monitor.status()).toMatchObject({
    problem: { code: 'timeout' },
    readAt: MORNING,
    fresh: false,
  });
  expect(watcher.counts()).toMatchObject({ failed });
});
