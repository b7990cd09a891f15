import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { dateOf, DAY, isoInstant, MINUTE, SECOND } from '../lib/model/time';
import { readRecording, replay } from '../lib/sources/airflow/testing/recording';
import { connect } from '../lib/sources/dolphinscheduler/demo/connection';
import { fillDatabase } from '../lib/sources/dolphinscheduler/demo/fill';
import { createTestDatabase } from '../lib/testing/databases';
import { open } from './support/dependencies';
import { filterTo, giveName, makePlan, row } from './support/plan';
import { expect, test } from './support/server';

test('someone with only DolphinScheduler sees nothing of Airflow', async ({ page }) => {
  await page.goto('/checker');
  await expect(page.getByRole('heading', { name: 'Checker' })).toBeVisible();
  await expect(page.getByRole('main')).not.toContainText(/Airflow|DAG/);
});

test('a recorded outage of Airflow, beside a DolphinScheduler', async ({ page, ownServer }) => {
  const recording = readRecording('2.10.5');
  const { gap } = recording;
  const [airflow, dolphin] = [
    await createTestDatabase('sqlite'),
    await createTestDatabase('sqlite'),
  ];
  const db = await connect(airflow.url);
  const now = await replay(db, recording, 'outage');
  // The live test had the DAGs written anew, which hides that their schedules were in force before.
  await db
    .run("UPDATE serialized_dag SET last_updated = '2020-01-01 00:00:00'")
    .finally(() => db.close());
  await fillDatabase({ url: dolphin.url, now, size: 20, days: 2 });
  const config = path.join(path.dirname(fileURLToPath(airflow.url)), 'config.json');
  const sources = [{ id: 'af', kind: 'airflow', url: airflow.url, api: 'http://127.0.0.1:8080' }];
  writeFileSync(config, JSON.stringify({ sources, graceMinutes: 1 }));
  const { url } = await ownServer({
    RERUNWAY_SOURCE: dolphin.url,
    RERUNWAY_SOURCE_ZONE: 'UTC',
    RERUNWAY_ZONE: recording.zone,
    RERUNWAY_CONFIG: config,
    RERUNWAY_NOW: isoInstant(now),
  });
  await giveName(page, url, 'on-call');
  const panel = page.getByRole('dialog');

  await open(page, `${url}/?run=af~skips_ahead-${gap / SECOND}`);
  await expect(panel).toContainText('Why has my DAG not run yet?Catch-up is off');
  await expect(panel.getByRole('term')).toContainText(['Due', 'Logical date']);
  await expect(panel.getByRole('link', { name: 'Open in Airflow' })).toBeVisible();
  await open(page, `${url}/?run=af~waiter-${(gap - 20 * MINUTE) / SECOND}`);
  await expect(panel).toContainText(`{{ ds }} = ${dateOf(gap - 20 * MINUTE - DAY, 'UTC')}`);
  await expect(panel).toContainText('sensor, offset guessed');

  await open(page, `${url}/?q=skips_ahead`);
  await page.locator('[data-kind=missed]').first().hover();
  await expect(page.getByText(/Missed.* · logical date /).first()).toBeAttached();
  const csv = await (await page.request.get(`${url}/api/v1/export?project=af`)).text();
  expect(csv).toMatch(/,d,logical_date\r?\n/);
  expect(csv).toMatch(/,report,.*,\d{4}-\d\d-\d\d \d\d:\d\d:00\r?\n/);

  await open(page, `${url}/checker?dag=report`);
  const checker = page.getByRole('region', { name: 'Why has my DAG not run yet?' });
  await expect(checker).toContainText('so it is due only when that interval ends');
  await checker.getByLabel('DAG id').fill('paused');
  await checker.getByRole('button', { name: 'Explain' }).click();
  await expect(checker).toContainText('It is paused.');
  await checker.getByLabel('start_date').fill('2099-03-12T00:00');
  await expect(checker.getByRole('row').nth(1)).toContainText('2099-03-13 02:282099-03-12 02:28');

  await makePlan(page, url);
  await filterTo(page, 'publish');
  await expect(row(page, 'load_orders')).toContainText(/logical date.*Clear failed tasks/);
  await expect(row(page, 'publish')).toContainText('Started by its upstream');
  await filterTo(page, 'skips_ahead');
  await row(page, 'skips_ahead').getByRole('button', { name: 'skips_ahead', exact: true }).click();
  await expect(panel).toContainText(/Create run.*Logical date/);
  await expect(panel).not.toContainText(/business date|backfill|complement|DolphinScheduler/i);

  await open(page, `${url}/dependencies?workflow=af~waiter&from=af~load_orders&to=af~waiter`);
  await expect(panel).toContainText('Offset guessed');
  await panel.getByRole('combobox').selectOption('1');
  await panel.locator('button[value=add]').click();
  await expect(page.locator('body')).not.toContainText('Offset guessed', { useInnerText: true });
  await Promise.all([airflow.drop(), dolphin.drop()]);
});
