import { layeredWarehouse, load, writeFiles } from '../lib/scaffold/testing/folders';
import { expectAccessible } from './support/accessibility';
import { open } from './support/dependencies';
import { expect, test } from './support/server';

test('previews the scripts folder as it changes, up to a thousand files', async ({
  page,
  ownServer,
}, testInfo) => {
  const folder = writeFiles(testInfo.outputPath('sql'), {
    'ods/订单.SQL': `\uFEFF${load('a')}\r\n`,
    'b.sql': `set password='canary-never-show'; ${load('b', 'a')}`,
  });
  const { url } = await ownServer({ RERUNWAY_SCRIPTS: folder });
  const main = page.getByRole('main');
  const nodes = page.locator('.react-flow__node');

  await open(page, `${url}/dependencies`);
  await page.getByRole('link', { name: 'Preview scripts folder' }).click();
  await expect(main).toContainText('2 tasks and 1 edge.');
  await expect(main).toContainText('the order is complete');
  await expect(nodes).toHaveText([/^b/, /^订单/]);
  await expectAccessible(page);
  expect(await (await page.request.get(page.url())).text()).not.toContain('canary');

  writeFiles(folder, { 'c.sql': 'call p()' });
  await page.reload();
  await expect(main).toContainText('The order may be incomplete');
  await expect(main).toContainText('c.sql runs something whose tables cannot be seen');

  writeFiles(folder, { 'c.sql': load('b') });
  await page.reload();
  await expect(main).toContainText('dw.b is written by more than one file: b.sql, c.sql');
  await expect(nodes).toHaveCount(0);

  writeFiles(folder, { ...layeredWarehouse(1000), '.rerunwayignore': '/*.sql\n订单*' });
  await open(page, page.url());
  await expect(main).toContainText('1,000 tasks');
  await page.getByLabel('File or table').fill('dws/t_612');
  await page.keyboard.press('Enter');
  await expect(main.getByRole('listitem')).toHaveCount(1);
  await main.getByRole('listitem').getByRole('link').click();
  await expect(page.getByRole('heading', { name: 'Around t_612' })).toBeVisible();
});

test.describe('in Chinese', () => {
  test.use({ locale: 'zh-CN' });

  test('says how to set a folder when there is none', async ({ page }) => {
    await page.goto('/dependencies/folder');
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('尚未设置脚本目录');
  });
});

test('becomes ready with so many scripts that the bundled worker reads them', async ({
  ownServer,
}, testInfo) => {
  const views = Array.from({ length: 2100 }, (_, at) => [
    `v${at}.sql`,
    `create view d.v${at} as select * from d.t`,
  ]);
  const folder = writeFiles(testInfo.outputPath('views'), Object.fromEntries(views));
  const server = await ownServer({ RERUNWAY_SCRIPTS: folder });
  expect(server.output).not.toContain('"level":"error"');
});
