import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import getPort from 'get-port';
import { ServerProcess } from '../lib/testing/child-process';
import { giveName, makePlan } from './support/plan';
import { DEMO_NOW } from './support/server';

const ROOT = path.join(import.meta.dirname, '..');
const manifest = JSON.parse(readFileSync(`${ROOT}/package.json`, 'utf8'));
const run = promisify(execFile);

let scratch: string;
const inScratch = (name: string) => path.join(scratch, name);
const command = () => inScratch('prefix/bin/rerunway');
const installed = () => inScratch('prefix/lib/node_modules/rerunway');

/** A user with a home of their own and no settings, in a folder of their choosing. */
function asUser(folder: string, variables: Record<string, string> = {}) {
  const cwd = inScratch(folder);
  mkdirSync(cwd, { recursive: true });
  const env = { PATH: process.env.PATH, HOME: inScratch('home'), TMPDIR: scratch, ...variables };
  return { cwd, env: { ...env, NODE_ENV: 'development' as const } };
}

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)));
}

test.beforeAll(async () => {
  test.setTimeout(600_000);
  scratch = mkdtempSync(path.join(tmpdir(), 'rerunway-package-'));
  await run('npm', ['pack', '--ignore-scripts', '--pack-destination', scratch], { cwd: ROOT });
  const tarball = inScratch(`rerunway-${manifest.version}.tgz`);
  const options = ['--prefix', inScratch('prefix'), '--prefer-offline', '--no-audit', '--no-fund'];
  await run('npm', ['install', '--global', ...options, tarball], { cwd: scratch });
});

test.afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test('the package holds no data, settings or path of this machine', () => {
  const own = filesIn(installed()).filter((file) => !file.startsWith('node_modules/'));
  expect(own).toContain('dist/.next/BUILD_ID');
  expect(own.filter((file) => /(^|\/)(\.env|data\/|cache\/)|\.db$/.test(file))).toEqual([]);
  const built = own.filter((file) => file.startsWith('dist/'));
  const texts = new Map(
    built.map((file) => [file, readFileSync(`${installed()}/${file}`, 'utf8')]),
  );
  // A short path such as /src is also a part of many others.
  const here = new RegExp(`["'\`](file://)?${ROOT}["'\`/]`);
  expect(built.filter((file) => here.test(texts.get(file)!))).toEqual([]);
});

test('it depends on Next and on what Next left out of the bundle, and on nothing else', () => {
  const external = readdirSync(`${ROOT}/.next/node_modules`).flatMap((name) =>
    name.startsWith('@')
      ? readdirSync(`${ROOT}/.next/node_modules/${name}`).map((each) => `${name}/${each}`)
      : name,
  );
  const needed = ['next', 'react', 'react-dom', ...external.map((it) => it.replace(/-\w+$/, ''))];
  expect(Object.keys(manifest.dependencies).sort(), 'Others are dev dependencies').toEqual(
    [...new Set(needed)].sort(),
  );
});

test('a plan outlives SIGTERM and a start from another folder, outside the package', async ({
  page,
}) => {
  const began = Date.now();
  const port = String(await getPort({ host: '127.0.0.1' }));
  const url = `http://127.0.0.1:${port}`;
  const servers: ServerProcess[] = [];
  async function serveFrom(folder: string): Promise<ServerProcess> {
    const options = asUser(folder, { RERUNWAY_NOW: DEMO_NOW });
    const server = new ServerProcess(command(), ['--port', port], options);
    servers.push(server);
    await server.waitUntil(async () =>
      expect(await (await fetch(`${url}/api/v1/health`)).json()).toMatchObject({ ready: true }),
    );
    return server;
  }

  try {
    const first = await serveFrom('first');
    await giveName(page, url, 'Ada');
    const planUrl = await makePlan(page, url);
    const events = await fetch(`${planUrl.replace('/plans/', '/api/v1/plans/')}/events`);
    expect(events.status).toBe(200);
    await expect(run(command(), ['--port', port], asUser('first'))).rejects.toMatchObject({
      code: 1,
      stderr: expect.stringContaining('the port is in use'),
    });

    await first.stop('SIGTERM');
    expect(first.exitCode, first.output).toBe(0);
    await expect(events.text()).rejects.toThrow();

    await serveFrom('second 目录');
    await page.goto(planUrl);
    await expect(page.getByRole('heading', { name: /steps done/ })).toBeVisible();
  } finally {
    for (const server of servers) await server.stop('SIGTERM');
  }
  expect(filesIn(inScratch('home'))).toContainEqual(
    expect.stringMatching(/rerunway\/rerunway.db$/),
  );
  expect([...filesIn(inScratch('first')), ...filesIn(inScratch('second 目录'))]).toEqual([]);
  const touched = (file: string) => statSync(path.join(installed(), file)).mtimeMs > began;
  expect(filesIn(installed()).filter(touched)).toEqual([]);
});

test('bad settings stop it with one line', async () => {
  const faults: [string[], Record<string, string>, RegExp][] = [
    [['--port', 'http'], {}, /^Bad settings.*PORT.*\n$/],
    [[], { RERUNWAY_URL: 'https://rerunway.example.com' }, /^Bad settings.*must sign in.*\n$/],
    [[], { RERUNWAY_CONFIG: 'absent.json' }, /^Cannot read RERUNWAY_CONFIG.*\n$/],
    [[], { RERUNWAY_STORE: `file:${command()}/store.db` }, /^Cannot open RERUNWAY_STORE.*\n$/],
    [['docter'], {}, /^There is no command "docter".*\n$/],
  ];
  for (const [args, variables, message] of faults) {
    await expect(run(command(), args, asUser('bad', variables))).rejects.toMatchObject({
      code: 1,
      stderr: expect.stringMatching(message),
    });
  }
});

test('doctor and workflow run, with paths that start in the caller’s folder', async () => {
  const user = asUser('work', { RERUNWAY_SCRIPTS: 'sql', RERUNWAY_STORE: 'file:own/store.db' });
  mkdirSync(`${user.cwd}/sql`);
  writeFileSync(`${user.cwd}/sql/a.sql`, 'insert overwrite table dw.a select * from dw.b');
  writeFileSync(`${user.cwd}/sql/b.sql`, 'insert overwrite table dw.b select * from ods.b');

  expect((await run(command(), ['--version'], user)).stdout).toBe(`${manifest.version}\n`);
  expect((await run(command(), ['doctor'], user)).stdout).toContain('Files in sql: 2.');
  expect(existsSync(`${user.cwd}/own`)).toBe(false);
  const lost = asUser('work', { RERUNWAY_SOURCE: `file:${scratch}/absent.db` });
  await expect(run(command(), ['doctor'], lost)).rejects.toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAIL +connection/),
  });

  await run(command(), ['workflow', 'sql', '--out', 'flow.json'], user);
  expect(readFileSync(`${user.cwd}/flow.json`, 'utf8')).toContain('select * from ods.b');
});
