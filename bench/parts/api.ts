import { setTimeout as sleep } from 'node:timers/promises';
import { median } from '../../lib/model/collections';
import { SECOND } from '../../lib/model/time';
import type { App } from '../app';
import { elapsed, repeated, type Figure } from '../figures';

const PREVIEW = '/api/v1/plans/preview';
const PLAN_STEPS = 3000;
const SCRIPT = `hive -e "insert overwrite table dws.sales partition (dt = '$[yyyy-MM-dd-1]')
  select o.shop, sum(o.amount) from dwd.orders o join dim.shops s on o.shop = s.id group by o.shop"`;

/** The home page and a plan's preview, also when a refresh has just left them nothing cached. */
export async function replies(app: App): Promise<Figure[]> {
  const { steps, offers } = JSON.parse(await app.text(PREVIEW));
  const usual = await repeated(15, () => app.time('/'));
  const first = await repeated(3, async () => {
    await app.refreshed();
    const [home, preview] = [await app.time('/'), await app.time(PREVIEW)];
    // Today's whole plan is drafted with each refresh. An offer that is ticked makes another.
    return { home, preview, other: await app.time(`${PREVIEW}?include=${offers[0].step.id}`) };
  });
  const [home, preview] = [
    median(first.map((it) => it.home)),
    median(first.map((it) => it.preview)),
  ];
  return [
    { what: 'Home page reply', value: median(usual), unit: 'ms', atMost: 200 },
    { what: 'Home page reply, first after a refresh', value: home, unit: 'ms', atMost: 200 },
    { what: 'Steps in the plan', value: steps.length, unit: '' },
    { what: 'Plan preview, first after a refresh', value: preview, unit: 'ms' },
    {
      what: 'The same, scaled to 3,000 steps',
      value: (preview * PLAN_STEPS) / steps.length,
      ...{ unit: 'ms', atMost: 300, unscaled: true },
    },
    {
      what: 'The same with another scope, drafted on demand',
      value: (median(first.map((it) => it.other)) * PLAN_STEPS) / steps.length,
      ...{ unit: 'ms', atMost: 300, unscaled: true },
    },
  ];
}

/** The pages and calls that have no target of their own. */
export async function others(app: App): Promise<Figure[]> {
  const { runs } = JSON.parse(await app.text('/api/v1/runs?status=failed&limit=1'));
  const parameter = 'input=$[yyyyMMdd-1]&scheduleTime=2026-06-02T02:00:00&zone=Asia/Shanghai';
  const calls: [what: string, path: string, body?: object][] = [
    ['`/runs`', '/api/v1/runs'],
    ['Table of schedules', '/?view=table&sort=workflow'],
    ['Plan preview page', '/plans/new'],
    ['Dependencies: audit', '/dependencies'],
    ['Dependencies: search', '/dependencies?q=order'],
    ['Dependencies: a workflow', `/dependencies?workflow=${runs[0].workflowCode}`],
    ['Checker page', '/checker'],
    ['`/cron`, every minute', '/api/v1/cron?expr=0+*+*+*+*+%3F'],
    ['`/parameters`', `/api/v1/parameters?${parameter}`],
    ['`/lineage`', '/api/v1/lineage', { taskType: 'SHELL', script: SCRIPT }],
  ];
  const figures: Figure[] = [];
  for (const [what, path, body] of calls)
    figures.push({
      what,
      value: median(await repeated(5, () => app.time(path, body))),
      unit: 'ms',
    });
  return figures;
}

export async function downloads(app: App): Promise<Figure[]> {
  const { counts } = JSON.parse(await app.text('/api/v1/runs?limit=1'));
  const runs = Object.values<number>(counts).reduce((sum, count) => sum + count);
  const figures: Figure[] = [{ what: 'Runs in the day', value: runs, unit: '' }];
  const waits: number[] = [];
  for (const format of ['csv', 'xlsx']) {
    let done = false;
    const download = app.time(`/api/v1/export?format=${format}`).finally(() => (done = true));
    while (!done) {
      waits.push(await elapsed(() => app.source()));
      await sleep(50);
    }
    figures.push({ what: `The day as ${format}`, value: (await download) / SECOND, unit: 's' });
  }
  return [
    ...figures,
    { what: 'Longest wait of others meanwhile', value: Math.max(...waits), unit: 'ms' },
  ];
}
