import { execFile, type ChildProcess } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { writeFiles } from '../../lib/scaffold/testing/folders';
import { accepted, DsApi } from '../../lib/sources/dolphinscheduler/api/client';
import {
  PARAMS_OF_2_0,
  parentsIn,
  properties,
  relationsOf,
  TASK_DEFAULTS,
} from '../../lib/sources/dolphinscheduler/definitions/definition';
import {
  Project,
  type StoredWorkflow,
} from '../../lib/sources/dolphinscheduler/definitions/project';
import { connect } from './database';
import { atLeast } from './release';
import { createScratchDatabase } from './server/scratch-database';
import { openServer } from './server/settings';
import { waitUntil } from './wait';
import { startRelay } from './workflow/relay';
import { createTeam } from './workflow/team';

const server = await openServer(process.env);
const scratch = await createScratchDatabase(server.databaseUrl);
const [warehouse, metadata] = [await connect(scratch.url.href), await connect(server.databaseUrl)];
const team = await createTeam(server, scratch);
const { client, projectCode } = team;
const relay = await startRelay(server.apiUrl);
const root = mkdtempSync(path.join(tmpdir(), 'rerunway-workflow-'));
const isMysql = scratch.dialect === 'mysql';

// In order of name, each would run before its inputs. The first table is slow to fill.
const folder = writeFiles(path.join(root, '销售'), {
  'ads/报表.SQL': `\uFEFF-- 报表; it's last\r\ndelete from report;\r\ninsert into report\r\n-- what's \${left}?\r\nselect name, total, '甲;\r\n乙' from totals join people using (id);\r\n`,
  'dws/totals.sql': `drop table if exists totals;
create temporary table sums as select id, sum(amount) as total from orders group by id;
create table totals as select * from sums; drop table sums`,
  'ods/a/load.sql': `select ${isMysql ? 'sleep' : 'pg_sleep'}(8);
delete from orders; insert into orders select * from src_orders;`,
  'ods/b/load.sql': `delete from people;
insert into people select id, name from src_people where name <> '\${banned}';`,
  'todo.sql': '-- nothing yet',
});
await warehouse.query(`
  create table src_orders (id int, amount int); create table orders (id int, amount int);
  create table src_people (id int, name varchar(20)); create table people (id int, name varchar(20));
  create table report (name varchar(20), total int, note varchar(20));
  insert into src_orders values (1, 10), (1, 5), (2, 7), (3, 1);
  insert into src_people values (1, '张三'), (2, '李四'), (3, 'test')`);

let running: ChildProcess;

/** The real command, in a process of its own. */
function rerunway(...flags: string[]): Promise<{ ok: boolean; text: string }> {
  const main = path.join(import.meta.dirname, '../../lib/cli/main.ts');
  const env = {
    ...process.env,
    RERUNWAY_SOURCE_API: relay.apiUrl,
    RERUNWAY_SOURCE_TOKEN: team.token,
  };
  const args = ['--import', 'tsx', main, 'workflow', folder, ...flags];
  return new Promise((resolve) => {
    running = execFile(process.execPath, args, { env }, (error, out, errors) =>
      resolve({ ok: !error, text: out + errors }),
    );
  });
}

async function applies(...flags: string[]): Promise<string> {
  const { ok, text } = await rerunway('--apply', '--project', team.name, ...flags);
  expect(ok, text).toBe(true);
  return text;
}

function project(): Promise<Project> {
  return Project.open(new DsApi(server.apiUrl, { token: team.token }, 60_000), team.name);
}

async function stored(name = '销售'): Promise<StoredWorkflow> {
  return (await (await project()).find(name))!;
}

function codesOf({ definition }: StoredWorkflow): Record<string, number> {
  return Object.fromEntries(definition.tasks.map(({ name, code }) => [name, code]));
}

/** Runs it on emptied tables, and gives the report's rows and when each task ran. */
async function run(name: string): Promise<{ rows: unknown[]; times: Record<string, string[]> }> {
  await warehouse.query(
    'delete from report; delete from orders; delete from people; drop table if exists totals',
  );
  const key = { projectCode, code: (await stored(name)).code };
  const earlier = (await client.instances(key)).length;
  await client.release(key, 'ONLINE');
  accepted(await client.start(key, '2026-06-01 00:00:00'));
  const hasEnded = async (): Promise<boolean> =>
    /SUCCESS$|FAILURE/.test(
      (await client.instances(key))[earlier]?.state.replace('SUBMITTED_SUCCESS', '') ?? '',
    );
  await waitUntil(`${name} has run`, hasEnded, 300);
  const tasks = await client.tasks(projectCode, (await client.instances(key))[earlier]!.id);
  expect(tasks.filter(({ state }) => state !== 'SUCCESS')).toEqual([]);
  return {
    rows: [...(await warehouse.query('select name, total, note from report order by total'))],
    times: Object.fromEntries(
      tasks.map((task) => [
        task.name.replace(/_import_\d+$/, ''),
        [task.startTime!, task.endTime!],
      ]),
    ),
  };
}

/** As the database has it: the schedule's state, and whether Quartz will fire it. */
async function scheduleState(): Promise<{ online: boolean; triggers: number }> {
  const table = isMysql ? 'QRTZ_TRIGGERS' : 'qrtz_triggers';
  const [schedule] = await metadata.query(
    `select release_state from t_ds_schedules where id = ${scheduleId}`,
  );
  const triggers = await metadata.query(
    `select 1 from ${table} where job_name = 'job_${scheduleId}'`,
  );
  return { online: Number(schedule?.release_state) === 1, triggers: triggers.length };
}

const ROWS = [
  { name: '李四', total: 7, note: '甲;\n乙' },
  { name: '张三', total: 15, note: '甲;\n乙' },
];
const ONLINE = { online: true, triggers: 1 };
let scheduleId: number;

beforeEach(() => {
  relay.writes.length = 0;
  relay.onWrite = () => {};
});

afterAll(async () => {
  try {
    const workflow = await stored();
    if (workflow) await client.release({ projectCode, code: workflow.code }, 'OFFLINE');
  } finally {
    relay.close();
    rmSync(root, { recursive: true });
    await Promise.all([warehouse.close(), metadata.close()]);
    await scratch.drop();
    await server.close();
  }
});

test.skipIf(atLeast(server.version, '3.4.1'))('the file is imported, and runs', async () => {
  const importAs = async (name: string, ...flags: string[]): Promise<void> => {
    const out = path.join(root, `${name}.json`);
    const { ok, text } = await rerunway('--name', name, '--out', out, ...flags);
    expect(ok, text).toBe(true);
    const form = new FormData();
    form.set('file', new Blob([readFileSync(out)], { type: 'application/json' }), 'workflow.json');
    await team.post(`/projects/${projectCode}/${(await project()).word}-definition/import`, form);
  };
  const { id, type } = await (await project()).dataSource(team.name);
  await importAs('whole', '--data-source', `${id}`, '--type', type, '--param', 'banned=test');
  expect((await run('whole')).rows).toEqual(ROWS);
  expect(await applies('--name', 'whole')).toContain('is up to date');

  // With no options it has no data source, which --apply then gives it.
  await importAs('bare');
  const codes = codesOf(await stored('bare'));
  await applies('--name', 'bare', '--data-source', team.name, '--param', 'banned=test');
  expect(codesOf(await stored('bare'))).toEqual(codes);
  expect((await run('bare')).rows).toEqual(ROWS);
});

test('--diff writes nothing', async () => {
  const { text } = await rerunway('--diff', '--project', team.name, '--data-source', team.name);
  expect(text).toContain('+ edge totals → 报表');
  expect(relay.writes).toEqual([]);
});

test('--apply creates it, and its tasks run in order', async () => {
  await applies('--data-source', team.name, '--param', 'banned=test');
  const { rows, times } = await run('销售');
  expect(rows).toEqual(ROWS);
  const waited = (later: string, earlier: string): boolean =>
    times[later]![0]! >= times[earlier]![1]!;
  expect(waited('totals', 'ods/a/load') && waited('报表', 'totals')).toBe(true);
  expect(waited('ods/b/load', 'ods/a/load')).toBe(false);
});

test('a repeat changes nothing', async () => {
  const before = await stored();
  expect(await applies()).toContain('is up to date');
  expect(relay.writes).toEqual([]);
  expect(await stored()).toEqual(before);
});

test("an update keeps codes, people's changes and the schedule", async () => {
  const api = await project();
  const key = { projectCode, code: (await stored()).code };
  await client.release(key, 'OFFLINE');
  const byHand = await stored();
  const { definition } = byHand;
  const [code = 0] = await api.newCodes(1);
  Object.assign(
    definition.tasks.find(({ name }) => name === 'totals')!,
    { failRetryTimes: 2 },
  );
  const taskParams = { ...PARAMS_OF_2_0, rawScript: 'true', localParams: [], resourceList: [] };
  definition.tasks.push({ ...TASK_DEFAULTS, code, name: 'mail', taskType: 'SHELL', taskParams });
  definition.relations = relationsOf(
    parentsIn(definition).set(`${code}`, [`${codesOf(byHand).报表}`]),
  );
  const settings = {
    timeout: 90,
    globalParams: properties({ banned: '李四' }),
    description: '日报',
  };
  await api.update(byHand, { ...definition, ...settings });
  await client.release(key, 'ONLINE');
  scheduleId = await client.createSchedule(key, {
    crontab: '0 0 0 29 2 ? *',
    timezoneId: 'UTC',
    startTime: '2026-01-01 00:00:00',
    endTime: '2037-01-01 00:00:00',
  });
  await client.putScheduleOnline(key, scheduleId);
  expect(await applies()).toContain('is up to date');

  const before = await stored();
  writeFiles(folder, {
    'dwd/big.sql':
      'drop table if exists big; create table big as select * from orders where amount > 5',
    'dws/totals.sql':
      'drop table if exists totals; create table totals as select id, sum(amount) as total from big group by id',
  });
  expect(await applies('--param', 'banned=test')).toContain('- edge ods/a/load → totals');
  const after = await stored();
  expect(codesOf(after)).toEqual({ ...codesOf(before), big: expect.any(Number) });
  expect(after).toMatchObject({ version: before.version + 1, online: true, definition: settings });
  const versions = ({ definition: { tasks } }: StoredWorkflow, name: string): unknown =>
    tasks.find((task) => task.name === name)?.version;
  expect(versions(after, '报表')).toBe(versions(before, '报表'));
  expect(after.definition.tasks.find(({ name }) => name === 'totals')?.failRetryTimes).toBe(2);
  expect(await scheduleState()).toEqual(ONLINE);
  const { rows, times } = await run('销售');
  expect(rows).toEqual([{ name: '张三', total: 10, note: '甲;\n乙' }]);
  expect(times).toHaveProperty('mail');
});

test('an update that the server refuses leaves the schedule online', async () => {
  const before = await stored();
  writeFiles(folder, { 'ads/more.sql': 'delete from more; insert into more select * from big' });
  relay.onWrite = (call, form) => {
    if (call.startsWith('PUT')) form.set('taskDefinitionJson', '[]');
  };
  const result = await rerunway('--apply', '--project', team.name);
  expect(result).toEqual({ ok: false, text: expect.stringContaining('DolphinScheduler answered') });
  expect(await stored()).toMatchObject({ version: before.version, online: true });
  expect(await scheduleState()).toEqual(ONLINE);
});

test('Ctrl-C, however often, leaves the schedule online', async () => {
  relay.onWrite = () => void running.kill('SIGINT');
  const result = await rerunway('--apply', '--project', team.name);
  expect(result).toEqual({ ok: false, text: expect.stringContaining('Interrupted') });
  expect(relay.writes).toEqual(['POST release', 'POST release', 'POST online']);
  expect(await scheduleState()).toEqual(ONLINE);
});

test('a schedule that was offline stays so', async () => {
  await client.call('POST', `/projects/${projectCode}/schedules/${scheduleId}/offline`);
  expect(await applies()).toContain('+ task more');
  expect((await stored()).online).toBe(true);
  expect(relay.writes).not.toContain('POST online');
  // 2.0.5 keeps the trigger of a schedule that goes offline, so that tells nothing here.
  expect((await scheduleState()).online).toBe(false);
});
