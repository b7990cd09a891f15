import { describe, expect, it } from 'vitest';
import { DAY } from '../model/time';
import { at, idAt, World } from '../testing/world';

const rows = (plan) => plan.steps.map((step) => `${step.workflow} ${step.reason} ${step.action}`);
const names = (plan) => plan.steps.map((step) => step.workflow);
const stepOf = (plan, workflow) => plan.steps.find((step) => step.workflow === workflow);
const WHOLE = { extent: 'table', days: null } as const;
const hours = (...list) => list.map((hour) => `${String(hour).padStart(2, '0')}:00`);

/** ods -> dwd -> ads, held together by nothing but the clock. */
const byTheClock = () =>
  new World()
    .workflow('ods', { cron: '01:00', writes: ['ods.orders'] })
    .workflow('dwd', { cron: '03:00', reads: ['ods.orders'], writes: ['dwd.orders'] })
    .workflow('ads', { cron: '05:00', reads: ['dwd.orders'], writes: ['ads.sales'] });

describe('declared dependencies', () => {
  it('follows a failure across three projects and leaves unrelated workflows out', () => {
    const plan = new World()
      .workflow('E', { cron: '01:00', project: 'three', waitsFor: ['C'] })
      .workflow('C', { cron: '01:00', project: 'two', waitsFor: ['A'] })
      .workflow('A', { cron: '01:00', project: 'one' })
      .workflow('B', { cron: '01:00', project: 'one' })
      .fail('A', '01:00')
      .fail('C', '01:00')
      .fail('E', '01:00')
      .plan();
    expect(names(plan)).toEqual(['A', 'C', 'E']);
    expect(plan.steps.map(({ after }) => after)).toEqual([
      [],
      [idAt('A', '01:00')],
      [idAt('C', '01:00')],
    ]);
  });

  it('shows a chain of twelve whole and in order, against the order of its crontabs', () => {
    const world = new World();
    const chain = Array.from({ length: 12 }, (_, index) => `w${index}`);
    chain.forEach((name, index) => {
      const cron = `01:${59 - index}`;
      world
        .workflow(name, { cron, waitsFor: index ? [`w${index - 1}`] : undefined })
        .fail(name, cron);
    });
    expect(names(world.plan())).toEqual(chain);
  });

  it('gives four bad hourly runs four rows, and the daily job that they feed one', () => {
    const plan = new World()
      .workflow('hourly', { cron: '0 0 * * * ?' })
      .workflow('daily', { cron: '06:30', waitsFor: ['hourly'] })
      .fail('hourly', ...hours(1, 2, 3, 4))
      .plan();
    expect(names(plan)).toEqual(['hourly', 'hourly', 'hourly', 'hourly', 'daily']);
    expect(stepOf(plan, 'daily').after).toHaveLength(4);
  });

  it('has only the downstream, ready now, when the upstream succeeded on retry', () => {
    const plan = new World()
      .workflow('up', { cron: '01:00' })
      .workflow('down', { cron: '01:00', waitsFor: ['up'] })
      .rerun('up', '01:00', { start: '02:00' })
      .fail('down', '01:00')
      .plan();
    expect(plan.steps).toMatchObject([{ workflow: 'down', action: 'recover', after: [] }]);
  });

  it('keeps the downstream open when the upstream was backfilled and nothing followed', () => {
    const plan = new World()
      .workflow('up', { cron: '01:00' })
      .workflow('down', { cron: '02:00', waitsFor: ['up'] })
      .run('up', '01:00', { origin: 'backfill', start: '07:00' })
      .miss('down', '02:00')
      .plan();
    expect(rows(plan)).toEqual(['down missed backfill']);
  });

  it("does not order today's run after today's upstream when it waits for yesterday's", () => {
    const world = new World()
      .workflow('up', { cron: '01:00' })
      .workflow('down', { cron: '02:00', waitsFor: ['up last1Days'] })
      .fail('up', '01:00');
    expect(names(world.plan())).toEqual(['up']);
    const plan = world.fail('up', '-1 01:00').fail('down', '02:00').plan();
    expect(stepOf(plan, 'down').after).toEqual([idAt('up', '-1 01:00')]);
  });

  it('orders a workflow that waits for its own previous day oldest first, with no cycle', () => {
    const plan = new World()
      .workflow('self', { cron: '01:00', waitsFor: ['self last1Days'] })
      .fail('self', '01:00', '-1 01:00', '-2 01:00')
      .plan();
    expect(plan.steps.map(({ slot }) => slot)).toEqual(['-2 01:00', '-1 01:00', '01:00'].map(at));
    expect(plan.cycles).toEqual([]);
  });

  it("cuts `today` in the scheduler's zone, where 02:00 and 09:00 in Shanghai are different days", () => {
    const world = new World()
      .workflow('up', { cron: '09:00' })
      .workflow('down', { cron: '02:00', waitsFor: ['up'] })
      .fail('up', '-1 09:00')
      .fail('down', '02:00');
    world.scheduler.zone = 'UTC';
    expect(stepOf(world.plan(), 'down').after).toEqual([idAt('up', '-1 09:00')]);
  });

  const either = () =>
    new World()
      .workflow('primary', { cron: '01:00' })
      .workflow('backup', { cron: '01:00' })
      .workflow('down', { cron: '02:00', waitsFor: [['primary', 'backup']] })
      .fail('primary', '01:00');

  it('lets one good member of an OR group stand for it', () => {
    expect(names(either().plan())).toEqual(['primary']);
    expect(stepOf(either().fail('down', '02:00').plan(), 'down').after).toEqual([]);
  });

  it('goes on offering a reader of an OR group’s failed member once that has been repaired', () => {
    const world = new World()
      .workflow('primary', { cron: '01:00', writes: ['ods.rates'] })
      .workflow('backup', { cron: '01:00' })
      .workflow('down', {
        cron: '02:00',
        waitsFor: [['primary', 'backup']],
        reads: ['ods.rates'],
        writes: ['dim.rates'],
      })
      .fail('primary', '01:00');
    const offered = () => world.plan().offers.map(({ step }) => step.workflow);
    expect(offered()).toEqual(['down']);
    world.rerun('primary', '01:00', { start: '07:00' });
    expect([names(world.plan()), offered()]).toEqual([[], ['down']]);
  });

  it('needs only one of an OR group when all of it failed', () => {
    const plan = either().fail('backup', '01:00').fail('down', '02:00').plan();
    expect(stepOf(plan, 'down').anyOf).toEqual([
      [idAt('backup', '01:00'), idAt('primary', '01:00')],
    ]);
  });

  it('spares a run that waits for one task, which succeeded, of a workflow that failed', () => {
    const plan = new World()
      .workflow('up', { cron: '01:00', tasks: [{ name: 'load' }, { name: 'notify' }] })
      .workflow('on-load', { cron: '02:00', waitsFor: ['up today load'] })
      .workflow('on-notify', { cron: '02:00', waitsFor: ['up today notify'] })
      .run('up', '01:00', {
        state: 'failed',
        tasks: { load: ['succeeded', '01:00', '01:01'], notify: ['failed', '01:01', '01:02'] },
      })
      .fail('on-notify', '02:00')
      .plan();
    expect(names(plan)).toEqual(['up', 'on-notify']);
    expect(stepOf(plan, 'up').failedTasks).toEqual(['notify']);
  });

  it('repairs a sub-workflow through its parent, in the place of both', () => {
    const plan = new World()
      .workflow('report', { cron: '00:30', waitsFor: ['child'] })
      .workflow('parent', { cron: '01:00', calls: 'child' })
      .workflow('child', { project: 'other', waitsFor: ['source'] })
      .workflow('source', { cron: '01:30' })
      .fail('source', '01:30')
      .fail('parent', '01:00')
      .run('child', '01:00', { origin: 'parent', state: 'failed' })
      .fail('report', '00:30')
      .plan();
    expect(names(plan)).toEqual(['source', 'parent', 'report']);
    expect(stepOf(plan, 'parent').repeats).toEqual(['child']);
  });

  it('names a cycle, drops the inferred edge, and orders the rest', () => {
    const plan = new World()
      .workflow('a', { cron: '02:00', reads: ['db.b'], writes: ['db.a'] })
      .workflow('b', { cron: '01:00', waitsFor: ['a'], writes: ['db.b'] })
      .workflow('c', { cron: '00:10', waitsFor: ['b'] })
      .fail('a', '02:00')
      .fail('b', '01:00')
      .fail('c', '00:10')
      .plan();
    expect(names(plan)).toEqual(['a', 'b', 'c']);
    expect(plan.cycles).toEqual([
      { workflows: ['a', 'b'], dropped: { upstream: 'b', downstream: 'a', kind: 'inferred' } },
    ]);
  });

  it('keeps a blocker from another project when filtered', () => {
    const plan = new World()
      .workflow('up', { cron: '01:00', project: 'ods' })
      .workflow('other', { cron: '01:00', project: 'ods' })
      .workflow('down', { cron: '02:00', project: 'reports', waitsFor: ['up'] })
      .fail('up', '01:00')
      .fail('other', '01:00')
      .fail('down', '02:00')
      .plan({ projects: ['reports'] });
    expect(names(plan)).toEqual(['up', 'down']);
  });
});

describe('tables', () => {
  it('plans nothing on an ordinary day', () => {
    expect(byTheClock().plan()).toMatchObject({ steps: [], offers: [], unknownSlots: 0 });
  });

  it('orders by reads and writes with no DEPENDENT task at all, and explains each step', () => {
    const plan = byTheClock().run('ods', '01:00', { state: 'failed', end: '01:12' }).plan();
    expect(rows(plan)).toEqual(['ods failed recover', 'dwd stale rerun', 'ads stale rerun']);
    expect(stepOf(plan, 'ads').chain).toMatchObject([
      { table: 'dwd.orders', readAt: at('05:00'), workflow: 'dwd', problem: 'stale' },
      {
        table: 'ods.orders',
        readAt: at('03:00'),
        workflow: 'ods',
        problem: 'failed',
        endedAt: at('01:12'),
      },
    ]);
  });

  it('finds the readers of a slow load, though everything is green', () => {
    const plan = byTheClock().run('ods', '01:00', { end: '03:30' }).plan();
    expect(names(plan)).toEqual(['dwd', 'ads']);
    expect(plan.steps[0].chain).toMatchObject([{ problem: 'late', endedAt: at('03:30') }]);
  });

  it('finds the readers of an upstream that was already fixed by hand', () => {
    expect(names(byTheClock().rerun('ods', '01:00', { start: '07:00' }).plan())).toEqual([
      'dwd',
      'ads',
    ]);
  });

  it('is empty once every step has been repeated in order, and not when out of order', () => {
    const world = byTheClock()
      .rerun('ods', '01:00', { start: '07:00' })
      .rerun('dwd', '03:00', { start: '07:10' });
    expect(names(world.rerun('ads', '05:00', { start: '07:05' }).plan())).toEqual(['ads']);
    expect(names(world.rerun('ads', '05:00', { start: '07:20' }).plan())).toEqual([]);
  });

  it.each([
    { kind: 'workflow', key: 'ods' },
    { kind: 'table', key: 'hive:ods.orders' },
  ] as const)(
    'takes in all green descendants of a green $kind picked as the cause, and nothing else',
    (origin) => {
      const plan = byTheClock()
        .workflow('other', { cron: '01:00' })
        .fail('other', '01:00')
        .plan({ origin });
      expect(rows(plan)).toEqual(['ods marked rerun', 'dwd stale rerun', 'ads stale rerun']);
      expect(plan.marks).toEqual([idAt('ods', '01:00')]);
    },
  );

  it('narrows to what one report needs', () => {
    const world = byTheClock()
      .workflow('side', { cron: '04:00', reads: ['ods.orders'] })
      .fail('ods', '01:00');
    expect(names(world.plan({ target: 'side' }))).toEqual(['ods', 'side']);
  });

  it('stops at a run that a person has accepted', () => {
    const accepted = new Map([[idAt('dwd', '03:00'), at('07:00')]]);
    expect(names(byTheClock().fail('ods', '01:00').decide({ accepted }).plan())).toEqual(['ods']);
  });

  it('counts a run that waited in a DEPENDENT task for a late upstream as sound', () => {
    const plan = new World()
      .workflow('up', { cron: '01:00', writes: ['db.t'] })
      .workflow('down', { cron: '02:00', waitsFor: ['up'], reads: ['db.t'] })
      .run('up', '01:00', { end: '04:00' })
      .run('down', '02:00', {
        end: '04:05',
        tasks: { wait: ['succeeded', '02:00', '04:01'], work: ['succeeded', '04:01', '04:05'] },
      })
      .plan();
    expect(plan.steps).toEqual([]);
  });

  it('advises recover when the finished tasks read good data, and rerun when they did not', () => {
    const world = () =>
      new World()
        .workflow('up', { cron: '01:00', writes: ['db.t'] })
        .workflow('down', {
          cron: '02:00',
          tasks: [{ name: 'build', reads: ['db.t'] }, { name: 'export' }],
        })
        .run('down', '02:00', {
          state: 'failed',
          tasks: { build: ['succeeded', '02:00', '02:01'], export: ['failed', '02:01', '02:02'] },
        });
    expect(stepOf(world().plan(), 'down').action).toBe('recover');
    expect(stepOf(world().fail('up', '01:00').plan(), 'down').action).toBe('rerun');
  });

  it('spoils no reader of a table whose writing task succeeded, or is disabled', () => {
    const tasks = [
      { name: 'load', writes: ['db.t'] },
      { name: 'old', writes: ['db.u'], enabled: false },
      { name: 'notify' },
    ];
    const plan = new World()
      .workflow('up', { cron: '01:00', tasks })
      .workflow('down', { cron: '02:00', reads: ['db.t', 'db.u'] })
      .run('up', '01:00', {
        state: 'failed',
        tasks: { load: ['succeeded', '01:00', '01:00:30'], notify: ['failed', '01:01', '01:02'] },
      })
      .plan();
    expect(names(plan)).toEqual(['up']);
  });

  it('tells a run that is still going on bad input to wait, never to start again', () => {
    const plan = byTheClock().fail('ods', '01:00').run('ads', '05:00', { state: 'running' }).plan();
    expect(stepOf(plan, 'ads')).toMatchObject({
      action: 'wait',
      warnings: ['running-on-bad-input'],
    });
  });

  it('lists a running workflow with a failed task as one to wait for, not to recover', () => {
    const world = new World().workflow('w', {
      cron: '07:50',
      tasks: [{ name: 'a' }, { name: 'b', after: [] }],
    });
    const tasks = { a: ['failed', '07:50', '07:51'], b: ['running', '07:50'] };
    expect(rows(world.run('w', '07:50', { state: 'running', tasks }).plan())).toEqual([
      'w unfinished wait',
    ]);
  });

  it('reaches a week of a seven-day aggregate, oldest first', () => {
    const plan = new World()
      .workflow('daily', { cron: '01:00', writes: ['db.d'] })
      .workflow('week', {
        cron: '02:00',
        reads: [{ table: 'db.d', days: { first: -7, last: -1 } }],
      })
      .fail('daily', '-2 01:00')
      .plan({ span: { from: at('-2 00:00'), to: at('-2 00:00') + DAY } });
    expect(plan.steps.map(({ slot }) => slot)).toEqual(
      ['-2 01:00', '-2 02:00', '-1 02:00', '02:00'].map(at),
    );
  });

  it('offers a later reader of unknown partitions as possibly stale, and takes it in when chosen', () => {
    const world = new World()
      .workflow('up', { cron: '01:00', writes: ['db.t'] })
      .workflow('down', { cron: '02:00', reads: [{ table: 'db.t', days: null }] })
      .fail('up', '-1 01:00');
    const span = { from: at('-1 00:00'), to: at('+1 00:00') };
    const plan = world.plan({ span });
    expect(plan.offers).toMatchObject([{ why: 'possibly-stale', step: { slot: at('02:00') } }]);
    expect(world.plan({ span, include: [idAt('down', '02:00')] }).steps).toHaveLength(
      plan.steps.length + 1,
    );
  });

  it('puts a same-day producer first although its consumer is scheduled before it', () => {
    const plan = new World()
      .workflow('consumer', { cron: '01:00', reads: [{ table: 'db.t', days: null }] })
      .workflow('producer', { cron: '03:00', writes: [{ table: 'db.t', ...WHOLE }] })
      .fail('consumer', '01:00')
      .fail('producer', '03:00')
      .plan();
    expect(names(plan)).toEqual(['producer', 'consumer']);
  });

  it('links nobody through a log table until it is confirmed', () => {
    const world = new World().workflow('audit', { cron: '05:00', reads: ['ops.log'] });
    for (const name of 'abcdef')
      world.workflow(name, { cron: '01:00', writes: [{ table: 'ops.log', mode: 'append' }] });
    expect(world.fail('a', '01:00').plan()).toMatchObject({
      steps: [{ workflow: 'a' }],
      sharedTables: ['ops.log'],
    });
    expect(names(world.decide({ confirmedTables: new Set(['hive:ops.log']) }).plan())).toEqual([
      'a',
      'audit',
    ]);
  });

  it('follows an edge that a person added, and not one that they ignored', () => {
    const rule = { daysBack: null, by: 'someone', at: 0 };
    const edgeRules = [
      { ...rule, upstream: 'dwd', downstream: 'ads', effect: 'ignore' },
      { ...rule, upstream: 'ods', downstream: 'jar', effect: 'add' },
    ];
    const world = byTheClock().workflow('jar', { cron: '04:00' }).fail('ods', '01:00');
    expect(names(world.decide({ edgeRules }).plan())).toEqual(['ods', 'dwd', 'jar']);
  });

  it('states an unreadable script that ran during the outage', () => {
    const unread = [{ reason: 'opaque-program', detail: 'etl.jar' }];
    const world = byTheClock().workflow('jar', { cron: '04:00', lineage: { unread } });
    expect(world.plan().blindSpots).toEqual([]);
    expect(world.fail('ods', '01:00').plan().blindSpots).toMatchObject([
      { workflow: 'jar', detail: 'etl.jar' },
    ]);
  });
});

describe('overwriting', () => {
  const refreshed = () =>
    new World()
      .workflow('live', { cron: '0 0/5 * * * ?', writes: [{ table: 'db.live', ...WHOLE }] })
      .workflow('in-gap', { cron: '02:03', reads: [{ table: 'db.live', days: null }] })
      .workflow('after-gap', { cron: '06:03', reads: [{ table: 'db.live', days: null }] });
  const everyFive = (...list) =>
    hours(...list).flatMap((hour) =>
      Array.from({ length: 12 }, (_, i) => `${hour.slice(0, 3)}${String(i * 5).padStart(2, '0')}`),
    );

  it('needs no step for failures that a later success overwrote, only for readers in the gap', () => {
    expect(
      rows(
        refreshed()
          .fail('live', ...everyFive(1, 2))
          .plan(),
      ),
    ).toEqual(['in-gap stale rerun']);
  });

  it('makes one step of 48 failures that do the same work', () => {
    const world = refreshed().fail('live', ...everyFive(4, 5, 6, 7));
    world.now = at('07:58');
    const plan = world.plan();
    expect(names(plan)).toEqual(['live', 'after-gap']);
    expect(plan.steps[0]).toMatchObject({
      slot: at('07:55'),
      covers: expect.objectContaining({ length: 47 }),
    });
  });

  it('never leaves older data over newer', () => {
    const plan = new World()
      .workflow('mixed', {
        cron: '01:00',
        writes: ['db.history', { table: 'db.latest', ...WHOLE }],
      })
      .fail('mixed', '-1 01:00')
      .plan({ span: { from: at('-1 00:00'), to: at('00:00') } });
    expect(plan.steps).toMatchObject([
      { slot: at('-1 01:00') },
      { slot: at('01:00'), warnings: ['restores-newer'], after: [idAt('mixed', '-1 01:00')] },
    ]);
  });
});

describe('the rest', () => {
  it('sets a workflow that fails every day apart, with what it spoils', () => {
    const world = byTheClock();
    for (let day = -7; day <= 0; day++) world.fail('ods', `${day} 01:00`);
    const plan = world.plan();
    expect(plan.steps).toEqual([]);
    expect(plan.offers.map(({ why, step }) => `${step.workflow} ${why}`)).toEqual(
      ['ods', 'dwd', 'ads'].map((name) => `${name} fails-daily`),
    );
  });

  it('does not take a three-day outage for a habit', () => {
    expect(names(byTheClock().fail('ods', '-2 01:00', '-1 01:00', '01:00').plan())).toEqual([
      'ods',
      'dwd',
      'ads',
    ]);
  });

  it('resumes a paused run, and never adds to a serial queue', () => {
    const plan = new World()
      .workflow('paused', { cron: '01:00' })
      .workflow('serial', { cron: '02:00' })
      .run('paused', '01:00', { state: 'paused' })
      .run('serial', '02:00', { state: 'serial-wait' })
      .plan();
    expect(rows(plan)).toEqual(['paused stopped resume', 'serial unfinished wait']);
  });

  it('warns of a definition edited or taken offline, and of an instance with no schedule time', () => {
    const plan = new World()
      .workflow('edited', { cron: '01:00', workflow: { version: 2, online: false } })
      .workflow('by-hand')
      .fail('edited', '01:00')
      .run('by-hand', null, { state: 'failed', start: '02:00' })
      .plan();
    expect(plan.steps.map(({ warnings }) => warnings)).toEqual([
      ['edited-since', 'offline'],
      ['no-schedule-time'],
    ]);
  });

  it('suggests a run that was far quicker than usual as a cause', () => {
    const world = byTheClock();
    for (let day = -7; day < 0; day++) world.run('ods', `${day} 01:00`, { end: `${day} 01:20` });
    expect(world.run('ods', '01:00', { end: '01:00:04' }).plan().suspects).toMatchObject([
      { workflow: 'ods', seconds: 4, usualSeconds: 1200 },
    ]);
  });

  it('lists a backup copy in schedule order, and says what is lacking', () => {
    const world = new World()
      .workflow('late', { cron: '05:00' })
      .workflow('early', { cron: '01:00' });
    world.lacks = ['instances'];
    expect(rows(world.plan())).toEqual(['early scheduled rerun', 'late scheduled rerun']);
    expect(world.plan().lacks).toEqual(['instances']);
  });
});
