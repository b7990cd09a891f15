import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Prisma } from '../generated/store-sqlite/client';
import { NO_DECISIONS } from '../model/decisions';
import type { SeenSchedule } from '../model/seen-schedule';
import { emptyStoreUrl, STORE_TEST_ENGINES, testStore } from '../testing/stores';
import { confirmTable, readDecisions, removeEdgeRule, setEdgeRule, setPolicy } from './decisions';
import { lineageCache } from './lineage-cache';
import { readSeenSchedules, saveSeenSchedules } from './schedules';
import { openStore, sqliteFileOf } from './store';

/** Confirms a table from another process, which then dies without closing the store. */
async function confirmAndDie(url: string, table: string): Promise<unknown> {
  const script = `
    const { openStore } = await import('./lib/store/store.ts');
    const { confirmTable } = await import('./lib/store/decisions.ts');
    await confirmTable(await openStore(process.argv[1]), 'one', process.argv[2]);
    process.kill(process.pid, 'SIGKILL');`;
  const options = ['--import=tsx', '--input-type=module', '--eval', script, url, table];
  const [, signal] = await once(spawn(process.execPath, options, { stdio: 'inherit' }), 'exit');
  return signal;
}

describe.each(STORE_TEST_ENGINES)('%s', (engine) => {
  const emptyStore = async () => testStore(await emptyStoreUrl(engine));

  test('the migrations make every column of every model', async () => {
    const { db } = await emptyStore();
    for (const model of Object.values(Prisma.ModelName)) {
      const table = db[(model[0]!.toLowerCase() + model.slice(1)) as 'plan'];
      expect(await table.findMany()).toEqual([]);
    }
  });

  test('processes that start at once all migrate, and what they wrote survives kill -9', async () => {
    const url = await emptyStoreUrl(engine);
    const tables = ['a', 'b', 'c'];
    const signals = await Promise.all(tables.map((table) => confirmAndDie(url, table)));
    expect(signals).toEqual(tables.map(() => 'SIGKILL'));
    const { confirmedTables } = await readDecisions(await testStore(url), 'one');
    expect(confirmedTables).toEqual(new Set(tables));
  });

  test('stores opened in the same instant apply each migration once', async () => {
    const url = await emptyStoreUrl(engine);
    const [store] = await Promise.all([1, 2, 3, 4].map(() => testStore(url)));
    expect(await store!.db.$queryRaw`SELECT "name" FROM "Migration"`).toContainEqual({
      name: '0001-initial',
    });
  });

  test('refuses a store from a newer release', async () => {
    const url = await emptyStoreUrl(engine);
    await (
      await testStore(url)
    ).db.$executeRaw`INSERT INTO "Migration" VALUES ('9999-later')`;
    await expect(openStore(url)).rejects.toThrow(/RERUNWAY_STORE.*newer release.*9999-later/);
  });

  test('keeps decisions apart by source, and the latest rule for a pair', async () => {
    const store = await emptyStore();
    const rule = {
      upstream: '9007199254740993',
      downstream: '2',
      by: '值班',
      at: 1_780_000_000_123,
    };
    await setEdgeRule(store, 'one', { ...rule, effect: 'ignore', daysBack: null });
    await setEdgeRule(store, 'one', { ...rule, effect: 'add', daysBack: 2 });
    await confirmTable(store, 'one', 'hive:ods.log');
    await Promise.all([
      setPolicy(store, 'one', '2', { rerun: 'latest-only' }),
      setPolicy(store, 'one', '2', { deadline: '09:00' }),
    ]);
    expect(await readDecisions(store, 'two')).toEqual(NO_DECISIONS);
    expect(await readDecisions(store, 'one')).toEqual({
      ...NO_DECISIONS,
      followOns: [],
      edgeRules: [{ ...rule, effect: 'add', daysBack: 2 }],
      confirmedTables: new Set(['hive:ods.log']),
      policies: new Map([['2', { rerun: 'latest-only', deadline: '09:00' }]]),
    });

    await removeEdgeRule(store, 'one', rule);
    await confirmTable(store, 'one', 'hive:ods.log', false);
    expect(await readDecisions(store, 'one')).toMatchObject({
      edgeRules: [],
      confirmedTables: new Set(),
    });
  });

  test('replaces a seen schedule that has the same start, and keeps open ends', async () => {
    const store = await emptyStore();
    const seen: SeenSchedule = {
      ...{ scheduleId: '1', workflowCode: '1', crontab: '0 0 2 * * ?', zone: 'UTC' },
      ...{ possiblyFrom: -Infinity, from: 900, until: null, possiblyUntil: null },
      window: { from: 0, to: Infinity },
    };
    expect(await readSeenSchedules(store, 'one')).toEqual({ seen: [], readAt: null });
    await saveSeenSchedules(store, 'one', [seen], 950);
    const later = [
      { ...seen, until: 950, possiblyUntil: 1000 },
      { ...seen, from: 1000 },
    ];
    await saveSeenSchedules(store, 'one', later, 1050);
    expect(await readSeenSchedules(store, 'one')).toEqual({ seen: later, readAt: 1050 });
  });

  test('caches more lineage than one statement can bind', async () => {
    const cache = lineageCache(await emptyStore());
    const entries = new Map(
      Array.from({ length: 1300 }, (_, i) => [`hash${i}`, `{"n":"表'${i}"}`]),
    );
    await Promise.all([cache.write(entries), cache.write(entries)]);
    expect(await cache.read([...entries.keys(), 'absent'])).toEqual(entries);
  });

  test('a transaction that fails leaves nothing, and the next one works', async () => {
    const store = await emptyStore();
    const confirm = (tableKey: string) =>
      store.db.confirmedTable.create({ data: { sourceId: 'one', tableKey } });
    await expect(store.db.$transaction([confirm('a'), confirm('a')])).rejects.toThrow(/Unique/);
    await store.db.$transaction([confirm('b')]);
    expect((await readDecisions(store, 'one')).confirmedTables).toEqual(new Set(['b']));
  });

  test.runIf(existsSync('/proc/self/fd'))('transactions leave no file handles behind', async () => {
    const { db } = await emptyStore();
    const before = readdirSync('/proc/self/fd').length;
    for (let i = 0; i < 100; i++) await db.$transaction([db.scheduleReading.deleteMany()]);
    expect(readdirSync('/proc/self/fd').length - before).toBeLessThan(20);
  });
});

test('names the setting when the store cannot be opened', async () => {
  await expect(openStore(`file:${import.meta.filename}/store.db`)).rejects.toThrow(
    /^Cannot open RERUNWAY_STORE: /,
  );
});

test('a closed SQLite store is whole in its one file', async () => {
  const url = await emptyStoreUrl('sqlite');
  const store = await openStore(url);
  await confirmTable(store, 'one', 'a');
  await store.close();
  copyFileSync(sqliteFileOf(url), sqliteFileOf(`${url}.copy`));
  const { confirmedTables } = await readDecisions(await testStore(`${url}.copy`), 'one');
  expect(confirmedTables).toEqual(new Set(['a']));
});
