import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Page } from '@playwright/test';
import { openDsDatabase } from '../lib/sources/dolphinscheduler/demo/ds-database';
import { fillDatabase } from '../lib/sources/dolphinscheduler/demo/fill';
import { StandInApi } from '../lib/sources/dolphinscheduler/testing/stand-in-api';
import { createTestDatabase } from '../lib/testing/databases';
import { expectAccessible } from './support/accessibility';
import { open } from './support/dependencies';
import { act, checklist, filterTo, row, tickBox } from './support/plan';
import {
  type AppServer,
  DEMO_NOW,
  expect,
  SIGN_IN,
  startServer,
  submitSignIn,
  test,
} from './support/server';

const PASSWORD = 'canary-scheduler-password';
const CORE = { dw_core: 'write', trade_mart: 'read' } as const;
const USERS = [
  { name: 'core', projects: CORE },
  { name: 'moved', projects: CORE },
  { name: 'guessed' },
].map((user) => ({ ...user, password: PASSWORD }));
const MOVED_ID = 102;
const [HIDDEN, OWN, READ_ONLY] = ['ods_trade_cart', 'dwd_trade_cart_di', 'dws_trade_cart_1d'];
const NOTE = 'for the ingest team alone';

interface ListedStep {
  id: string;
  workflow: string;
  workflowCode: string;
  project: string;
}

let server: AppServer;
let api: StandInApi;
let database: Awaited<ReturnType<typeof createTestDatabase>>;
let steps: ListedStep[];
let planPath: string;
let secrets: string[];

const stepOf = (workflow: string) => steps.find((step) => step.workflow === workflow)!;
const leaksIn = (shown: string) => secrets.filter((secret) => shown.includes(secret));

/** `fetch` will not send another Host. */
async function sendWith(url: string, headers: Record<string, string>, method = 'GET') {
  const [reply] = (await once(request(url, { headers, method }).end(), 'response')) as [
    IncomingMessage,
  ];
  return `${reply.statusCode} ${await text(reply)}`;
}

/** Collects what the page's event streams deliver, and any breach of its content security policy. */
async function listenIn(page: Page): Promise<{ events: string[]; breaches: string[] }> {
  const heard = { events: [] as string[], breaches: [] as string[] };
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Network.enable');
  devtools.on('Network.eventSourceMessageReceived', ({ data }) => heard.events.push(data));
  await page.exposeFunction('breach', (what: string) => heard.breaches.push(what));
  await page.addInitScript(
    `addEventListener('securitypolicyviolation', (it) => breach(it.violatedDirective + ' ' + it.blockedURI))`,
  );
  return heard;
}

test.describe('where people just give a name', () => {
  test('a foreign Host or Origin is refused on every path', async ({ demoUrl }) => {
    const [script] = /\/_next\/static\/[^"]+\.js/.exec(await (await fetch(demoUrl)).text())!;
    for (const path of ['/', '/icon.svg', '/api/v1/health', script]) {
      expect(await sendWith(demoUrl + path, { host: 'other.example' })).toMatch(
        /^403 .*foreign-host/,
      );
      expect(await sendWith(demoUrl + path, { origin: 'http://other.example' }, 'POST')).toMatch(
        /^403 .*foreign-origin/,
      );
    }
    expect(await sendWith(`${demoUrl}/api/v1/runs`, { origin: demoUrl })).toMatch(/^200/);
  });

  test('a public address with no way to sign in stops the server before it listens', async () => {
    await expect(startServer({ RERUNWAY_URL: 'https://rerunway.example.com' })).rejects.toThrow(
      /must sign in, and there is no way to/,
    );
  });
});

test.describe('with sign-in, against a stand-in for the scheduler’s API', () => {
  test.beforeAll(async ({ browser }) => {
    database = await createTestDatabase('sqlite');
    await fillDatabase({ url: database.url, size: 120, days: 2, now: Date.parse(DEMO_NOW) });
    api = await StandInApi.start({ url: database.url, users: USERS });
    server = await startServer({
      ...SIGN_IN,
      RERUNWAY_SOURCE: database.url,
      RERUNWAY_SOURCE_API: api.url,
      RERUNWAY_SOURCE_TOKEN: 'canary-scheduler-token',
      RERUNWAY_LOG: 'debug',
    });
    ({ steps } = await (await server.fetch('/api/v1/plans/preview')).json());
    const others = steps.filter(({ project }) => !(project in CORE));
    secrets = [
      ...new Set(others.map(({ workflowCode }) => workflowCode)),
      ...['ods_ingest', 'finance_mart', 'platform_ops', '经营报表'],
      ...['legacy_ftp_upload', '财务日结', '管理层经营早报', NOTE, 'canary-'],
    ];

    const page = await browser.newPage();
    await server.signIn(page);
    await page.getByRole('button', { name: 'Make a plan' }).click();
    await page.waitForURL(/\/plans\/\w{12}$/);
    planPath = new URL(page.url()).pathname;
    await act(page, HIDDEN, 'Hold', NOTE);
    await expect
      .poll(async () => (await server.fetch(`/api/v1${planPath}/log`)).text())
      .toContain(NOTE);
    await page.close();
  });

  test.afterAll(async () => {
    const { output } = server;
    await server.dispose();
    await api.close();
    await database.drop();
    expect(output).not.toContain('canary-');
  });

  const planCalls = () =>
    ['', '/log', '/export?format=md', '/export?format=csv', `/steps/${stepOf(OWN).id}`].map(
      (call) => `/api/v1${planPath}${call}`,
    );
  const CALLS = ['runs?limit=10000', 'export', 'plans/preview', 'plans/choices?kind=project'].map(
    (call) => `/api/v1/${call}`,
  );

  test('a stranger is shown nothing, and a script needs the token', async () => {
    for (const path of [
      '/',
      '/plans',
      planPath,
      '/plans/new',
      '/dependencies',
      '/checker',
      '/rules',
    ]) {
      const reply = await fetch(server.url + path, { redirect: 'manual' });
      expect(reply.headers.get('location'), path).toMatch(/^\/sign-in/);
      expect(leaksIn(await reply.text())).toEqual([]);
    }
    for (const path of [...CALLS, ...planCalls(), `/api/v1${planPath}/events`, '/api/source']) {
      for (const authorization of [
        '',
        'Bearer guess',
        `Bearer ${SIGN_IN.RERUNWAY_ADMIN_PASSWORD}`,
      ]) {
        const headers = { authorization, cookie: 'rerunway-name=admin; rerunway-session=made-up' };
        expect((await fetch(server.url + path, { headers })).status, path).toBe(401);
      }
    }
    expect(await (await fetch(`${server.url}/api/v1/health`)).json()).toEqual({ ready: true });

    const all = await Promise.all(
      [...CALLS, ...planCalls()].map(async (path) => (await server.fetch(path)).text()),
    );
    expect(leaksIn(all.join())).toEqual(secrets.filter((secret) => secret !== 'canary-'));
  });

  test('signing in leads back to the page asked for, and signing out ends the session', async ({
    page,
  }) => {
    await page.goto(`${server.url}/dependencies?q=cart`);
    await expectAccessible(page);
    await submitSignIn(page, 'core', 'canary-wrong');
    await expect(page.getByRole('main').getByRole('alert')).toContainText('password is wrong');
    await submitSignIn(page, 'core', PASSWORD);
    await page.waitForURL(`${server.url}/dependencies?q=cart`);
    const [cookie] = await page.context().cookies();
    expect(cookie).toMatchObject({ httpOnly: true, sameSite: 'Lax' });

    await page.getByRole('button', { name: 'Signed in as core' }).click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await page.waitForURL(/\/sign-in/);
    await page.context().addCookies([cookie!]);
    expect((await page.request.get(`${server.url}/api/v1/runs`)).status()).toBe(401);
    expect(api.requests.filter((call) => /signOut/i.test(call))).toEqual([]);

    await page.goto(`${server.url}/sign-in?next=//other.invalid/plans`);
    await submitSignIn(page, 'core', PASSWORD);
    await page.waitForURL(`${server.url}/`);
  });

  test('the sixth attempt is refused, whatever address it claims', async ({ page }) => {
    await page.context().addCookies([{ name: 'locale', value: 'zh', url: server.url }]);
    for (let count = 1; count <= 6; count++) {
      await page.setExtraHTTPHeaders({ 'x-forwarded-for': `192.0.2.${count}` });
      await page.goto(`${server.url}/sign-in`);
      await submitSignIn(page, 'guessed', count < 6 ? 'canary-wrong' : PASSWORD);
      await expect(page.getByRole('main').getByRole('alert')).toContainText(
        count < 6 ? '密码错误' : '尝试次数过多',
      );
    }
  });

  test('while the API is down, only the local administrator gets in', async ({ page }) => {
    api.down();
    await page.goto(`${server.url}/sign-in`);
    await submitSignIn(page, 'core', PASSWORD);
    await expect(page.getByRole('main').getByRole('alert')).toContainText('API is not answering');
    await server.signIn(page);
    await expect(page.getByRole('button', { name: 'Signed in as admin (local)' })).toBeVisible();
    await api.up();
  });

  test('no page, call or export shows another project, and all run under the policy', async ({
    page,
  }) => {
    const { breaches } = await listenIn(page);
    await server.signIn(page, 'core', PASSWORD);
    const [own, hidden] = [stepOf(OWN), stepOf(HIDDEN)];
    const pages = [
      ...[
        '/',
        `/?run=${own.id}`,
        '/plans',
        '/plans/new',
        '/checker',
        '/rules',
        '/dependencies?q=_',
      ],
      ...[`/dependencies?workflow=${own.workflowCode}`, planPath],
    ];
    for (const path of pages) {
      await open(page, server.url + path);
      expect(leaksIn(await page.content()), path).toEqual([]);
    }
    expect(breaches).toEqual([]);
    await page.evaluate(
      `document.body.insertAdjacentHTML('beforeend', '<img src="/none" onerror="1">')`,
    );
    await expect.poll(() => breaches).toEqual(['script-src-attr inline']);

    const get = (path: string) => page.request.get(server.url + path);
    for (const path of [...CALLS, ...planCalls()]) {
      const reply = await get(path);
      expect([reply.status(), leaksIn(await reply.text())], path).toEqual([200, []]);
    }
    const { runs } = await (await get(CALLS[0]!)).json();
    expect(new Set(runs.map((run: ListedStep) => run.project))).toEqual(new Set(Object.keys(CORE)));
    expect((await get(`/api/v1${planPath}/steps/${hidden.id}`)).status()).toBe(404);
    expect(await (await get(`/api/v1${planPath}/log?step=${hidden.id}`)).json()).toEqual({
      entries: [],
    });
    for (const call of ['runs', 'export']) {
      const refusal = async (project: string) =>
        (await (await get(`/api/v1/${call}?project=${project}`)).text()).replace(project, '');
      expect(await refusal('ods_ingest')).toBe(await refusal('nowhere'));
    }
    for (const query of [
      'project=ods_ingest',
      `workflow=${hidden.workflowCode}`,
      `target=${hidden.workflowCode}`,
    ])
      expect((await get(`/api/v1/plans/preview?${query}`)).status(), query).toBe(422);
    for (const path of [
      `/dependencies?workflow=${hidden.workflowCode}`,
      `/plans/new?workflow=${hidden.workflowCode}`,
    ])
      expect(await (await get(path)).text(), path).not.toContain(`"${HIDDEN}`);
  });

  test('a hidden step blocks, and only steps that one may write can be changed', async ({
    page,
  }) => {
    const { events } = await listenIn(page);
    await server.signIn(page, 'core', PASSWORD);
    await open(page, server.url + planPath);
    await expect(
      page.getByRole('heading', { name: `0 of ${steps.length} steps done` }),
    ).toBeVisible();
    await filterTo(page, READ_ONLY);
    await expect(row(page, OWN)).toContainText(/Blocked.*Hidden workflow/);
    await expect(tickBox(page, 'Hidden workflow')).toBeDisabled();
    await expect(tickBox(page, READ_ONLY)).toBeDisabled();
    await expectAccessible(page);

    const post = (call: string, data: object) =>
      page.request.post(`${server.url}/api/v1${planPath}/${call}`, { data });
    const preview = await post('run-preview', { steps: 'all' });
    expect([preview.status(), leaksIn(await preview.text())]).toEqual([200, []]);
    for (const workflow of [HIDDEN, READ_ONLY]) {
      const command = { kind: 'run', stepIds: [stepOf(workflow).id] };
      expect((await post('commands', { seen: 1, command })).status()).toBe(403);
    }
    const marking = { data: { workflow: stepOf(READ_ONLY).workflowCode, from: '2026-06-01' } };
    expect((await page.request.post(`${server.url}/api/v1/plans`, marking)).status()).toBe(403);

    const refusal = page.getByRole('alert').filter({ hasText: 'You lack write access' });
    async function expectRefused(): Promise<void> {
      await refusal.getByRole('button', { name: 'Discard' }).click();
      await expect(refusal).toBeHidden();
    }
    // A page would not ask for these, so its request is changed on the way.
    const asked = `{"kind":"tick","stepIds":["${stepOf(OWN).id}"]}`;
    for (const command of [
      { kind: 'tick', stepIds: [stepOf(HIDDEN).id] },
      { kind: 'skip', stepIds: [stepOf(READ_ONLY).id], text: 'fine' },
      { kind: 'close' },
    ]) {
      await page.route(
        server.url + planPath,
        (route) =>
          route.continue({
            postData: route.request().postData()!.replace(asked, JSON.stringify(command)),
          }),
        { times: 1 },
      );
      await tickBox(page, OWN).click();
      await expectRefused();
    }

    await tickBox(page, OWN).click();
    await expect
      .poll(async () => (await (await server.fetch(`/api/v1${planPath}/log`)).json()).entries)
      .toMatchObject([
        { kind: 'tick', by: 'core' },
        { kind: 'hold', by: 'admin (local)' },
        { kind: 'create' },
      ]);
    await expect.poll(() => events.join()).toContain('"tick"');
    expect(leaksIn(events.join())).toEqual([]);

    await open(page, `${server.url}/dependencies?workflow=${stepOf(READ_ONLY).workflowCode}`);
    await page.getByRole('button', { name: 'Save' }).click();
    await expect(page.getByText('Not saved: you lack write access')).toBeVisible();
  });

  test('a revoked grant and a disabled user take effect on open pages and streams', async ({
    page,
  }) => {
    await server.signIn(page, 'moved', PASSWORD);
    await open(page, server.url + planPath);
    await filterTo(page, READ_ONLY);
    await expect(row(page, READ_ONLY)).toBeVisible();
    const [cookie] = await page.context().cookies();
    const stream = await fetch(`${server.url}/api/v1${planPath}/events`, {
      headers: { cookie: `${cookie!.name}=${cookie!.value}` },
    });

    const db = await openDsDatabase(database.url, '3.2');
    await db.execute(
      `DELETE FROM t_ds_relation_project_user WHERE user_id = ${MOVED_ID} AND perm = 2`,
    );
    const untilItEnds = await stream.text();
    expect([untilItEnds.includes(READ_ONLY), leaksIn(untilItEnds)]).toEqual([true, []]);
    await expect(checklist(page).getByRole('searchbox')).toHaveValue('');
    expect(await page.content()).not.toContain('trade_mart');

    await db.update('t_ds_user', MOVED_ID, { state: 0 });
    await db.close();
    await page.waitForURL(/\/sign-in\?next=%2Fplans/);
  });
});
