import type { Browser } from '@playwright/test';
import { median } from '../../lib/model/collections';
import type { App } from '../app';
import { inBrowser, longTasksWhileScrolling, newPage, untilShown } from '../browser';
import { repeated, type Figure } from '../figures';

type Visit = Record<'usable' | 'sent' | 'zoom' | 'search' | 'filter' | 'longTasks', number>;

/** Each visit has its own, or the server would have the answer ready. */
const SEARCHES = ['dws', 'order', 'ads_user', 'ods', 'rt_'];
const STATUSES = [/^Upcoming/, /^Succeeded/, /^Failed/, /^Stale/, /^Running/];

async function visit(browser: Browser, url: string, round: number): Promise<Visit> {
  const page = await newPage(browser);
  const network = await page.context().newCDPSession(page);
  let bytes = 0;
  network.on('Network.loadingFinished', (event) => (bytes += event.encodedDataLength));
  await network.send('Network.enable');

  // It answers to input by the time it asks for the rows that fit its window; this waits for them too.
  await Promise.all([page.waitForResponse('**/api/day'), page.goto(url)]);
  await page.waitForTimeout(1500);
  const usable = await page.evaluate<number>(
    `performance.getEntriesByName('${url}/api/day')[0].responseEnd`,
  );
  const sent = bytes / 1000;

  const click = (name: string | RegExp) => () => page.getByRole('button', { name }).click();
  const rowsAfter = (act: () => Promise<void>): Promise<number> =>
    untilShown(page, '[role=treegrid]', act);
  const zoom = await rowsAfter(click('Zoom in'));
  const search = await rowsAfter(() => page.getByRole('searchbox').fill(SEARCHES[round]!));
  await rowsAfter(click('Clear filters'));
  const filter = await rowsAfter(click(STATUSES[round]!));
  await rowsAfter(click('Clear filters'));
  const longTasks = await longTasksWhileScrolling(page);
  await page.close();
  return { usable, sent, zoom, search, filter, longTasks };
}

export async function home({ server }: App): Promise<Figure[]> {
  const visits = await inBrowser((browser) =>
    repeated(SEARCHES.length, (round) => visit(browser, server.url, round)),
  );
  const usual = (name: keyof Visit): number => median(visits.map((it) => it[name]));
  const longTasks = visits.reduce((sum, it) => sum + it.longTasks, 0);
  return [
    { what: 'Home page usable, empty cache', value: usual('usable'), unit: 'ms', atMost: 1000 },
    { what: 'Home page sent, in all', value: usual('sent'), unit: 'KB', atMost: 300 },
    { what: 'Status filter visible', value: usual('filter'), unit: 'ms', atMost: 100 },
    { what: 'Search visible', value: usual('search'), unit: 'ms', atMost: 100 },
    { what: 'Zoom visible', value: usual('zoom'), unit: 'ms', atMost: 100 },
    { what: 'Long tasks in 250 wheel steps', value: longTasks, unit: '', atMost: 0 },
  ];
}
