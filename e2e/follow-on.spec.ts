import type { Page } from '@playwright/test';
import { expectAccessible } from './support/accessibility';
import { find, open } from './support/dependencies';
import { expect, test } from './support/server';

/** Neither has a slot on the demo's Tuesday. */
const [MONTHLY, WEEKLY] = ['storage_cost_report', 'hdfs_balancer'];

async function choose(page: Page, group: string, name: string): Promise<void> {
  const picker = page.getByRole('group', { name: group });
  await picker.getByRole('button', { name: /^(Choose a workflow|Search)/ }).click();
  await page.getByRole('dialog').getByRole('textbox').fill(name);
  await page
    .getByRole('dialog')
    .getByRole('button', { name: new RegExp(`^${name} `) })
    .click();
  await expect(picker).toContainText(name);
}

async function addRule(page: Page, upstream: string, target: string): Promise<void> {
  await choose(page, 'When these have succeeded today', upstream);
  await choose(page, 'Start this one', target);
  await page.getByRole('button', { name: 'Add rule' }).click();
}

test('a rule is an edge at once, and starts its target only when switched on', async ({
  page,
  ownServer,
}) => {
  const { url } = await ownServer();
  const navigation = page.getByRole('navigation', { name: 'Main' });
  const card = (name: string) => page.getByRole('listitem', { name });
  const today = (name: string) => card(name).getByRole('group', { name: 'Today' });
  const confirm = async (name: string, button: string): Promise<void> => {
    await card(name).getByRole('button', { name: button }).click();
    await page.getByRole('dialog').getByRole('button', { name: button }).click();
  };

  await open(page, `${url}/dependencies`);
  await expect(navigation).not.toContainText('Rules');
  await page.getByRole('link', { name: 'Follow-on rules' }).click();
  await expect(page.getByText('No rules yet')).toBeVisible();
  await expect(page.getByRole('main')).not.toContainText(/Azkaban|Airflow/);

  await page.getByLabel('Your name').fill('on-call');
  await addRule(page, MONTHLY, WEEKLY);
  await expect(today(WEEKLY)).toContainText(/Waiting.*storage_cost_report.*no run today so far/);
  await expect(navigation).toContainText('Rules');
  await confirm(WEEKLY, 'Switch on');
  await expect(card(WEEKLY)).toContainText('Switched on by on-call');

  await addRule(page, WEEKLY, MONTHLY);
  await expect(page.getByRole('main').getByRole('alert')).toContainText(
    `${MONTHLY} → ${WEEKLY} → ${MONTHLY}`,
  );

  await open(page, `${url}/rules`);
  await addRule(page, 'ods_fx_rate_backup', MONTHLY);
  await expect(today(MONTHLY)).toContainText(/Today, if it were on.*Ready/);
  await card(MONTHLY).getByRole('button', { name: 'Switch on' }).click();
  await expect(page.getByRole('dialog')).toContainText('it will start at once');
  await page.getByRole('dialog').getByRole('button', { name: 'Switch on' }).click();
  // The first rule was waiting for this one.
  for (const name of [MONTHLY, WEEKLY])
    await expect(today(name)).toContainText(/Started.*Succeeded/, { timeout: 60_000 });
  await expectAccessible(page);

  await find(page, WEEKLY, url);
  await page
    .getByRole('link', { name: new RegExp(`${MONTHLY}.*${WEEKLY}|${WEEKLY}.*${MONTHLY}`) })
    .click();
  await expect(page.getByText(/Follow-on rule · Added by on-call/)).toBeVisible();

  await open(page, `${url}/rules`);
  await confirm(WEEKLY, 'Delete');
  await expect(card(WEEKLY)).toHaveCount(0);
  await addRule(page, 'legacy_ftp_upload', 'archive_cold_partitions');
  await confirm('archive_cold_partitions', 'Switch on');
  await expect(today('archive_cold_partitions')).toContainText(
    /Upstream failed.*legacy_ftp_upload.*04:10 run failed/,
  );

  const notice = page.getByText('archive_cold_partitions has not been started');
  await expect(notice).toBeVisible();
  await open(page, url);
  await expect(notice).toBeVisible();

  await page.setViewportSize({ width: 390, height: 800 });
  await page.context().addCookies([{ name: 'locale', value: 'zh', url }]);
  await open(page, `${url}/rules`);
  await expect(card('archive_cold_partitions')).toContainText('上游失败');
  await expectAccessible(page);
});
