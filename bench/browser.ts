import { chromium, type Browser, type Page } from '@playwright/test';
import config from '../playwright.config';

export async function inBrowser<T>(work: (browser: Browser) => Promise<T>): Promise<T> {
  const browser = await chromium.launch(config.use?.launchOptions);
  return work(browser).finally(() => browser.close());
}

/** A first visit: nothing is cached. */
export async function newPage(browser: Browser): Promise<Page> {
  const page = await browser.newPage({ viewport: config.use?.viewport, locale: 'en' });
  page.setDefaultTimeout(120_000);
  await page.addInitScript(`window.longTasks = 0;
    new PerformanceObserver((list) => (longTasks += list.getEntries().length)).observe({ type: 'longtask' })`);
  return page;
}

/**
 * Milliseconds by the page's own clock from the first input of `act` until a frame has been drawn in
 * which the element has changed and nothing is still loading.
 */
export async function untilShown(
  page: Page,
  selector: string,
  act: () => Promise<unknown>,
): Promise<number> {
  await page.evaluate(`void (window.shown = new Promise((resolve) => {
    let start;
    for (const type of ['click', 'input']) addEventListener(type, (event) => (start ??= event.timeStamp), true);
    const html = () => document.querySelector(${JSON.stringify(selector)})?.outerHTML;
    const before = html();
    const look = () =>
      start && !document.querySelector('[aria-busy=true]') && html() !== before
        ? setTimeout(() => resolve(performance.now() - start))
        : requestAnimationFrame(look);
    look();
    setTimeout(resolve, 60_000, Infinity);
  }))`);
  await act();
  const milliseconds = await page.evaluate<number>('window.shown');
  await page.waitForTimeout(300);
  return milliseconds;
}

export async function longTasksWhileScrolling(page: Page): Promise<number> {
  await page.mouse.move(700, 800);
  await page.evaluate('longTasks = 0');
  for (let step = 0; step < 50; step++) {
    await page.mouse.wheel(0, 120);
    await page.waitForTimeout(30);
  }
  return page.evaluate<number>('longTasks');
}
