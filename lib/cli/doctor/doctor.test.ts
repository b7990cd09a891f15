import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { configFile, Site } from '../../sources/azkaban/testing/site';
import { connect } from '../../sources/dolphinscheduler/demo/connection';
import { handMade } from '../../sources/dolphinscheduler/testing/schedulers';
import { changed, readerAccount } from '../../sources/dolphinscheduler/testing/server-access';
import { StandInApi } from '../../sources/dolphinscheduler/testing/stand-in-api';
import { at, emptyDatabase } from '../../sources/dolphinscheduler/testing/watcher';
import type { Engine } from '../../sources/database-url';
import { openStore } from '../../store/store';
import { testEngines } from '../../testing/databases';
import { doctor } from './doctor';

function emptyFolder(): string {
  const folder = mkdtempSync(path.join(tmpdir(), 'rerunway-doctor-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function examine(variables: Record<string, string>) {
  const lines: string[] = [];
  const passed = await doctor(
    { RERUNWAY_STORE: `file:${emptyFolder()}/store.db`, ...variables },
    { lineage: true, print: (line) => lines.push(line.trim().replace(/ +/g, ' ')) },
  );
  return { passed, report: lines.join('\n') };
}

const shell = (rawScript: string) => ({ params: JSON.stringify({ rawScript }) });

/** Three daily workflows that have run: one is readable, one needs a file, one runs a jar. */
async function warehouse(engine: Engine) {
  const scheduler = await handMade(engine);
  const scripts = {
    load: 'hive -e "insert overwrite table dw.a select * from ods.a"',
    report: 'hive -f /opt/etl/report.sql',
    model: 'spark-submit --conf password=hunter2 model.jar',
  };
  for (const [name, script] of Object.entries(scripts)) {
    const workflow = await scheduler.workflow(name, '0 0 2 * * ? *', { tasks: [shell(script)] });
    await scheduler.instance(workflow, at('02:00'), 'succeeded');
  }
  return scheduler;
}

describe.each(testEngines())('a source on %s', (engine) => {
  it('passes, with its version, zone and the gaps in its lineage', async () => {
    const { url } = await warehouse(engine);
    const { passed, report } = await examine({ RERUNWAY_SOURCE: url });
    expect(report).toContain('ok version DolphinScheduler 3.2');
    expect(report).toContain('ok zone Asia/Shanghai, worked out');
    expect(report).toContain('1 of 3 tasks with scripts are read in full (33%)');
    expect(report).toMatch(/warn lineage .*1, such as "report \/ report_1".*RERUNWAY_SCRIPTS/);
    expect(report).toMatch(/warn lineage .*"model \/ model_1".*Dependencies page/);
    expect(report).not.toContain('hunter2');
    expect(passed).toBe(true);

    const scripts = emptyFolder();
    writeFileSync(`${scripts}/report.sql`, 'insert overwrite table dw.b select * from dw.a');
    const helped = await examine({ RERUNWAY_SOURCE: url, RERUNWAY_SCRIPTS: scripts });
    expect(helped.report).toContain('2 of 3 tasks');
  });

  it('fails on a wrong zone, and goes on to the next source', async () => {
    const { url } = await warehouse(engine);
    const sources = [
      { id: 'east', kind: 'dolphinscheduler', url, zone: 'UTC' },
      { id: 'west', kind: 'dolphinscheduler', url, zone: 'Asia/Shanghai' },
    ];
    const { passed, report } = await examine({ RERUNWAY_CONFIG: configFile({ sources }) });
    expect(report).toMatch(/FAIL zone .*UTC\+8.*sources\[east\]\.zone/);
    expect(report).toContain('ok zone Asia/Shanghai, as sources[west].zone says');
    expect(passed).toBe(false);
  });
});

describe.each(testEngines().filter((it) => it !== 'sqlite'))('accounts on %s', (engine) => {
  it('warns of one that may write, if only to delete from one table', async () => {
    const { url, db } = await warehouse(engine);
    const reader = await readerAccount(url, db);
    const reportOn = async (account: string) =>
      (await examine({ RERUNWAY_SOURCE: account })).report;
    expect(await reportOn(url)).toContain('warn grants This account may change');
    const report = await reportOn(reader);
    expect(report).toContain('ok grants');
    expect(report).not.toMatch(/warn grants|p@ss|p%40ss/);

    const host = engine === 'mysql' ? `@'127.0.0.1'` : '';
    await db.execute(`GRANT DELETE ON t_ds_command TO ${new URL(reader).username}${host}`);
    expect(await reportOn(reader)).toContain('warn grants This account may change');
  });

  it('names a missing grant, and warns of one that it can do without', async () => {
    const { url, db } = await warehouse(engine);
    const without = async (refused: string) =>
      examine({ RERUNWAY_SOURCE: await readerAccount(url, db, (table) => table !== refused) });
    expect(await without('t_ds_task_instance')).toMatchObject({
      passed: false,
      report: expect.stringMatching(/FAIL grants .*t_ds_task_instance. Grant it SELECT/),
    });
    expect(await without('t_ds_command')).toMatchObject({
      passed: true,
      report: expect.stringContaining('warn grants No command table'),
    });
  });

  it('names a wrong password without repeating it', async () => {
    const url = changed(await emptyDatabase(engine), { password: 'hunter2' });
    const { passed, report } = await examine({ RERUNWAY_SOURCE: url });
    expect(report).toContain('FAIL connection The database refused the user tester');
    expect(report).not.toContain('hunter2');
    expect(passed).toBe(false);
  });
});

describe.each(testEngines().filter((it) => it !== 'mysql'))('a store on %s', (engine) => {
  it('is told new, current, behind or too new, and is never migrated', async () => {
    const url = await emptyDatabase(engine);
    const reportOn = async () => (await examine({ RERUNWAY_STORE: url })).report;
    const connection = await connect(url);
    onTestFinished(() => connection.close());

    expect(await reportOn()).toContain('will be set up at the first start');
    await expect(connection.run('SELECT * FROM "Migration"')).rejects.toThrow();

    await (await openStore(url)).close();
    expect(await reportOn()).toContain('is up to date');

    await connection.run(
      'DELETE FROM "Migration" WHERE name = (SELECT max(name) FROM "Migration")',
    );
    expect(await reportOn()).toContain('will be migrated at the next start');

    await connection.run(`INSERT INTO "Migration" VALUES ('9999_later')`);
    expect(await reportOn()).toMatch(/FAIL store .*newer release/);
  });
});

it('asks the API only who the token is, and names what is wrong', async () => {
  const { url } = await warehouse('sqlite');
  const api = await StandInApi.start({ url, users: [{ name: 'robot', token: 'hunter2' }] });
  onTestFinished(() => api.close());
  async function apiLine(variables: Record<string, string>): Promise<string | undefined> {
    const source = { RERUNWAY_SOURCE: url, RERUNWAY_SOURCE_API: api.url };
    const { report } = await examine({ ...source, ...variables });
    expect(report).not.toContain('hunter');
    return /^\w+ api .*/m.exec(report)?.[0];
  }

  const executing = { RERUNWAY_SOURCE_TOKEN: 'hunter2', RERUNWAY_EXECUTE: 'on' };
  expect(await apiLine(executing)).toMatch(/^ok .*robot/);
  expect(await apiLine({})).toMatch(/^ok .*no token/);
  expect(await apiLine({ RERUNWAY_SOURCE_TOKEN: 'hunter3' })).toMatch(/^FAIL .*_SOURCE_TOKEN/);
  expect(new Set(api.requests)).toEqual(new Set(['GET /users/get-user-info']));
  expect(await apiLine({ RERUNWAY_SOURCE_API: new URL(api.url).origin })).toMatch(/^FAIL .*404/);
  api.down();
  expect(await apiLine(executing)).toMatch(/^FAIL api Cannot reach .*RERUNWAY_SOURCE_API/);
});

it('checks another kind of scheduler, and its password', async () => {
  const { entry, api } = await Site.create('4', { zone: 'Asia/Shanghai' });
  const sources = [entry, { ...entry, id: 'other', password: 'canary-wrong' }];
  const { report } = await examine({ RERUNWAY_CONFIG: configFile({ sources }) });
  expect(report).toMatch(/ok version Azkaban[^]*ok api [^]*FAIL api .*sources\[other\]/);
  expect(report).not.toContain('canary');
  expect(api.starts).toEqual([]);
});

it('creates no folder or file for the store', async () => {
  const folder = emptyFolder();
  const { passed, report } = await examine({ RERUNWAY_STORE: `file:${folder}/new/store.db` });
  expect(report).toContain('warn settings No source is set');
  expect(readdirSync(folder)).toEqual([]);
  expect(passed).toBe(true);
});

it.each([
  [{ RERUNWAY_STORE: `file:${import.meta.filename}/store.db` }, /FAIL store .* is not a folder/],
  [{ RERUNWAY_SOURCE: 'ds:hunter2@localhost/ds' }, /FAIL connection .* not a database URL/],
  [{ RERUNWAY_ZONE: 'Asia/Beijing' }, /FAIL zone RERUNWAY_ZONE=Asia\/Beijing/],
  [{ RERUNWAY_SCRIPTS: `${import.meta.dirname}/none` }, /FAIL scripts .*RERUNWAY_SCRIPTS/],
  [{ HOST: '0.0.0.0' }, /FAIL access .*RERUNWAY_ADMIN_PASSWORD/],
  [{ RERUNWAY_ADMIN_PASSWORD: 'hunter2' }, /FAIL access .*at least 12/],
])('fails on %o', async (variables, expected) => {
  const { passed, report } = await examine(variables);
  expect(report).toMatch(expected);
  expect(report).not.toContain('hunter2');
  expect(passed).toBe(false);
});

it('warns of sign-in over plain HTTP', async () => {
  const exposed = { HOST: '0.0.0.0', RERUNWAY_ADMIN_PASSWORD: 'a long enough phrase' };
  expect((await examine(exposed)).report).toMatch(/warn access .*HTTPS/);
  const behindProxy = { ...exposed, RERUNWAY_URL: 'https://rerunway.example.com' };
  expect((await examine(behindProxy)).report).toContain('ok access');
});
