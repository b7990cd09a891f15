import { describe, expect, it } from 'vitest';
import type { FollowOn } from '../model/decisions';
import { at, idAt, World } from '../testing/world';
import { decide } from './decide';
import { loopOf } from './loops';

const RULE: FollowOn = {
  ...{ target: 'report', upstreams: ['a', 'b'], names: {} },
  ...{ notBefore: '00:00', limit: '12:00', by: 'on-call', at: 0, on: null },
};

function warehouse(b: string | null = '03:00'): World {
  return new World()
    .workflow('raw', { cron: '01:00', writes: ['raw.t'] })
    .workflow('a', { cron: '02:00', reads: ['raw.t'] })
    .workflow('b', { cron: b ?? undefined })
    .workflow('report');
}

/** As `kind`, then `workflow why` for each blocker. */
function decided(world: World, time: string, rule: Partial<FollowOn> = {}, unread = ''): string[] {
  world.now = at(time);
  const evidence = { snapshot: world.snapshot(), now: world.now, isFresh: (it) => it !== unread };
  const decision = decide({ ...RULE, ...rule }, evidence);
  const blockers = 'blockers' in decision ? decision.blockers : [];
  return [decision.kind, ...blockers.map(({ workflowCode, why }) => `${workflowCode} ${why}`)];
}

it('waits for each upstream by name, whatever succeeded yesterday', () => {
  expect(decided(warehouse(), '00:10')).toEqual(['waiting', 'a upcoming', 'b upcoming']);
  const slow = warehouse().run('b', '03:00', { state: 'running' });
  expect(decided(slow, '03:10')).toEqual(['waiting', 'b running']);
  expect(decided(warehouse(), '03:10')).toEqual(['ready']);
});

it('keeps to its times', () => {
  expect(decided(warehouse().fail('b', '03:00'), '05:59', { notBefore: '06:00' })).toEqual([
    'early',
  ]);
  expect(decided(warehouse(), '12:00')).toEqual(['timed-out']);
  expect(decided(warehouse('13:00'), '12:00')).toEqual(['timed-out', 'b upcoming']);
});

it('ends when an upstream fails, is missed, or succeeds on bad input', () => {
  expect(decided(warehouse().fail('a', '02:00'), '02:10')).toEqual(['upstream-failed', 'a failed']);
  expect(decided(warehouse().miss('b', '03:00'), '04:00')).toEqual(['upstream-failed', 'b missed']);
  expect(decided(warehouse().fail('raw', '01:00'), '04:00')).toEqual([
    'upstream-failed',
    'a stale',
  ]);
});

it('does not take a skipped failure for a success', () => {
  const accepted = new Map([[idAt('a', '02:00'), at('03:00')]]);
  const world = warehouse().fail('a', '02:00').decide({ accepted });
  expect(decided(world, '04:00')).toEqual(['upstream-failed', 'a failed']);
});

it('concludes nothing from a source that is not fresh', () => {
  expect(decided(warehouse(), '04:00', {}, 'a')).toEqual(['waiting', 'a unread']);
  expect(decided(warehouse(), '04:00', {}, 'report')).toEqual(['waiting', 'report unread']);
  expect(decided(warehouse(), '04:00', {}, 'raw')).toEqual(['waiting', 'raw unread']);
  const rule = { upstreams: ['gone'] };
  expect(decided(warehouse(), '04:00', rule, 'gone')).toEqual(['waiting', 'gone unread']);
  expect(decided(warehouse(), '04:00', rule)).toEqual(['missing', 'gone missing']);
});

describe('an upstream', () => {
  it('with many slots needs all that are due', () => {
    const hourly = (): World => warehouse('0 0 * * * ?');
    expect(decided(hourly(), '04:30')).toEqual(['ready']);
    expect(decided(hourly().fail('b', '01:00'), '04:30')).toEqual(['upstream-failed', 'b failed']);
    const going = hourly().run('b', '04:00', { state: 'running' });
    expect(decided(going, '04:30')).toEqual(['waiting', 'b running']);
  });

  it('is not held to a failure that a later run has overwritten', () => {
    const writes = [{ table: 'dw.t', extent: 'table' as const, days: null }];
    const world = warehouse().workflow('b', { cron: '0 0 * * * ?', writes });
    expect(decided(world.fail('b', '01:00'), '04:30')).toEqual(['ready']);
  });

  it('with no schedule needs a whole start today, for today', () => {
    const started = (spec = {}): World =>
      warehouse(null).run('b', null, { start: '03:00', ...spec });
    expect(decided(started(), '04:00')).toEqual(['ready']);
    for (const spec of [{ start: '-1 23:00' }, { whole: false }, { ownParameters: true }])
      expect(decided(started(spec), '04:00')).toEqual(['waiting', 'b no-run']);
  });

  it('with no schedule has not succeeded by a repeat of yesterday’s start', () => {
    const repeated = (began: string): World =>
      warehouse(null).run('b', null, {
        ...{ start: '03:00', runTimes: 2 },
        tasks: { first: ['succeeded', began, began], work: ['succeeded', '03:00', '03:01'] },
      });
    expect(decided(repeated('-1 23:00'), '04:00')).toEqual(['waiting', 'b no-run']);
    expect(decided(repeated('01:00'), '04:00')).toEqual(['ready']);
  });
});

describe('the target', () => {
  it('is left to its own schedule on a day when that has a slot', () => {
    const scheduled = (cron: string): World => warehouse().workflow('report', { cron });
    expect(decided(scheduled('20:00'), '04:00')).toEqual(['own-schedule']);
    expect(decided(scheduled('0 0 20 1 * ?'), '04:00')).toEqual(['ready']);
  });

  it.each(['succeeded', 'failed', 'running'] as const)(
    'gets no second run beside one %s',
    (state) => {
      const world = warehouse().run('report', null, { start: '01:00', state });
      expect(decided(world, '04:00')).toEqual(['already-ran']);
    },
  );

  it('waits for its own run of yesterday, and is not started while offline', () => {
    const going = warehouse().run('report', null, { start: '-1 23:00', state: 'running' });
    expect(decided(going, '04:00')).toEqual(['waiting', 'report running']);
    const offline = warehouse().workflow('report', { workflow: { online: false } });
    expect(decided(offline, '04:00')).toEqual(['offline']);
  });

  it('comes after its upstreams in a later plan', () => {
    const world = warehouse()
      .run('report', '03:05', { origin: 'backfill' })
      .rerun('b', '03:00', { state: 'failed', start: '06:00' });
    expect(world.plan().steps.map(({ workflow }) => workflow)).toEqual(['b']);
    expect(world.decide({ followOns: [RULE] }).plan().steps).toMatchObject([
      { workflow: 'b' },
      { workflow: 'report', reason: 'stale', after: [idAt('b', '03:00')] },
    ]);
  });
});

it('finds a loop through other rules, and through a wait for today’s run', () => {
  const { graph } = warehouse()
    .workflow('today', { waitsFor: ['report'] })
    .workflow('lagging', { waitsFor: ['report last1Days'] })
    .snapshot();
  const loop = (upstream: string) => loopOf({ target: 'a', upstreams: [upstream] }, [RULE], graph);
  expect(loop('report')).toEqual(['a', 'report', 'a']);
  expect(loop('today')).toEqual(['a', 'report', 'today', 'a']);
  expect([loop('lagging'), loop('b')]).toEqual([null, null]);
});
