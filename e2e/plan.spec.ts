import { readFileSync } from 'node:fs';
import type { BrowserContextOptions, Locator, Page } from '@playwright/test';
import { fillDatabase } from '../lib/sources/dolphinscheduler/demo/fill';
import { createTestDatabase } from '../lib/testing/databases';
import { expectAccessible } from './support/accessibility';
import { open } from './support/dependencies';
import {
  act,
  checklist,
  confirmRun,
  filterTo,
  giveName,
  makePlan,
  row,
  runStep,
  tickBox,
} from './support/plan';
import { DEMO_NOW, expect, test as base, type AppServer } from './support/server';

// In the demo's outage the loads failed; DETAIL, which reads REVIEWS and trusts the clock, is stale.
const [CANCELS, CARTS, DEPOSITS] = ['ods_trade_cancel', 'ods_trade_cart', 'ods_trade_deposit'];
const [REVIEWS, GROUP_BUYS] = ['ods_trade_review', 'ods_trade_group_buy'];
/** It reads both of those. */
const DETAIL = 'dwd_trade_review_di';

const progress = (page: Page): Locator => page.getByRole('region', { name: 'Progress' });
const log = (page: Page): Locator => page.getByRole('region', { name: 'Log' });
const failure = (page: Page): Locator => page.getByRole('alert').filter({ hasText: 'not saved' });

interface Fixtures {
  /** Today's plan on a server of its own, open in `page` under the name 值班一. */
  plan: { server: AppServer; url: string };
  /** Opens the plan in another person's browser, with cookies of its own. */
  join(options?: BrowserContextOptions): Promise<Page>;
}

const test = base.extend<Fixtures>({
  plan: async ({ page, ownServer }, provide) => {
    const server = await ownServer();
    await giveName(page, server.url, '值班一');
    await provide({ server, url: await makePlan(page, server.url) });
  },
  join: async ({ browser, plan }, provide) => {
    let other: Page | undefined;
    await provide(async (options) => {
      other = await (await browser.newContext(options)).newPage();
      await giveName(other, plan.url, 'second');
      await open(other, plan.url);
      return other;
    });
    await other?.context().close();
  },
});

test('one click makes a plan; the first tick asks for a name, and survives a reload and kill -9', async ({
  page,
  ownServer,
}) => {
  const server = await ownServer();
  const url = await makePlan(page, server.url);
  await expect(row(page, CARTS)).toContainText(/Recover.*Failed at 00:0\d.*Ready/);

  await tickBox(page, CARTS).click();
  await page.keyboard.press('Escape');
  await failure(page).getByRole('button', { name: 'Give a name' }).click();
  await page.getByLabel('Your name', { exact: true }).fill('值班一');
  await page.keyboard.press('Enter');
  await expect(progress(page)).toContainText('1 of');

  await page.reload();
  await expect(tickBox(page, CARTS)).toBeChecked();
  await server.restart();
  expect(await makePlan(page, server.url)).toBe(url);
  await expect(row(page, CARTS)).toContainText(/Ticked, unconfirmed.*值班一/);
  await page.getByRole('navigation').getByRole('link', { name: 'Plans' }).click();
  await expect(page.getByRole('main').getByRole('listitem')).toHaveText([
    /Plan for 2026-06-02.*1 of \d+ steps done/,
  ]);
});

test('two browsers see each other’s changes, also after a dropped connection or a restart', async ({
  page,
  join,
  plan,
}) => {
  const other = await join();
  await Promise.all([tickBox(page, CANCELS).click(), tickBox(other, CARTS).click()]);
  await expect(tickBox(other, CANCELS)).toBeChecked();
  await expect(tickBox(page, CARTS)).toBeChecked();
  await act(other, DEPOSITS, 'Claim');
  await expect(row(page, DEPOSITS)).toContainText('second');

  await other.context().setOffline(true);
  await expect(progress(other)).toContainText('Reconnecting');
  await act(page, DEPOSITS, 'Hold', 'ask <b>finance</b> first');
  await expect(log(page)).toContainText('held');
  await other.context().setOffline(false);
  await expect(row(other, DEPOSITS)).toContainText('值班一: ask <b>finance</b> first');

  // Open event streams must not keep the server from stopping when asked.
  await plan.server.kill('SIGTERM');
  await plan.server.start();
  await tickBox(page, CANCELS).click();
  await expect(tickBox(other, CANCELS)).not.toBeChecked();
  await expect(log(other).getByRole('listitem').first()).toContainText('值班一 undid');
});

test('a failed save is shown and can be sent again, without overwriting what it had not seen', async ({
  page,
  join,
}) => {
  const other = await join();
  await page.context().setOffline(true);
  await tickBox(page, CANCELS).click();
  await tickBox(page, CARTS).click();
  await expect(failure(page)).toContainText('2 changes were not saved');
  await expect(row(page, CANCELS)).toContainText('Not saved');
  await expect(tickBox(page, CANCELS)).not.toBeChecked();

  await act(other, CARTS, 'Hold', 'disk full');
  await expect(log(other)).toContainText('held');
  await page.context().setOffline(false);
  await failure(page).getByRole('button', { name: 'Try again' }).click();
  await expect(tickBox(other, CANCELS)).toBeChecked();
  await expect(page.getByText(`second had just changed ${CARTS}`)).toBeVisible();
  await expect(row(page, CARTS)).toContainText('Held');
});

test('work done too early reopens with the reason, and a rerun in order verifies', async ({
  page,
  plan,
}) => {
  await open(page, plan.url);
  await filterTo(page, DETAIL);
  await expect(row(page, DETAIL)).toContainText(
    /Read ods\.\w+ at 00:4\d; \w+, which feeds it, failed at/,
  );
  await runStep(page, GROUP_BUYS);
  await act(page, REVIEWS, 'Skip', 'looks fine');
  await runStep(page, DETAIL);
  await expect(row(page, DETAIL)).toContainText('Verified');
  await act(page, REVIEWS, 'Undo');
  await expect(row(page, DETAIL)).toContainText('Too early: it ran before');
  await expect(tickBox(page, DETAIL)).not.toBeChecked();

  await runStep(page, REVIEWS);
  await expect(row(page, REVIEWS)).toContainText('Verified');
  await expect(row(page, DETAIL)).toContainText('Ready');
  await runStep(page, DETAIL);
  await expect(row(page, DETAIL)).toContainText(/Verified.*on good input/);
});

test('the keyboard and bulk actions work a plan, and ticks alone never make it all clear', async ({
  page,
  plan,
}) => {
  await row(page, CANCELS).focus();
  for (const key of ['Space', 'j', 'c', 'n']) await page.keyboard.press(key);
  await page.getByRole('dialog').getByRole('textbox').fill('=1+1');
  await page.keyboard.press('Enter');
  await expect(row(page, CARTS)).toBeFocused();
  await expect(log(page)).toContainText(
    /on ods_trade_cart 00:00: =1\+1.*claimed ods_trade_cart.*ticked ods_trade_cancel/,
  );
  await page.keyboard.press('End');
  await expect(checklist(page).getByRole('listitem').last()).toBeFocused();
  await expect(checklist(page).getByRole('listitem').last()).toBeInViewport();

  const bulk = page.getByRole('region', { name: 'Selected steps' });
  await checklist(page).getByLabel('Select all').check();
  await bulk.getByRole('button', { name: 'Release' }).click();
  await bulk.getByRole('button', { name: 'Tick' }).click();
  await expect(progress(page)).toHaveAttribute('data-outcome', 'contradicted');

  await page.getByRole('button', { name: 'Export' }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'CSV' }).click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toMatch(
    /ods_trade_cart,.*Ticked, unconfirmed.*值班一: =1\+1/,
  );
  const exported = async (format: string) =>
    page.request.get(`${plan.url.replace('/plans/', '/api/v1/plans/')}/export?format=${format}`);
  expect(await (await exported('md')).text()).toContain('but this is not all clear');
  expect((await (await exported('xlsx')).body()).subarray(0, 2).toString()).toBe('PK');

  await bulk.getByRole('button', { name: 'Skip' }).click();
  await page.getByRole('dialog').getByRole('textbox').fill('accepted as it is');
  await page.keyboard.press('Enter');
  await expect(progress(page).getByRole('heading')).toHaveText('All clear');
  await plan.server.kill();
  await expect(progress(page)).toHaveAttribute('data-outcome', 'unchecked');
});

test('a step shows its dates, can be backfilled instead, and is held by its workflow’s policy', async ({
  page,
  plan,
}) => {
  await open(page, plan.url);
  const edited = 'ods_trade_settlement';
  await filterTo(page, edited);
  await row(page, edited).getByRole('button', { name: edited, exact: true }).click();
  const panel = page.getByRole('dialog');
  await expect(panel).toContainText(
    /Old version.*2026-06-01 16:00:00\s*UTC.*Business date2026-06-01/,
  );
  await panel.getByRole('button', { name: 'Backfill instead' }).click();
  await expect(row(page, edited)).toContainText('Backfill');
  await expect(panel).not.toContainText('Old version');

  await panel.getByLabel('Rerun policy').selectOption('never-unasked');
  await panel.getByRole('button', { name: 'Save' }).click();
  await expect(row(page, edited)).toContainText(/Held.*Never to be rerun unasked/);
  await panel.getByRole('button', { name: 'Release' }).click();
  await panel.getByRole('button', { name: 'Run…' }).click();
  await confirmRun(page);
  await expect(row(page, edited)).toContainText('Verified');
});

test('a preview keeps its scope in the URL, and a plan can start from a suspect', async ({
  page,
  ownServer,
}) => {
  const server = await ownServer();
  const summary = page.getByRole('heading', { name: /steps? in \d+ waves?/ });
  await open(page, `${server.url}/plans/new?from=2026-05-01&to=2026-06-02`);
  await expect(page.getByText('A plan covers at most 31 days')).toBeVisible();
  await page.getByLabel('From', { exact: true }).fill('2026-06-02');
  await expect(summary).toBeVisible();

  const whole = (await summary.textContent())!;
  await page.getByText('Fails every day').click();
  const offer = page
    .getByRole('group')
    .filter({ hasText: 'Fails every day' })
    .getByRole('checkbox')
    .first();
  await offer.check();
  await expect(page).toHaveURL(/include=/);
  await expect(summary).not.toHaveText(whole);

  await page.getByRole('button', { name: 'Any workflow' }).click();
  await page.getByLabel('Search workflows').last().fill(DETAIL);
  await page.getByRole('dialog').getByRole('button', { name: DETAIL }).click();
  await expect(page).toHaveURL(/target=/);
  await page.reload();
  await expect(page.locator('ol > li').last()).toContainText(DETAIL);

  await open(page, `${server.url}/plans/new`);
  await page.getByRole('button', { name: 'Start from it' }).first().click();
  await expect(page).toHaveURL(/workflow=/);
  await expect(page.getByText('Saving marks 1 successful run as bad')).toBeVisible();
  await page.getByRole('button', { name: 'Save the plan' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Bad data from');
  await expect(checklist(page).getByRole('listitem').first()).toContainText(
    /Rerun.*Marked as holding bad data/,
  );
});

test('the preview endpoint lists parents first, stores nothing, and names bad input', async ({
  request,
  page,
}) => {
  const get = (query: string) => request.get(`/api/v1/plans/preview?${query}`);
  const { steps, forecast } = await (await get('date=2026-06-02&concurrency=1')).json();
  const ids: string[] = steps.map((step: { id: string }) => step.id);
  expect(ids.length).toBeGreaterThan(50);
  for (const [index, { after }] of steps.entries()) {
    expect(ids.slice(0, index)).toEqual(expect.arrayContaining(after));
  }
  expect((await (await get('concurrency=8')).json()).forecast.seconds).toBeLessThan(
    forecast.seconds,
  );
  for (const query of [
    'date=2026-02-30',
    'concurrency=0',
    'project=nowhere',
    'from=2026-01-01&to=2026-06-02',
  ]) {
    expect((await get(query)).status(), query).toBe(422);
  }
  await page.goto('/plans');
  await expect(page.getByText('No plans yet')).toBeVisible();
  expect((await page.goto('/plans/000000000000'))?.status()).toBe(404);
});

test('every plan page is accessible: wide and on a phone, light and dark, in both languages', async ({
  page,
  join,
  plan,
}) => {
  await tickBox(page, CANCELS).click();
  await act(page, CARTS, 'Hold', 'disk full');
  const phone = {
    viewport: { width: 390, height: 844 },
    colorScheme: 'dark',
    locale: 'zh-CN',
  } as const;
  for (const each of [page, await join(phone)]) {
    await expectAccessible(each);
    await each.getByRole('button', { name: 'ods_trade_order_info', exact: true }).first().click();
    await expect(each.getByRole('dialog')).toContainText('2026-06-01');
    await expectAccessible(each);
    for (const path of ['/plans', '/plans/new']) {
      await each.goto(plan.server.url + path);
      await expectAccessible(each);
    }
  }
});

test('a step links to its instance in DolphinScheduler, and a hazard names the owner', async ({
  page,
  ownServer,
}) => {
  const database = await createTestDatabase('sqlite');
  await fillDatabase({ url: database.url, size: 120, days: 4, now: Date.parse(DEMO_NOW) });
  const api = 'http://127.0.0.1:12345/dolphinscheduler';
  const server = await ownServer({ RERUNWAY_SOURCE: database.url, RERUNWAY_SOURCE_API: api });
  await makePlan(page, server.url);
  await expect(row(page, CARTS).locator(`a[href^="${api}"]`)).toHaveAttribute(
    'href',
    /\/ui\/projects\/\d+\/workflow\/instances\/\d+\?code=\d+$/,
  );

  await filterTo(page, 'export_merchant_billing');
  await row(page, 'export_merchant_billing')
    .getByRole('button', { name: 'export_merchant_billing', exact: true })
    .click();
  await expect(page.getByRole('region', { name: 'Before you repeat it' })).toContainText(
    /Deletes, then loads.*Its owner is (etl|analytics|bi_team)/,
  );
  await database.drop();
});
