import AxeBuilder from '@axe-core/playwright';
import { pathToFileURL } from 'node:url';
import type { Locator, Page } from '@playwright/test';
import getPort from 'get-port';
import { connect } from '../lib/sources/dolphinscheduler/demo/connection';
import { fillDatabase } from '../lib/sources/dolphinscheduler/demo/fill';
import { DEMO_NOW, expect, test } from './support/server';

const verdict = (page: Page): Locator => page.getByRole('region', { name: 'Verdict' });
const projects = (page: Page): Locator => page.locator('[role=row][aria-level="1"]');
const workflows = (page: Page): Locator => page.locator('[role=row][aria-level="2"]');
const count = (page: Page, status: string): Locator =>
  page
    .getByRole('group', { name: 'Filter by status' })
    .getByRole('button', { name: new RegExp(`^${status} `) });

/** The page asks for the rows that fit its window once it answers to input. */
async function open(page: Page, url = '/'): Promise<void> {
  await Promise.all([page.waitForResponse('**/api/day'), page.goto(url)]);
}

async function drag(page: Page, over: Locator, from: number, to: number): Promise<void> {
  const { x, y, width, height } = (await over.boundingBox())!;
  await page.mouse.move(x + width * from, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * to, y + height / 2, { steps: 3 });
  await page.mouse.up();
}

/** A scheduler database of the test's own, on a day with no outage. */
async function quietSource(
  size: number,
  days: number,
): Promise<{ url: string; run(sql: string): Promise<void> }> {
  const url = pathToFileURL(test.info().outputPath('source.db')).href;
  await fillDatabase({ url, size, days, outage: false, now: Date.parse(DEMO_NOW) });
  return {
    url,
    async run(sql) {
      const connection = await connect(url);
      await connection.run(`PRAGMA busy_timeout = 10000; ${sql}`).finally(() => connection.close());
    },
  };
}

test("the home page says what is wrong, with the API's counts, and leads into a plan", async ({
  page,
  request,
}) => {
  await open(page);
  await expect(page.getByRole('banner').getByText('Demo')).toBeVisible();
  await expect(verdict(page).getByRole('heading')).toHaveText(/^\d+ runs need attention/);
  const { counts } = await (await request.get('/api/v1/runs?limit=1')).json();
  expect(counts.failed * counts.missed).toBeGreaterThan(0);
  await expect(count(page, 'Failed')).toHaveAccessibleName(`Failed ${counts.failed}`);
  await expect(count(page, 'Missed')).toHaveAccessibleName(`Missed ${counts.missed}`);
  await verdict(page).getByRole('link', { name: 'Preview a plan' }).click();
  await expect(page).toHaveURL('/plans/new?from=2026-06-02&to=2026-06-02');
});

test('the page is sent in under 300 KB, and the chart and menus follow when reached for', async ({
  page,
}) => {
  await open(page);
  const sent = await page.evaluate(() =>
    (performance.getEntries() as PerformanceResourceTiming[]).reduce(
      (sum, { transferSize = 0 }) => sum + transferSize,
      0,
    ),
  );
  expect(sent).toBeLessThan(300_000);

  const chart = page.getByRole('img', { name: 'Runs through the day' });
  await expect(chart.locator('path').first()).toBeVisible();
  await expect(async () => {
    for (const x of [4, 5]) await chart.hover({ position: { x, y: 30 } });
    await expect(chart.locator('.recharts-tooltip-wrapper')).toContainText(/00:00–00:15Failed\d+/, {
      timeout: 1000,
    });
  }).toPass();

  const exports = page.getByRole('button', { name: 'Export' });
  await exports.press('ArrowDown');
  await expect(page.getByRole('menu')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(exports).toBeFocused();
});

test('a filter on several projects survives a reload', async ({ page }) => {
  await open(page);
  await page.getByRole('button', { name: 'All projects', exact: true }).click();
  await page.getByRole('checkbox', { name: 'intraday' }).check();
  await page.getByRole('checkbox', { name: '供应链' }).check();
  await expect(page).toHaveURL(`/?project=intraday&project=${encodeURIComponent('供应链')}`);
  await page.reload();
  await expect(page.getByRole('button', { name: '2 projects' })).toBeVisible();
  await expect(projects(page)).toHaveText([/^intraday/, /^供应链/]);
});

test('a stale run can be filtered for, says why it is stale, and its panel survives a reload', async ({
  page,
}) => {
  await open(page, '/?only=trouble');
  await count(page, 'Stale').click();
  await expect(page).toHaveURL(/status=stale/);
  await expect(workflows(page).filter({ hasNot: page.locator('[data-kind=stale]') })).toHaveCount(
    0,
  );
  await page.locator('[data-kind=stale]').first().click();
  await expect(page).toHaveURL(/run=/);
  // The home page is sent only some of the messages, and a missing one is shown by its key.
  await expect(page.getByRole('dialog').getByRole('region', { name: 'Why' })).toBeVisible();
  await expect(page.locator('body')).not.toContainText(
    /\b(plan|stepFacts|execution|followOn|dependencies)\.\w/,
    { useInnerText: true },
  );
  await page.reload();
  const panel = page.getByRole('dialog');
  await expect(panel.getByRole('region', { name: 'Why' })).toContainText(/failed|missed|stopped/);
  await expect(
    panel.getByRole('region', { name: 'Tasks' }).getByRole('listitem').first(),
  ).toBeVisible();
  await expect(panel.getByRole('link', { name: 'Dependencies' })).toHaveAttribute(
    'href',
    /^\/dependencies\?workflow=\d+$/,
  );
});

test('a run stuck in DEPENDENT names what it waits for', async ({ page }) => {
  await open(page, '/?status=waiting&q=dwd_supply_delivery');
  await page.locator('[data-kind=waiting]').click();
  const awaited = page
    .getByRole('region', { name: 'Waits for' })
    .getByRole('button', { name: /ods_supply_delivery/ });
  await expect(awaited).toContainText('Missed');
  await awaited.click();
  await expect(page.getByRole('dialog', { name: 'ods_supply_delivery' })).toContainText(
    'no instance for this slot',
  );
});

test('zooming separates merged runs, and brushing the chart narrows the list', async ({ page }) => {
  await open(page, '/?q=rt_open_orders');
  const failed = page.locator('[data-kind=failed]');
  await expect(failed).toHaveCount(1);
  const merged = Number(await failed.textContent());
  await drag(page, page.getByTestId('axis'), 0.001, 0.125);
  await expect(page).toHaveURL(/zoom=/);
  await expect.poll(() => failed.count()).toBeGreaterThanOrEqual(merged - 1);

  await open(page);
  await drag(page, page.getByRole('img', { name: 'Runs through the day' }), 0.755, 0.83);
  await expect(page.getByRole('button', { name: 'Due 18:00–20:00' })).toBeVisible();
  await expect(count(page, 'Failed')).toHaveAccessibleName('Failed 0');
  await expect(page.getByTestId('axis')).toContainText('18:30');
  await expect(
    workflows(page).filter({ hasNot: page.locator('[data-kind=upcoming]') }),
  ).toHaveCount(0);
});

test('only the rows on screen are drawn, and the keyboard reaches all of them', async ({
  page,
}) => {
  await open(page);
  const grid = page.getByRole('treegrid');
  const length = Number(await grid.getAttribute('aria-rowcount'));
  expect(length).toBeGreaterThan(250);
  expect(await workflows(page).count()).toBeLessThan(50);

  await grid.press('End');
  await expect(page.locator(`[aria-rowindex="${length}"]`)).toBeInViewport();
  await grid.press('Home');
  await expect(page.locator('[aria-rowindex="2"]')).toBeInViewport();
  await grid.press('Space');
  await expect(projects(page).first()).toHaveAttribute('aria-expanded', 'false');
  await grid.press('Space');
  await expect(grid).toHaveAttribute('aria-rowcount', String(length));

  const name = await workflows(page)
    .first()
    .locator('[role=rowheader] > span:not([role])')
    .first()
    .textContent();
  for (const key of ['ArrowDown', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
  await expect(page.getByRole('dialog', { name: name! })).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(grid).toBeFocused();
});

test('a refresh leaves the scroll position and the rows where they were', async ({ page }) => {
  await open(page);
  await page.mouse.wheel(0, 3000);
  const row = page.locator('[aria-rowindex="90"]');
  await expect(row).toBeInViewport();
  const before = [await row.boundingBox(), await row.getByRole('rowheader').textContent()];
  const element = await row.elementHandle();
  for (let turn = 0; turn < 3; turn++) await page.waitForResponse('**/api/day');
  expect([await row.boundingBox(), await row.getByRole('rowheader').textContent()]).toEqual(before);
  expect(await element!.evaluate((node) => node.isConnected)).toBe(true);
});

test('the table is sorted by first time, and by another column on a click', async ({ page }) => {
  await open(page, '/?view=table');
  await expect(page.getByRole('columnheader', { name: 'First time' })).toHaveAttribute(
    'aria-sort',
    'ascending',
  );
  const firstTimes = await page.locator('[role=gridcell]:nth-child(4)').allTextContents();
  expect(firstTimes[0]).toBe('00:00:00');
  expect(firstTimes).toEqual(firstTimes.toSorted());
  await page.getByRole('columnheader', { name: 'Runs' }).getByRole('button').click();
  await expect(page.getByRole('gridcell').nth(5)).toHaveText('288');
  await expect(page).toHaveURL('/?view=table&sort=-count');
});

test("a browser that is still on yesterday shows the scheduler's day and hours", async ({
  page,
}) => {
  await page.clock.setFixedTime(DEMO_NOW);
  await open(page, '/?q=ods_supply_delivery&status=missed');
  expect(await page.evaluate(() => new Date().getDate())).toBe(1);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(
    'Today 2026-06-02 · Tuesday · Asia/Shanghai (UTC+8)',
  );
  await page.locator('[data-kind=missed]').click();
  await expect(page.getByRole('dialog')).toContainText('2026-06-02 01:30:00 UTC+8');
});

test('other dates open, Back returns, and a date that is not one is named', async ({ page }) => {
  await open(page);
  await page.getByRole('button', { name: 'Next day' }).click();
  await expect(verdict(page)).toContainText('This day has not begun');
  await page.getByLabel('Date', { exact: true }).fill('2026-05-21');
  await expect(page.getByRole('heading', { level: 1 })).toContainText('2026-05-21');
  await expect(count(page, 'Upcoming')).toHaveAccessibleName('Upcoming 0');
  await expect(count(page, 'Succeeded')).toHaveAccessibleName(/\d{3}/);
  await page.goBack();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('2026-06-03');
  await page.goto('/?date=2026-02-30');
  await expect(page.getByText('“2026-02-30” is not a date')).toBeVisible();
});

test('a search with no matches says so, and offers the way back', async ({ page }) => {
  await open(page);
  await page.keyboard.press('/');
  await page.keyboard.type('<b>no such thing');
  await expect(page.getByText('No workflow matches these filters')).toBeVisible();
  await expect(page.getByRole('searchbox')).toHaveValue('<b>no such thing');
  await page.getByRole('button', { name: 'Show all workflows' }).click();
  await expect(workflows(page).first()).toBeVisible();
});

test('the export menu downloads the chosen projects', async ({ page }) => {
  await open(page, '/?project=intraday');
  await page.getByRole('button', { name: 'Export' }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'Excel (xlsx)' }).click();
  expect((await download).suggestedFilename()).toBe('runs-2026-06-02.xlsx');
  expect((await download).url()).toContain('project=intraday');
});

test('the chosen language and theme are in the first frame after a reload', async ({ page }) => {
  await open(page);
  await page.getByRole('button', { name: 'Theme' }).click();
  await page.getByRole('menuitemradio', { name: 'Dark' }).click();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(14, 16, 20)');
  await page.getByRole('button', { name: 'Language' }).click();
  await page.getByRole('menuitemradio', { name: '简体中文' }).click();
  await expect(page.getByRole('heading', { name: /次运行需要处理/ })).toBeVisible();
  expect(await (await page.reload())!.text()).toContain('<html lang="zh-CN" data-theme="dark"');
});

for (const [colorScheme, width] of [
  ['light', 1440],
  ['dark', 1440],
  ['light', 360],
] as const) {
  test(`axe finds nothing and nothing spills sideways: ${colorScheme}, ${width} pixels`, async ({
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    const check = async (): Promise<void> => {
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect(
        violations.map(({ id, nodes }) => [id, nodes[0]?.html, nodes[0]?.failureSummary]),
      ).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
        width,
      );
    };
    await open(page, '/?view=table');
    await check();
    await open(page, '/?project=intraday');
    await check();
    await page.locator('[data-kind=stale]').first().click();
    await expect(page.getByRole('region', { name: 'Tasks' })).toBeVisible();
    await check();
  });
}

test('an unknown address gets a 404 page with the demo label and a way home', async ({ page }) => {
  expect((await page.goto('/no/such/page'))?.status()).toBe(404);
  await expect(page.getByRole('banner').getByText('Demo')).toBeVisible();
  await page.getByRole('link', { name: 'Go to Today' }).click();
  await expect(verdict(page)).toBeVisible();
});

test('a wrong source URL gives a page, a log line and a 503 that name the cause, without the password', async ({
  page,
  request,
  ownServer,
}) => {
  const address = `127.0.0.1:${await getPort({ host: '127.0.0.1' })}`;
  const server = await ownServer(
    { RERUNWAY_SOURCE: `postgresql://reader:s3cret@${address}/ds` },
    { ready: false },
  );
  await page.goto(server.url);
  const cause = `Cannot reach the database at ${address}`;
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(cause);
  await expect(page.getByText('the host and port in RERUNWAY_SOURCE')).toBeVisible();
  const reply = await request.get(`${server.url}/api/v1/runs`);
  expect(reply.status()).toBe(503);
  expect((await reply.json()).error.message).toContain(cause);
  expect(server.output).toContain(cause);
  expect(server.output + (await page.content())).not.toContain('s3cret');
});

test('"All clear" is withdrawn when the source or the server stops answering, and the rows stay', async ({
  page,
  ownServer,
}) => {
  const source = await quietSource(60, 8);
  // The generated warehouse has a workflow that fails every day; here it is healthy too.
  await source.run(
    'UPDATE t_ds_process_instance SET state = 7 WHERE state = 6; UPDATE t_ds_task_instance SET state = 7 WHERE state = 6',
  );
  const server = await ownServer({ RERUNWAY_SOURCE: source.url });
  await open(page, server.url);
  const heading = verdict(page).getByRole('heading');
  await expect(heading).toHaveText('All clear');
  await expect(page.getByRole('banner').getByText('Demo')).toBeHidden();

  await source.run('ALTER TABLE t_ds_schedules RENAME TO away');
  await expect(heading).toHaveText('Cannot say that all is well', { timeout: 60_000 });
  await expect(page.getByRole('main').getByRole('alert')).toContainText(
    'Showing what was read at 07:3',
  );
  await expect(workflows(page).first()).toBeVisible();

  await source.run('ALTER TABLE away RENAME TO t_ds_schedules');
  await expect(heading).toHaveText('All clear', { timeout: 60_000 });

  await server.kill();
  await expect(page.getByText('This page has lost contact with Rerunway')).toBeVisible();
  // Neither can fetch its code now.
  await page.getByRole('img', { name: 'Runs through the day' }).hover();
  await Promise.all([
    page.waitForEvent('pageerror'),
    page.getByRole('button', { name: 'Export' }).click(),
  ]);
  await expect(heading).toHaveText('Cannot say that all is well');
  await expect(workflows(page).first()).toBeVisible();
});

test('a copy without run history still has a timeline, here of a 25-hour day, and says what it lacks', async ({
  page,
  ownServer,
}) => {
  const source = await quietSource(300, 0);
  await source.run('DROP TABLE t_ds_process_instance; DROP TABLE t_ds_task_instance');
  const server = await ownServer({
    RERUNWAY_SOURCE: source.url,
    RERUNWAY_SOURCE_ZONE: 'UTC',
    RERUNWAY_ZONE: 'Europe/Berlin',
  });
  await open(page, server.url);
  await expect(page.getByText('No run history: past slots are unknown')).toBeVisible();
  await expect(verdict(page)).toContainText('Cannot say that all is well');

  await open(page, `${server.url}/?date=2026-10-25&q=rt_open_orders&zoom=0-720`);
  await expect(page.getByRole('heading', { level: 1 })).toContainText('25 hours');
  await expect(count(page, 'Upcoming')).toHaveAccessibleName('Upcoming 300');
  await expect(page.getByTestId('axis')).toContainText('02:00UTC+102:00');
});
