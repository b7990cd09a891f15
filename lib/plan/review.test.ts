import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { chainWorld, WorkedPlan } from '../testing/worked-plan';
import { at, idAt, World } from '../testing/world';
import { atOnce } from '../model/work';
import { firingsAhead } from './firings-ahead';
import { isContradicted } from './progress';
import { Comparison } from './review';

function reviewSteps(steps, states, snapshot, current) {
  return atOnce(new Comparison(steps, snapshot, current).changeOf(states));
}

function outage(): { world: World; plan: WorkedPlan } {
  const world = chainWorld().fail('a', '01:00');
  return { world, plan: new WorkedPlan(world) };
}

function repaired(): { world: World; plan: WorkedPlan } {
  const { world, plan } = outage();
  world.rerun('a', '01:00', { start: '08:01' }).rerun('b', '02:00', { start: '08:03' });
  world.rerun('c', '03:00', { start: '08:05' });
  return { world, plan: plan.review('08:10') };
}

describe('verification', () => {
  test('a stale success is not mistaken for a repair', () => {
    expect(outage().plan.phases()).toEqual(['a ready', 'b blocked', 'c blocked']);
  });

  test('steps repaired in order tick themselves, and the plan is clear only on fresh data', () => {
    const { plan } = repaired();
    expect(plan.phases()).toEqual(['a verified', 'b verified', 'c verified']);
    expect(plan.log).toMatchObject([{ kind: 'verify', by: null, stepIds: { length: 3 } }]);
    expect([plan.outcome(true), plan.outcome(false)]).toEqual(['all-clear', 'unchecked']);
  });

  test('a comparison that people tick during ends as one begun afterwards would', () => {
    const { world, plan } = outage();
    world.rerun('b', '02:00', { start: '08:01' }).rerun('a', '01:00', { start: '08:03' });
    world.rerun('c', '03:00', { start: '08:05' });
    world.now = at('08:10');
    const [snapshot, { current }] = [world.snapshot(), plan.redraft()];
    const marks = fc.tuple(
      fc.constantFrom(...plan.steps),
      fc.constantFrom('tick', 'skip', 'hold', null),
    );
    fc.assert(
      fc.property(fc.array(marks), (changes) => {
        const states = new Map(plan.states);
        const comparison = new Comparison(plan.steps, snapshot, current);
        const first = comparison.changeOf(states);
        for (const [{ id }, kind] of changes) {
          first.next();
          states.set(id, { ...states.get(id), mark: kind ? { kind, at: world.now } : undefined });
        }
        atOnce(first);
        expect(atOnce(comparison.changeOf(states))).toEqual(
          reviewSteps(plan.steps, states, snapshot, current),
        );
      }),
      { seed: 7 },
    );
  });

  test('an unchanged snapshot changes nothing', () => {
    const { world, plan } = repaired();
    const again = reviewSteps(plan.steps, plan.states, world.snapshot(), plan.redraft().current);
    expect(again).toEqual({ states: new Map(), entries: [] });
  });

  test('when the upstream is backfilled and no downstream instance appears, downstream rows stay open', () => {
    const world = chainWorld().miss('a', '01:00');
    const plan = new WorkedPlan(world);
    world.run('a', '01:00', { origin: 'backfill', start: '08:01' });
    expect(plan.review('08:10').phases()).toEqual(['a verified', 'b ready', 'c blocked']);
  });

  test('a rerun under way is running, not ready to be started twice', () => {
    const { world, plan } = outage();
    world.rerun('a', '01:00', { state: 'running', start: '08:01' });
    expect(plan.review('08:01:30').of('a')).toMatchObject({
      phase: 'running',
      verdict: { at: at('08:01') },
    });
  });

  test('a rerun that is only queued is running too', () => {
    const { world, plan } = outage();
    world.pending.queuedInstances.add(plan.of('a').instanceId!);
    expect(plan.review('08:01').phases()).toEqual(['a running', 'b blocked', 'c blocked']);
  });

  test('work started before its upstream finished reopens, with the reason, and loses its tick', () => {
    const { world, plan } = outage();
    plan.act('tick', 'b');
    world
      .rerun('a', '01:00', { start: '08:01', end: '08:06' })
      .rerun('b', '02:00', { start: '08:05', end: '08:07' });
    expect(plan.review('08:10').of('b')).toMatchObject({
      phase: 'ready',
      action: 'rerun',
      mark: undefined,
      verdict: { kind: 'too-early', upstream: { workflow: 'a' } },
    });
    expect(plan.log).toContainEqual(
      expect.objectContaining({ kind: 'reject', stepIds: [idAt('b', '02:00')] }),
    );
  });

  test('a tick given after the rejection stands, and is shown as contradicted', () => {
    const { world, plan } = outage();
    world.rerun('a', '01:00', { state: 'failed', start: '08:01' });
    plan.review('08:05').act('tick', 'a').review('08:06');
    expect(plan.of('a')).toMatchObject({ phase: 'ticked', verdict: { kind: 'failed' } });
    expect(isContradicted(plan.of('a'))).toBe(true);
  });

  test('a verified step reopens when its input is rebuilt after it', () => {
    const { world, plan } = repaired();
    world.rerun('a', '01:00', { start: '08:20' });
    expect(plan.review('08:30').phases()).toEqual(['a verified', 'b ready', 'c blocked']);
  });

  test('a run that starts early and waits in a dependent task is sound', () => {
    const world = new World()
      .workflow('a', { cron: '01:00' })
      .workflow('b', { cron: '02:00', waitsFor: ['a'] });
    const plan = new WorkedPlan(world.fail('a', '01:00').fail('b', '02:00'));
    world.rerun('a', '01:00', { start: '08:02', end: '08:06' }).rerun('b', '02:00', {
      ...{ start: '08:01', end: '08:08' },
      tasks: { wait: ['succeeded', '08:01', '08:06:10'], work: ['succeeded', '08:06:11', '08:08'] },
    });
    expect(plan.review('08:10').phases()).toEqual(['a verified', 'b verified']);
  });

  test('the plan’s own order counts where the link is too loose to make a run stale', () => {
    const world = new World().workflow('a', { cron: '01:00' }).workflow('b', { cron: '02:00' });
    const plan = new WorkedPlan(world.fail('a', '01:00').fail('b', '02:00'));
    plan.steps[1]!.after = [idAt('a', '01:00')];
    world.rerun('b', '02:00', { start: '08:01' }).rerun('a', '01:00', { start: '08:03' });
    expect(plan.review('08:10').of('b')).toMatchObject({
      action: 'rerun',
      verdict: { kind: 'too-early' },
    });
    world.rerun('b', '02:00', { start: '08:11' });
    expect(plan.review('08:15').of('b').phase).toBe('verified');
  });

  test('a successful single-task instance does not tick the whole workflow', () => {
    const { world, plan } = outage();
    world.run('a', '01:00', { origin: 'backfill', whole: false, start: '08:01' });
    expect(plan.review('08:10').of('a')).toMatchObject({
      phase: 'ready',
      verdict: { kind: 'partial' },
    });
  });

  test('a run for another date ticks nothing, and says which date it was for', () => {
    const { world, plan } = outage();
    plan.act('tick', 'a');
    world.run('a', '-1 01:00', { origin: 'backfill', start: '08:01' });
    expect(plan.review('08:10').of('a')).toMatchObject({
      phase: 'ready',
      verdict: { kind: 'other-date', slot: at('-1 01:00') },
    });
  });

  test('repairing one date of a workflow neither ticks nor rejects its other dates', () => {
    const world = new World()
      .workflow('a', { cron: '01:00', writes: ['ods.a'] })
      .fail('a', '-1 01:00', '01:00');
    const plan = new WorkedPlan(world, { span: { from: at('-1 00:00'), to: at('+1 00:00') } });
    world.rerun('a', '-1 01:00', { start: '08:01' });
    expect(plan.review('08:10').phases()).toEqual(['a verified', 'a ready']);
    expect(plan.states.get(idAt('a', '01:00'))?.verdict).toBeUndefined();
  });

  test('a later success that overwrites the same table settles the step', () => {
    const writes = [{ table: 'ads.live', extent: 'table' as const, days: null }];
    const world = new World()
      .workflow('live', { cron: '0 30 * * * ?', writes })
      .fail('live', '07:30');
    const plan = new WorkedPlan(world).review('08:40').review('09:40');
    expect(plan.of('live')).toMatchObject({
      phase: 'verified',
      verdict: { kind: 'superseded', slot: at('08:30') },
    });
  });

  test('a past plan keeps its verdicts once its runs are outside the lookback', () => {
    const { world, plan } = repaired();
    const later = { ...world.snapshot(), span: { from: at('+1 00:00'), to: at('+9 00:00') } };
    expect(reviewSteps(plan.steps, plan.states, later, new Map()).states.size).toBe(0);
  });
});

describe('unfinished steps', () => {
  function stillRunning(): { world: World; plan: WorkedPlan } {
    const world = chainWorld().fail('a', '01:00').run('c', '03:00', { state: 'running' });
    return { world, plan: new WorkedPlan(world) };
  }

  test('a run still going on bad input says wait, and is never ready for a second copy', () => {
    const { plan } = stillRunning();
    expect(plan.of('c')).toMatchObject({ action: 'wait', warnings: ['running-on-bad-input'] });
    expect(plan.act('tick', 'a', 'b').of('c').phase).toBe('running');
  });

  test('it is judged again when it ends', () => {
    const { world, plan } = stillRunning();
    world.rerun('c', '03:00', { runTimes: 1, end: '08:05' });
    expect(plan.review('08:10').of('c')).toMatchObject({
      action: 'rerun',
      warnings: [],
      verdict: { kind: 'too-early' },
    });
  });

  test('a run stuck in a dependent task is blocked, with both upstreams named', () => {
    const world = new World().workflow('a', { cron: '01:00' }).workflow('b', { cron: '01:30' });
    world
      .workflow('c', { cron: '02:00', waitsFor: ['a', 'b'] })
      .run('c', '02:00', { state: 'running' });
    const { phase, blockers } = new WorkedPlan(world.miss('a', '01:00').miss('b', '01:30')).of('c');
    expect([phase, blockers.toSorted()]).toEqual([
      'blocked',
      [idAt('a', '01:00'), idAt('b', '01:30')],
    ]);
  });
});

describe('people’s decisions', () => {
  test('ticks free what is below, but never make an all clear that the scheduler contradicts', () => {
    const { plan } = outage();
    expect(plan.act('tick', 'a').phases()).toEqual(['a ticked', 'b ready', 'c blocked']);
    expect(plan.act('tick', 'b', 'c').outcome()).toBe('contradicted');
  });

  test('a skip frees what is below, where a tick then rests on the person alone', () => {
    const { plan } = outage();
    expect(plan.act('skip', 'a').of('b')).toMatchObject({
      phase: 'ready',
      verdict: { kind: 'no-complaint' },
    });
    expect(plan.act('tick', 'b', 'c').outcome()).toBe('all-clear');
    expect(plan.act('undo', 'a').act('tick', 'a').outcome()).toBe('contradicted');
  });

  test('a skipped run that is started again and fails is open again', () => {
    const { world, plan } = outage();
    plan.act('skip', 'a');
    world.rerun('a', '01:00', { state: 'failed', start: '08:01' });
    expect(plan.review('08:10').of('a')).toMatchObject({ phase: 'ready', mark: undefined });
  });

  test('skipping work that was too early does not turn it into verified work', () => {
    const { world, plan } = outage();
    world.rerun('b', '02:00', { start: '08:01' });
    expect(plan.review('08:10').act('skip', 'b').of('b')).toMatchObject({
      phase: 'skipped',
      verdict: { kind: 'too-early' },
    });
  });

  test('a source with no run history can be ticked off, but is never all clear', () => {
    const world = chainWorld();
    world.lacks = ['instances'];
    const plan = new WorkedPlan(world).act('tick', 'a', 'b', 'c');
    expect([plan.outcome(), isContradicted(plan.of('a'))]).toEqual(['unchecked', false]);
  });

  test('a delete-then-load step is flagged and can be held, and its descendants show the hold', () => {
    const world = chainWorld().workflow('a', {
      cron: '01:00',
      writes: [{ table: 'ods.a', mode: 'reload' }],
    });
    const plan = new WorkedPlan(world.fail('a', '01:00')).act('hold', 'a');
    expect(plan.of('a')).toMatchObject({ phase: 'held', hazards: ['reloads'] });
    expect(plan.of('c')).toMatchObject({ phase: 'blocked', heldAbove: idAt('a', '01:00') });
  });

  test('a stopped run is held until someone releases it, and a new cause holds it again', () => {
    const world = chainWorld().run('a', '01:00', { state: 'stopped' });
    const plan = new WorkedPlan(world);
    expect(plan.of('a')).toMatchObject({ phase: 'held', holds: ['stopped'] });
    expect(plan.act('release', 'a').of('a').phase).toBe('ready');
    world.decide({ policies: new Map([['a', { rerun: 'never-unasked', deadline: null }]]) });
    expect(plan.review().of('a')).toMatchObject({ phase: 'held', holds: ['stopped', 'policy'] });
  });

  test('a released run that is stopped again is held again', () => {
    const world = chainWorld().run('a', '01:00', { state: 'stopped' });
    const plan = new WorkedPlan(world).act('release', 'a');
    world.rerun('a', '01:00', { state: 'stopped', start: '08:05' });
    expect(plan.review('08:10').of('a').phase).toBe('held');
    expect(plan.act('release', 'a').review().of('a').phase).toBe('ready');
  });

  test('a step that takes its date from the clock is held once midnight has passed', () => {
    const world = new World().workflow('a', { cron: '01:00', lineage: { datesFromClock: true } });
    const plan = new WorkedPlan(world.fail('a', '01:00'));
    expect(plan.of('a').phase).toBe('ready');
    expect(plan.review('+1 00:10').of('a')).toMatchObject({ phase: 'held', holds: ['wrong-day'] });
  });

  test('a success that may be for the wrong day is verified only once someone releases it', () => {
    const world = new World().workflow('a', { cron: '01:00', lineage: { datesFromClock: true } });
    const plan = new WorkedPlan(world.fail('a', '01:00')).review('+1 00:10');
    world.rerun('a', '01:00', { start: '+1 00:11' });
    expect(plan.review('+1 00:20').review().of('a')).toMatchObject({
      phase: 'held',
      verdict: { kind: 'wrong-day' },
    });
    expect(plan.act('release', 'a').of('a').phase).toBe('verified');
  });

  test('a workflow edited since the plan was made warns of the old version, and offers a backfill', () => {
    const { world, plan } = outage();
    expect(plan.act('use-backfill', 'a').of('a').action).toBe('recover');
    world.workflow('a', { cron: '01:00', writes: ['ods.a'], workflow: { version: 2 } });
    expect(plan.review().of('a')).toMatchObject({
      warnings: ['edited-since'],
      hazards: ['old-version'],
    });
    expect(plan.act('use-backfill', 'a').of('a')).toMatchObject({
      action: 'backfill',
      warnings: [],
      hazards: undefined,
    });
  });
});

describe('a schedule that fires before its input is repaired', () => {
  function withLateReport(scope = {}): { world: World; plan: WorkedPlan } {
    const world = chainWorld().workflow('report', {
      cron: '09:00',
      reads: ['ads.c'],
      project: 'bi',
    });
    return { world, plan: new WorkedPlan(world.fail('a', '01:00'), scope) };
  }

  test('is warned of beforehand', () => {
    const { world, plan } = withLateReport();
    expect(firingsAhead(plan.steps, plan.states, world.snapshot())).toMatchObject([
      { run: { workflow: 'report', slot: at('09:00') }, upstream: { workflow: 'c' } },
    ]);
  });

  test.each([
    ['the whole day', {}],
    ['another project', { projects: ['warehouse'] }],
    ['a range that has ended', { span: { from: at('00:00'), to: at('04:00') } }],
  ])('is offered to a plan for %s, and stands in the way of all clear', (_, scope) => {
    const { world, plan } = withLateReport(scope);
    world.rerun('a', '01:00', { start: '09:11' }).rerun('b', '02:00', { start: '09:13' });
    world.rerun('c', '03:00', { start: '09:15' });
    expect(plan.review('09:20').outcome()).toBe('additions');
    expect(plan.add().phases()).toEqual(['a verified', 'b verified', 'c verified', 'report ready']);
  });
});
