import { describe, expect, test } from 'vitest';
import { MINUTE } from '../model/time';
import { at, idAt, TODAY, World } from '../testing/world';
import { dayPage, type DayPage, type Viewport } from './day-page';
import { totalOf } from './kinds';
import { levelOf, type Level } from './verdict';
import { parseView } from './view';

function warehouse(): World {
  return new World()
    .workflow('ods_orders', { cron: '01:00', project: 'ingest', writes: ['ods.orders'] })
    .workflow('ods_users', { cron: '00:30', project: 'ingest' })
    .workflow('dwd_orders', {
      cron: '03:00',
      project: '数仓',
      reads: ['ods.orders'],
      workflow: { description: '订单明细' },
    })
    .workflow('hourly', { cron: '0 15 * * * ?', project: 'app' });
}

function pageOf(world: World, query = '', viewport: Partial<Viewport> = {}): DayPage {
  const view = parseView(query);
  return dayPage(world.snapshot(), view.date ?? TODAY, view, {
    first: 0,
    count: 50,
    pixels: 1000,
    folded: [],
    rankedAt: null,
    ...viewport,
  });
}

const names = (page: DayPage): string[] => page.rows.map(({ name }) => name);
const level = (world: World, query = '', fresh = true): Level =>
  levelOf(pageOf(world, query).overview.verdict, fresh);

describe('the verdict', () => {
  test('is clear on an ordinary day, but only on fresh data', () => {
    expect(level(warehouse())).toBe('clear');
    expect(level(warehouse(), '', false)).toBe('unsure');
  });

  test('is not clear with no failures and 40 missing runs', () => {
    const world = new World();
    for (let index = 0; index < 40; index++)
      world.workflow(`w${index}`, { cron: '02:00' }).miss(`w${index}`, '02:00');
    expect(level(world)).toBe('trouble');
    expect(pageOf(world).overview.verdict).toMatchObject({ work: { missed: 40 }, moreOrigins: 37 });
  });

  test('counts stale runs and names where the trouble starts', () => {
    expect(
      pageOf(warehouse().fail('ods_orders', '01:00').fail('ods_users', '00:30')).overview.verdict,
    ).toMatchObject({
      work: { failed: 2, stale: 1 },
      origins: [{ run: idAt('ods_orders', '01:00') }, { workflow: 'ods_users' }],
    });
  });

  test("is not clear while yesterday's failure stands", () => {
    const world = warehouse().fail('ods_users', '-1 00:30');
    expect(level(world)).toBe('elsewhere');
    expect(pageOf(world).overview.verdict.otherDays).toEqual({
      count: 1,
      first: '2026-06-09',
      last: '2026-06-09',
    });
  });

  test('is not made clear by any filter', () => {
    const world = warehouse().fail('ods_users', '00:30');
    expect(level(world, 'project=app')).toBe('elsewhere');
    expect(level(world, 'q=hourly&status=succeeded&due=300-400')).toBe('trouble');
  });

  test('is never clear for a backup copy without run history', () => {
    const world = warehouse();
    world.lacks = ['instances'];
    expect(level(world)).toBe('unsure');
  });

  test('is not clear while a slot is unknown', () => {
    expect(
      level(warehouse().run('ods_users', '00:30', { state: 'unknown', end: '00:31' })),
    ).not.toBe('clear');
  });

  test('is clear when a later success has overwritten the failure', () => {
    const world = new World()
      .workflow('board', {
        cron: '0 0/5 * * * ?',
        script: 'refresh',
        writes: [{ table: 'rt.board', extent: 'table', days: null }],
      })
      .fail('board', '02:00');
    expect(level(world)).toBe('clear');
    expect(pageOf(world).overview.verdict.superseded).toBe(1);
    expect(pageOf(world).rows[0]?.marks).toContainEqual(
      expect.objectContaining({ kind: 'failed', superseded: true }),
    );
  });

  test('keeps a workflow that fails every day apart', () => {
    const world = warehouse().fail(
      'ods_users',
      ...[0, 1, 2, 3, 4, 5, 6, 7].map((days) => `-${days} 00:30`),
    );
    expect(level(world)).toBe('chronic');
    expect(names(pageOf(world, 'only=chronic'))).toEqual(['ods_users']);
    expect(names(pageOf(world, 'only=trouble'))).toEqual([]);
  });

  test('does not call tomorrow clear', () => {
    expect(level(warehouse(), 'date=2026-06-11')).toBe('future');
  });
});

describe('the list', () => {
  const outage = (): World => warehouse().fail('ods_orders', '01:00');

  test('covers all projects until some are chosen', () => {
    const { headings } = pageOf(warehouse());
    expect(headings.map(({ name }) => name).sort()).toEqual(['app', 'ingest', '数仓']);
  });

  test('puts troubled projects and workflows first, and marks the stale run', () => {
    const page = pageOf(outage());
    expect(page.headings.at(-1)?.name).toBe('app');
    expect(names(page).filter((name) => name.startsWith('ods'))).toEqual([
      'ods_orders',
      'ods_users',
    ]);
    expect(page.overview.counts).toEqual({ failed: 1, stale: 1, succeeded: 9, upcoming: 16 });
    expect(page.rows.find(({ name }) => name === 'dwd_orders')?.marks).toMatchObject([
      { kind: 'stale' },
    ]);
  });

  test.each([
    ['project=app&project=数仓', ['dwd_orders', 'hourly']],
    ['status=stale', ['dwd_orders']],
    ['status=failed&status=upcoming', ['hourly', 'ods_orders']],
    ['q=ODS ord', ['ods_orders']],
    ['q=订单', ['dwd_orders']],
    ['q=.*', []],
    ['only=trouble', ['dwd_orders', 'ods_orders']],
    ['due=30-60', ['ods_users']],
  ])('filters by %s', (query, expected) => {
    expect(names(pageOf(outage(), query)).sort()).toEqual(expected);
  });

  test('counts ignore the status filter, and the chart ignores the time filter', () => {
    const { counts, buckets } = pageOf(outage(), 'status=failed&status=stale&due=0-120').overview;
    expect(counts).toEqual({ failed: 1, succeeded: 3 });
    expect(buckets.filter((bucket) => totalOf(bucket.counts) > 0)).toEqual([
      { from: at('01:00'), counts: { failed: 1 } },
      { from: at('03:00'), counts: { stale: 1 } },
    ]);
  });

  test('shows a workflow with a bad crontab, though it has no runs', () => {
    const problems = [{ kind: 'bad-crontab' as const, subject: '@daily' }];
    const page = pageOf(warehouse().workflow('broken', { workflow: { problems } }));
    expect(page.rows[0]).toMatchObject({ name: 'broken', problems, marks: [], run: null });
    expect(page.overview.verdict.problems).toBe(1);
  });

  test('sends only the rows asked for, and skips folded projects', () => {
    const page = pageOf(warehouse(), 'project=app&project=ingest', {
      first: 2,
      count: 1,
      folded: ['app'],
    });
    expect(page.headings).toMatchObject([
      { name: 'app', position: 0, folded: true },
      { name: 'ingest', position: 1 },
    ]);
    expect(page).toMatchObject({
      length: 4,
      workflows: 3,
      rows: [{ position: 2, name: 'ods_users' }],
    });
  });

  test('holds its order when a run fails, and says that it is out of order', () => {
    const world = warehouse();
    const before = pageOf(world);
    world.fail('ods_orders', '01:00').now += MINUTE;
    const held = pageOf(world, '', { rankedAt: before.rankedAt });
    expect(names(held)).toEqual(names(before));
    expect([before.outOfOrder, held.outOfOrder]).toEqual([false, true]);
    expect(names(pageOf(world))).not.toEqual(names(before));
  });

  test('as a table is sorted by first time, without workflows only started by hand', () => {
    const world = outage().workflow('adhoc').run('adhoc', null, { start: '00:01' });
    const page = pageOf(world, 'view=table');
    expect(names(page)).toEqual(['hourly', 'ods_users', 'ods_orders', 'dwd_orders']);
    expect(page.rows[0]?.planned).toEqual({
      crontabs: ['0 15 * * * ?'],
      first: at('00:15'),
      last: at('23:15'),
      count: 24,
    });
    expect(names(pageOf(world, 'view=table&sort=-last'))).toEqual([
      'hourly',
      'dwd_orders',
      'ods_orders',
      'ods_users',
    ]);
  });
});
