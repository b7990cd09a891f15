import { get } from 'node:http';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page, Request } from '@playwright/test';
import { checklist, giveName } from '../../e2e/support/plan';
import { median } from '../../lib/model/collections';
import { NAME_COOKIE } from '../../lib/model/person';
import { SECOND } from '../../lib/model/time';
import type { PlanRequest } from '../../lib/plan/commands';
import type { PlanUpdate } from '../../lib/plan/room-types';
import type { App } from '../app';
import { inBrowser, longTasksWhileScrolling, newPage, untilShown } from '../browser';
import { elapsed, percentile, repeated, type Figure } from '../figures';

const PEOPLE = 50;
/** Each ticks every four seconds, far faster than anyone does, across two refreshes. */
const [TICKS, TICKING] = [250, 20 * SECOND];

/** A person's live view of a plan, as the page keeps it. */
class Onlooker {
  revision = 0;
  readonly ticked = new Set<string>();
  readonly stepIds: Promise<string[]>;
  readonly leave: () => void;

  constructor(url: string) {
    const request = get(url);
    this.leave = () => request.destroy();
    this.stepIds = new Promise((resolve, reject) => {
      request.on('error', reject).on('response', (input) => {
        let event = '';
        const lines = createInterface({ input }).on('error', reject);
        lines.on('line', (line) => {
          if (line.startsWith('event: ')) event = line.slice(7);
          if (event !== 'update' || !line.startsWith('data: ')) return;
          const { revision, states, content }: PlanUpdate = JSON.parse(line.slice(6));
          this.revision = revision;
          for (const [id, { mark }] of Object.entries(states)) if (mark) this.ticked.add(id);
          if (content) resolve(content.rows.map(({ id }) => id));
        });
      });
    });
  }
}

/** Everyone sends the request that the browser sent for its tick, with their own name and step. */
async function crowd(app: App, planId: string, sample: Request): Promise<Figure[]> {
  const events = `${app.server.url}/api/v1/plans/${planId}/events`;
  const join = async (): Promise<Onlooker> => {
    const person = new Onlooker(events);
    return person.stepIds.then(() => person);
  };
  const people = await repeated(PEOPLE, join);
  const open = (await people[0]!.stepIds).filter((id) => !people[0]!.ticked.has(id));
  const stepIds = open.slice(0, TICKS);
  const { accept = '', 'next-action': action = '' } = sample.headers();

  const began = performance.now();
  const waits = await Promise.all(
    stepIds.map(async (id, index) => {
      const due = (index * TICKING) / stepIds.length;
      await sleep(due);
      const seen = people[index % PEOPLE]!.revision;
      const request: PlanRequest = { id, seen, command: { kind: 'tick', stepIds: [id] } };
      const cookie = `${NAME_COOKIE}=person${index % PEOPLE}`;
      const response = await fetch(sample.url(), {
        method: 'POST',
        headers: { accept, 'next-action': action, origin: app.server.url, cookie },
        body: JSON.stringify([planId, request]),
      });
      await response.text();
      return performance.now() - began - due;
    }),
  );
  people.push(await join());
  await sleep(SECOND);
  const lost = stepIds.filter((id) => people.some(({ ticked }) => !ticked.has(id)));
  for (const person of people) person.leave();
  return [
    {
      what: '50 people on the plan: p95 of a tick',
      value: percentile(waits, 0.95),
      unit: 'ms',
      atMost: 250,
    },
    { what: 'Ticks sent', value: stepIds.length, unit: '' },
    {
      what: 'Ticks that anyone, or a newcomer, did not see',
      value: lost.length,
      unit: '',
      atMost: 0,
    },
  ];
}

/** It follows the plan's changes from the moment it answers to input. */
function untilOpen(page: Page, act: () => Promise<unknown>): Promise<number> {
  return elapsed(() => Promise.all([page.waitForRequest(/\/plans\/\w+\/events/), act()]));
}

export async function plan(app: App): Promise<Figure[]> {
  const { url } = app.server;
  const { figures, sample } = await inBrowser(async (browser) => {
    const page = await newPage(browser);
    await giveName(page, url, 'first');
    await Promise.all([page.waitForResponse('**/api/day'), page.goto(url)]);
    const make = await untilOpen(page, () =>
      page.getByRole('button', { name: 'Make a plan' }).click(),
    );
    const opens = await repeated(3, () =>
      untilOpen(page, () => page.reload({ waitUntil: 'commit' })),
    );
    await page.waitForTimeout(2 * SECOND);

    const sent = page.waitForRequest((request) => request.postData()?.includes('"tick"') ?? false);
    const ticks = await repeated(5, async () => {
      const box = checklist(page).getByRole('checkbox', { name: /^Done/, checked: false }).first();
      await box.evaluate((element, mark) => {
        document.querySelector(`[${mark}]`)?.removeAttribute(mark);
        element.setAttribute(mark, '');
      }, 'data-timed');
      return untilShown(page, '[data-timed]', () => box.click());
    });
    const longTasks = await longTasksWhileScrolling(page);
    const figures: Figure[] = [
      { what: 'Make a plan, from the click until usable', value: make, unit: 'ms' },
      { what: 'Open the plan', value: median(opens), unit: 'ms' },
      { what: 'Tick visible', value: median(ticks), unit: 'ms', atMost: 100 },
      { what: 'Long tasks in 50 wheel steps of the plan', value: longTasks, unit: '', atMost: 0 },
    ];
    return { figures, sample: await sent };
  });
  const planId = sample.url().split('/').at(-1)!;
  const sheet = await app.time(`/api/v1/plans/${planId}/export?format=xlsx`);
  return [
    ...figures,
    { what: 'The plan as xlsx', value: sheet, unit: 'ms' },
    ...(await crowd(app, planId, sample)),
  ];
}
