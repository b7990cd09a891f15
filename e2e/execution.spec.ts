import type { Locator, Page } from '@playwright/test';
import { fillDatabase } from '../lib/sources/dolphinscheduler/demo/fill';
import { createTestDatabase } from '../lib/testing/databases';
import { expectAccessible } from './support/accessibility';
import { open } from './support/dependencies';
import { confirmRun, filterTo, giveName, makePlan, row, runDialog, runStep } from './support/plan';
import { DEMO_NOW, expect, test } from './support/server';

const FAILS_DAILY = 'legacy_ftp_upload';

const bar = (page: Page): Locator => page.getByRole('region', { name: 'Execution' });
const log = (page: Page): Locator => page.getByRole('region', { name: 'Log' });
const apiOf = (planUrl: string): string => planUrl.replace('/plans/', '/api/v1/plans/');

test('one confirmation clears the demo’s outage, with a pause and no browser open', async ({
  page,
  context,
  request,
  ownServer,
}) => {
  test.slow();
  const url = await makePlan(page, (await ownServer()).url);
  const read = async () => (await request.get(apiOf(url))).json();
  await page.getByRole('button', { name: 'Run the plan…' }).click();
  const dialog = runDialog(page);
  await expect(dialog.getByRole('listitem').filter({ hasText: 'ods_trade_cart' })).toHaveText(
    /00:00 · business date 2026-06-01Recoverready now/,
  );
  await expect(
    dialog.getByRole('checkbox', { name: /管理层经营早报.*Sends mail/ }),
  ).not.toBeChecked();
  await expect(dialog).toContainText('orders-db.example.internal');
  await expectAccessible(page);
  await dialog.getByLabel('Your name').fill('值班一');
  await dialog.getByLabel('Runs at once').fill('16');
  await dialog.getByLabel('Per data source').fill('12');
  await confirmRun(page);

  await expect(bar(page)).toContainText(/Running: [1-9]/);
  await bar(page).getByRole('button', { name: 'Pause' }).click();
  await expect(bar(page)).toContainText(/Paused: 0 started.*值班一 paused it/);
  expect((await read()).tally.ready).toBeGreaterThan(0);
  await bar(page).getByRole('button', { name: 'Resume' }).click();
  await expect(bar(page)).toContainText(/Running: [1-9]/);
  await page.close();

  await expect.poll(async () => (await read()).execution, { timeout: 240_000 }).toBe('idle');
  const later = await context.newPage();
  await open(later, url);
  await expect(later.getByRole('heading', { name: 'All clear' })).toBeVisible();
  const report = await (await request.get(`${apiOf(url)}/export?format=md`)).text();
  expect(report).toMatch(/值班一 confirmed running .*: 16 at once, 12 per data source/);
});

test('a failure waits for a retry, and a stale preview or a restart starts nothing', async ({
  page,
  request,
  ownServer,
}) => {
  const server = await ownServer();
  await giveName(page, server.url, '值班一');
  const { offers } = await (await request.get(`${server.url}/api/v1/plans/preview`)).json();
  const { step } = offers.findLast(
    (it: { step: { workflow: string } }) => it.step.workflow === FAILS_DAILY,
  );
  const made = await request.post(`${server.url}/api/v1/plans`, { data: { include: [step.id] } });
  const url = `${server.url}/plans/${(await made.json()).id}`;
  await open(page, url);
  await filterTo(page, FAILS_DAILY);
  await runStep(page, FAILS_DAILY);
  const waiting = page.getByRole('region', { name: 'Waiting for a person' });
  await expect(waiting).toContainText(FAILS_DAILY);
  await expect(row(page, FAILS_DAILY)).toContainText('The latest attempt failed');

  await waiting.getByRole('button', { name: 'Retry…' }).click();
  await expect(runDialog(page)).toContainText(FAILS_DAILY);
  const note = { kind: 'note', stepIds: [step.id], text: 'the server is gone' };
  await request.post(`${apiOf(url)}/commands`, { data: { by: 'script', seen: 1, command: note } });
  await runDialog(page).getByRole('button', { name: 'Start 1 step' }).click();
  await expect(runDialog(page)).toContainText('The plan has changed since you looked');
  await confirmRun(page);
  await expect(log(page).getByText(`Open again: ${FAILS_DAILY}`)).toHaveCount(2);

  await page.getByRole('button', { name: 'Run all ready…' }).click();
  await confirmRun(page);
  await server.restart();
  await expect(log(page)).toContainText('The demo was restarted');
  await expect(bar(page)).toContainText('Not running');
});

test('with execution off the page says how to switch it on, and the API refuses to run', async ({
  page,
  request,
  ownServer,
}) => {
  const database = await createTestDatabase('sqlite');
  await fillDatabase({ url: database.url, size: 120, days: 1, now: Date.parse(DEMO_NOW) });
  const url = await makePlan(page, (await ownServer({ RERUNWAY_SOURCE: database.url })).url);
  await expect(bar(page)).toContainText('RERUNWAY_EXECUTE=on');
  await expect(page.getByRole('button', { name: /^Run/ })).toHaveCount(0);

  const { revision, steps } = await (await request.get(apiOf(url))).json();
  const run = { seen: revision, command: { kind: 'run', stepIds: [steps[0].id] } };
  for (const [call, data, status, code] of [
    ['commands', { ...run, by: 'script' }, 409, 'execution-off'],
    ['commands', run, 422, 'no-name'],
    ['commands', { by: 'script', command: run.command }, 422, 'invalid-request'],
    ['run-preview', { steps: ['nothing'] }, 422, 'unknown-step'],
  ] as const) {
    const reply = await request.post(`${apiOf(url)}/${call}`, { data });
    expect([reply.status(), (await reply.json()).error.code]).toEqual([status, code]);
  }
  await database.drop();
});
