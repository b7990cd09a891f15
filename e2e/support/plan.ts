import { expect, type Locator, type Page } from '@playwright/test';
import { NAME_COOKIE } from '../../lib/model/person';
import { open } from './dependencies';

export async function giveName(page: Page, url: string, name: string): Promise<void> {
  const value = encodeURIComponent(name);
  await page.context().addCookies([{ name: NAME_COOKIE, value, url: new URL(url).origin }]);
}

/** Goes from the home page to today's plan in one click, and gives the plan's URL. */
export async function makePlan(page: Page, serverUrl: string): Promise<string> {
  await open(page, serverUrl);
  await page.getByRole('button', { name: 'Make a plan' }).click();
  await page.waitForURL(/\/plans\/\w{12}$/);
  await expect(page.getByRole('heading', { name: /steps done/ })).toBeVisible();
  return page.url();
}

export const checklist = (page: Page): Locator => page.locator('#checklist');

/** The workflow's first row in the whole order. */
export const row = (page: Page, workflow: string): Locator =>
  checklist(page)
    .getByRole('listitem')
    .filter({ has: page.getByRole('button', { name: workflow, exact: true }) })
    .first();

export const tickBox = (page: Page, workflow: string): Locator =>
  row(page, workflow).getByRole('checkbox', { name: /^Done/ });

/** Narrows the list to a workflow and what blocks it. */
export async function filterTo(page: Page, workflow: string): Promise<void> {
  await checklist(page).getByRole('searchbox').fill(workflow);
}

/** Picks from a row's menu, and types the reason where one is asked for. */
export async function act(
  page: Page,
  workflow: string,
  verb: string,
  text?: string,
): Promise<void> {
  await row(page, workflow)
    .getByRole('button', { name: /^Actions for/ })
    .click();
  await page.getByRole('menuitem', { name: verb }).click();
  if (text === undefined) return;
  await page.getByRole('dialog').getByRole('textbox').fill(text);
  await page.keyboard.press('Enter');
}

export const runDialog = (page: Page): Locator => page.getByRole('dialog', { name: /^Run the/ });

/** Confirms the preview that is opening, with any steps that have cautions. */
export async function confirmRun(page: Page): Promise<void> {
  const start = runDialog(page).getByRole('button', { name: /^Start \d/ });
  await start.waitFor();
  for (const box of await runDialog(page).getByLabel('Choose all').all()) await box.check();
  await start.click();
  await expect(runDialog(page)).toBeHidden();
}

export async function runStep(page: Page, workflow: string): Promise<void> {
  await row(page, workflow).getByRole('button', { name: 'Run…' }).click();
  await confirmRun(page);
}
