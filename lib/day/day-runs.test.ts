import { describe, expect, it } from 'vitest';
import { STATUSES } from '../model/run';
import { at, idAt, TODAY, World } from '../testing/world';

const daily = (spec = {}) =>
  new World().workflow('w', { cron: '02:00', script: 'load $[yyyyMMdd-1]', ...spec });
const today = (world) =>
  world
    .snapshot()
    .runsOf('w', { from: at('00:00'), to: at('+1 00:00') })
    .map(({ status, note }) => [status, note].join(' ').trim());
const trigger = (values) => ({
  armedAt: 0,
  lastFire: at('-1 02:00'),
  nextFire: at('02:00'),
  ...values,
});

describe('an empty slot', () => {
  it.each([
    ['01:59', 'upcoming'],
    ['02:04', 'queued in-grace'],
    ['02:06', 'missed'],
  ])('at %s is %s', (now, expected) => {
    const world = daily().miss('w', '02:00');
    world.now = at(now);
    expect(today(world)).toEqual([expected]);
  });

  it('is not missed while a command for it is queued', () => {
    const world = daily().miss('w', '02:00');
    world.pending.queuedSlots.set('w', [{ from: at('02:00'), to: at('02:00:01') }]);
    expect(today(world)).toEqual(['queued command-queued']);
  });

  it('is not missed while its trigger will still fire it', () => {
    const world = daily().miss('w', '02:00');
    world.pending.triggers.set('w', trigger({ catchesUp: true }));
    expect(today(world)).toEqual(['queued trigger-behind']);
  });

  it('is unknown while nothing at all has fired since, and missed once something has', () => {
    const world = daily().miss('w', '02:00');
    world.pending.triggers.set('w', trigger({ catchesUp: false }));
    expect(today(world)).toEqual(['unknown source-behind']);
    expect(today(world.workflow('other', { cron: '07:00' }))).toEqual(['missed']);
  });
});

describe('instances', () => {
  it('counts the whole one that ran last', () => {
    const world = daily()
      .fail('w', '02:00')
      .run('w', '02:00', { origin: 'backfill', start: '06:00' });
    expect(today(world)).toEqual(['succeeded']);
    expect(
      today(world.run('w', '02:00', { origin: 'backfill', start: '07:00', state: 'failed' })),
    ).toEqual(['failed']);
  });

  it('matches a late catch-up run to its own slot', () => {
    expect(today(daily().run('w', '02:00', { start: '07:30' }))).toEqual(['succeeded']);
  });

  it('matches each of a burst of catch-up runs to its own slot, not to the nearest', () => {
    const world = new World()
      .workflow('w', { cron: '0 0 2-5 * * ?' })
      .run('w', '02:00', { start: '05:01', state: 'failed' })
      .run('w', '03:00', { start: '05:02' })
      .run('w', '04:00', { start: '05:03', state: 'running' })
      .miss('w', '05:00');
    expect(today(world)).toEqual(['failed', 'succeeded', 'running', 'missed']);
  });

  it("keeps yesterday's run on yesterday's slot when it is repeated today", () => {
    const world = daily().miss('w', '02:00').rerun('w', '-1 02:00', { start: '07:00' });
    expect(today(world)).toEqual(['missed']);
    expect(world.snapshot().runById(idAt('w', '-1 02:00')).instance.startedAt).toBe(at('07:00'));
  });

  const twoTasks = () =>
    daily({ tasks: [{ name: 'a' }, { name: 'b' }, { name: 'off', enabled: false }] });
  const partial = { origin: 'backfill', whole: false, start: '06:00' };

  it('does not let a successful single task stand for the workflow', () => {
    const tasks = { b: ['succeeded', '06:00', '06:01'] };
    expect(
      today(
        twoTasks()
          .fail('w', '02:00')
          .run('w', '02:00', { ...partial, tasks }),
      ),
    ).toEqual(['failed']);
    expect(today(twoTasks().run('w', '02:00', { ...partial, tasks }))).toEqual([
      'missed only-partial',
    ]);
  });

  it('counts a start from a task as whole when every enabled task succeeded', () => {
    expect(today(twoTasks().run('w', '02:00', partial))).toEqual(['succeeded']);
  });

  it('lets a manual start satisfy the one slot whose dates resolve alike', () => {
    expect(today(daily().fail('w', '02:00').run('w', null, { start: '07:00' }))).toEqual([
      'succeeded by-other-start',
    ]);
  });

  it('shows a bad slot as running while such a start repairs it, and leaves a good one alone', () => {
    const byHand = { state: 'running', start: '07:00' } as const;
    expect(today(daily().miss('w', '02:00').run('w', null, byHand))).toEqual([
      'running by-other-start',
    ]);
    expect(today(daily().run('w', null, byHand))).toEqual(['succeeded', 'running']);
  });

  it.each([
    ['its dates resolve otherwise', { script: 'load $[yyyyMMddHH]' }, {}],
    ['it was given other parameters', {}, { ownParameters: true }],
  ])('does not when %s', (_, workflow, run) => {
    const world = daily(workflow)
      .fail('w', '02:00')
      .run('w', null, { start: '07:00', ...run });
    expect(today(world)).toEqual(['failed', 'succeeded']);
  });

  it('shows a rerun that is still queued as queued, not as its old failure', () => {
    const world = daily().run('w', '02:00', { state: 'failed', id: 900 });
    world.pending.queuedInstances.add(900);
    expect(today(world)).toEqual(['queued command-queued']);
  });

  it('shows a run stuck in a DEPENDENT task as waiting, with both upstreams', () => {
    const world = daily({ waitsFor: ['a', 'b'] })
      .workflow('a', { cron: '01:00' })
      .workflow('b', { cron: '01:00' })
      .miss('a', '01:00')
      .run('w', '02:00', { state: 'running' });
    const snapshot = world.snapshot();
    const upstreams = snapshot.upstreamsOf(snapshot.runById(idAt('w', '02:00')));
    expect(today(world)).toEqual(['waiting dependency']);
    expect(upstreams.map(({ run }) => `${run.workflowCode} ${run.status}`)).toEqual([
      'a missed',
      'b succeeded',
    ]);
  });

  it('gives rows that agree with the runs', () => {
    const snapshot = new World()
      .workflow('w', { cron: '0 0 0/6 * * ?' })
      .fail('w', '06:00')
      .snapshot();
    const [row] = snapshot.rowsOf(TODAY);
    expect([...row.statuses].map((index) => STATUSES[index])).toEqual([
      'succeeded',
      'failed',
      'upcoming',
      'upcoming',
    ]);
    expect(row.planned).toEqual({
      crontabs: ['0 0 0/6 * * ?'],
      first: at('00:00'),
      last: at('18:00'),
      count: 4,
    });
  });
});
