import { describe, expect, test, vi } from 'vitest';
import { DAY, daySpan, MINUTE } from '../model/time';
import { attentionsOf } from '../plan/execution';
import type { PlanScope } from '../plan/types';
import { ALL_RIGHTS } from '../server/access/rights';
import { savePlan } from '../server/plans/plans';
import type { Room } from '../server/plans/room';
import { runPreviewOf } from '../server/plans/run-preview';
import { emptyStoreUrl, STORE_TEST_ENGINES, testStore } from '../testing/stores';
import { chainWorld } from '../testing/worked-plan';
import { at, idAt, TODAY, World } from '../testing/world';
import { ask, confirmRun } from './testing/confirm';
import { WorldScheduler, WorldServer } from './testing/world-scheduler';

const DAY_SCOPE = { span: daySpan(TODAY, 'Asia/Shanghai') };
const [A, B, C] = [idAt('a', '01:00'), idAt('b', '02:00'), idAt('c', '03:00')];
const chain = (): World => chainWorld().fail('a', '01:00');

/** Failed loads that depend on nothing, all through one data source, each in a project of its own. */
function loads(...names: string[]): World {
  const world = new World();
  for (const name of names) {
    const writes = [{ table: `ods.${name}`, via: 'orders-db' }];
    world.workflow(name, { cron: '01:00', project: name, writes }).fail(name, '01:00');
  }
  return world;
}

function waiting({ ledger }: Room): Record<string, string> {
  return Object.fromEntries(attentionsOf(ledger.steps, ledger.states));
}

describe.each(STORE_TEST_ENGINES)('%s', (engine) => {
  async function setUp(world = chain(), scope: PlanScope = DAY_SCOPE) {
    const store = await testStore(await emptyStoreUrl(engine));
    const scheduler = new WorldScheduler(world);
    const server = new WorldServer(store, scheduler);
    async function plan(of: PlanScope): Promise<Room> {
      const id = await savePlan(server.around, world.snapshot(), of, null);
      return (await server.executor.rooms.of(id!))!;
    }
    const replica = (): WorldServer => new WorldServer(store, scheduler);
    return { world, scheduler, server, plan, replica, room: await plan(scope) };
  }

  test('starts nothing unasked, then each step as the one before it is verified, across a restart', async () => {
    const { scheduler, server, replica, room } = await setUp();
    await server.work();
    expect(scheduler.calls).toEqual([]);
    await confirmRun(room);
    await server.work();
    // Its snapshot still shows the old failure.
    expect(room.ledger.plan.tally).toMatchObject({ running: 1, blocked: 2 });
    expect(waiting(room)).toEqual({});

    const restarted = replica();
    for (const [index, name] of ['a', 'b', 'c'].entries()) {
      await restarted.readAndWork();
      expect(scheduler.calls).toHaveLength(index + 1);
      scheduler.finish(name);
    }
    await restarted.readAndWork();
    await room.ledger.catchUp();
    expect(scheduler.sent.map(({ action }) => action)).toEqual(['recover', 'rerun', 'rerun']);
    expect(room.ledger.plan.tally.verified).toBe(3);
    expect(room.ledger.log.map(({ kind, by }) => `${kind} ${by ?? '-'}`).slice(1)).toEqual([
      'run on-call',
      ...[A, B, C].flatMap(() => ['start on-call', 'verify -']),
      'run-end -',
    ]);
  });

  test('a failure blocks only what lies below it, until a person retries', async () => {
    const world = chain().workflow('x', { cron: '01:00', writes: ['ods.x'] });
    const { scheduler, server, room } = await setUp(world.fail('x', '01:00'));
    await confirmRun(room, { lanes: 1 });
    await server.work();
    scheduler.finish('a', 'failed');
    await server.readAndWork();
    scheduler.finish('x');
    await server.readAndWork();
    expect([scheduler.calls, waiting(room)]).toEqual([['a', 'x'], { [A]: 'failed' }]);

    await confirmRun(room, { steps: [A] });
    await server.work();
    scheduler.finish('a');
    await server.readAndWork();
    expect(scheduler.calls).toEqual(['a', 'x', 'a', 'b']);
  });

  test('a confirmation that is sent twice does not retry a failure', async () => {
    const { scheduler, server, room } = await setUp();
    await room.enter();
    const seen = room.ledger.plan.revision;
    await ask(room, { kind: 'run', stepIds: [A] }, seen);
    await server.work();
    scheduler.finish('a', 'failed');
    await server.readAndWork();
    expect(await ask(room, { kind: 'run', stepIds: [A] }, seen)).toEqual({ refused: 'changed' });
  });

  test('two replicas and two plans keep to one cap, and to each plan’s lanes', async () => {
    const scope = (...projects: string[]): PlanScope => ({ ...DAY_SCOPE, projects });
    const world = loads('p', 'q', 'r', 's', 't');
    const { scheduler, server, replica, plan, room } = await setUp(world, scope('p', 'q'));
    await confirmRun(room, { lanes: 1, cap: 3 });
    await confirmRun(await plan(scope('r', 's', 't')), { cap: 3 });
    const servers = [server, replica()];
    for (let round = 0; round < 3; round++) await Promise.all(servers.map((it) => it.work()));
    expect(scheduler.calls.toSorted()).toEqual(['p', 'r', 's']);
    scheduler.finish('r');
    for (let round = 0; round < 3; round++)
      await Promise.all(servers.map((it) => it.readAndWork()));
    expect(scheduler.calls.toSorted()).toEqual(['p', 'r', 's', 't']);
  });

  test('a run in two plans is started once, and its failure is retried by neither', async () => {
    const { scheduler, server, plan, room } = await setUp(loads('p'), {
      ...DAY_SCOPE,
      target: 'p',
    });
    const other = await plan(DAY_SCOPE);
    await Promise.all([confirmRun(room), confirmRun(other)]);
    await server.work();
    scheduler.finish('p', 'failed');
    await server.readAndWork();
    expect(scheduler.calls).toEqual(['p']);
    expect([room, other].flatMap((it) => Object.values(waiting(it))).sort()).toEqual([
      'changed',
      'failed',
    ]);
  });

  test('a paused plan starts nothing until it is resumed, even if paused during an inspection', async () => {
    const { scheduler, server, replica, room } = await setUp();
    const elsewhere = (await replica().executor.rooms.of(room.ledger.plan.id))!;
    await confirmRun(room);
    const { inspect } = scheduler;
    scheduler.inspect = async (order) => {
      await ask(elsewhere, { kind: 'pause' });
      return inspect(order);
    };
    await server.work();
    expect(scheduler.calls).toEqual([]);
    scheduler.inspect = inspect;
    await ask(room, { kind: 'resume' });
    await server.work();
    expect(scheduler.calls).toEqual(['a']);
  });

  test.each(['close', 'cancel'] as const)('%s ends the run for good', async (kind) => {
    const { scheduler, server, room } = await setUp();
    await confirmRun(room);
    await server.work();
    await ask(room, kind === 'close' ? { kind } : { kind, stepIds: [A, B, C] });
    scheduler.finish('a');
    await server.readAndWork();
    await ask(room, { kind: 'reopen' });
    await server.work();
    expect(scheduler.calls).toEqual(['a']);
    expect(room.ledger.plan.tally).toMatchObject({ verified: 1, ready: 1 });
  });

  test('a plan confirmed earlier sends nothing while execution is off, or a source is not fresh', async () => {
    const { scheduler, server, room } = await setUp();
    await confirmRun(room);
    server.executes = false;
    await server.work();
    server.executes = true;
    server.stale.add('a');
    await server.work();
    expect(scheduler.calls).toEqual([]);
    server.stale.clear();
    await server.work();
    scheduler.finish('a');
    server.stale.add('a');
    await server.readAndWork();
    expect([scheduler.calls, room.ledger.plan.tally.verified]).toEqual([['a'], 1]);
  });

  test('hazardous and stopped steps need choosing one by one, and a held one is left out', async () => {
    const world = loads('p', 'q').rerun('p', '01:00', { state: 'stopped' });
    world.workflow('mail', { cron: '01:00', lineage: { sendsMail: true } }).fail('mail', '01:00');
    const { scheduler, server, room } = await setUp(world);
    const [P, Q, MAIL] = ['p', 'q', 'mail'].map((it) => idAt(it, '01:00')) as [
      string,
      string,
      string,
    ];
    await ask(room, { kind: 'hold', stepIds: [Q], text: 'not yet' });
    const { steps, cautioned, leftOut } = (await runPreviewOf(room, 'all', ALL_RIGHTS))!;
    expect(steps).toEqual([]);
    expect(cautioned.flatMap(({ cautions }) => cautions).sort()).toEqual(['sends-mail', 'stopped']);
    expect(leftOut).toMatchObject([{ id: Q, why: 'held' }]);
    for (const id of [P, MAIL]) {
      expect(await ask(room, { kind: 'run', stepIds: [id] })).toEqual({
        refused: 'unread-cautions',
      });
    }
    await ask(room, { kind: 'run', stepIds: [P, Q], despite: [P, Q] });
    await server.work();
    expect(scheduler.calls).toEqual(['p']);
  });

  test('choosing a step despite a caution holds for one confirmation', async () => {
    const policies = new Map([['p', { rerun: 'never-unasked' as const, deadline: null }]]);
    const { scheduler, server, room } = await setUp(loads('p').decide({ policies }));
    const stepIds = [idAt('p', '01:00')];
    await room.enter();
    await ask(room, { kind: 'run', stepIds, despite: stepIds });
    await ask(room, { kind: 'cancel', stepIds });
    expect(await ask(room, { kind: 'run', stepIds })).toEqual({ refused: 'unread-cautions' });
    await ask(room, { kind: 'run', stepIds, despite: stepIds });
    await server.work();
    scheduler.finish('p', 'failed');
    await server.readAndWork();
    expect(await ask(room, { kind: 'run', stepIds })).toEqual({ refused: 'unread-cautions' });
    expect(scheduler.calls).toEqual(['p']);
  });

  test('a run under way that someone stops is not restarted, even if it was stopped before', async () => {
    const world = loads('p').rerun('p', '01:00', { state: 'stopped' });
    const { scheduler, server, room } = await setUp(world);
    const stepIds = [idAt('p', '01:00')];
    world.rerun('p', '01:00', { state: 'running', start: '07:50' });
    server.read();
    await room.enter();
    await ask(room, { kind: 'run', stepIds, despite: stepIds });
    world.rerun('p', '01:00', { state: 'stopped', start: '07:50', end: '08:01' }).now = at('08:02');
    await server.readAndWork();
    expect([scheduler.calls, Object.values(waiting(room))]).toEqual([[], ['changed']]);
  });

  test('a step waits for one that was found to come before it after the plan was made', async () => {
    const { world, scheduler, server, room } = await setUp(loads('p', 'q'));
    await confirmRun(room);
    world.workflow('p', { cron: '01:00', project: 'p', waitsFor: ['q'], writes: ['ods.p'] });
    server.read();
    await room.enter();
    await confirmRun(room);
    await server.work();
    expect(scheduler.calls).toEqual(['q']);
    expect(room.ledger.states.get(idAt('p', '01:00'))?.hindrance).toBe('upstream');
    scheduler.finish('q');
    await server.readAndWork();
    expect(scheduler.calls).toEqual(['q', 'p']);
  });

  test('a started run that sits in a dependency check asks for a person until it goes on', async () => {
    const world = new World()
      .workflow('a', { cron: '01:00' })
      .workflow('b', { cron: '02:00', waitsFor: ['a'] });
    const { server, room } = await setUp(world.miss('a', '01:00').fail('b', '02:00'));
    await ask(room, { kind: 'skip', stepIds: [A], text: 'not needed' });
    await confirmRun(room);
    await server.work();
    const running = { state: 'running', start: '08:00' } as const;
    world.rerun('b', '02:00', { ...running, tasks: { wait: ['running', '08:00'] } });
    const seen = [];
    for (const time of ['08:01', '08:06']) {
      world.now = at(time);
      await server.readAndWork();
      seen.push(waiting(room));
    }
    expect(seen).toEqual([{}, { [B]: 'stuck' }]);
    world.rerun('b', '02:00', {
      ...running,
      tasks: { wait: ['succeeded', '08:00', '08:06'], work: ['running', '08:06'] },
    });
    await server.readAndWork();
    expect(waiting(room)).toEqual({});
  });

  test('a run whose source is no longer configured does not keep its lane', async () => {
    const { scheduler, server, room } = await setUp(loads('p', 'q'));
    await confirmRun(room, { lanes: 1 });
    await server.work();
    const { monitor } = server.around;
    const { statusOf } = monitor;
    monitor.statusOf = (code) => (code === 'p' ? null : statusOf(code));
    await server.work();
    expect(scheduler.calls).toEqual(['p', 'q']);
  });

  test('a plan left blocked on old days does not have them read, until it is retried', async () => {
    const span = { ...DAY_SCOPE.span, from: DAY_SCOPE.span.from - 8 * DAY };
    const { scheduler, server, room } = await setUp(chain(), { span });
    await confirmRun(room);
    await server.work();
    scheduler.finish('a', 'failed');
    await server.readAndWork();
    const snapshot = vi.spyOn(server.around.monitor, 'snapshot');
    await server.work();
    expect(snapshot.mock.calls.flat()).toEqual([]);
    await confirmRun(room);
    await server.work();
    expect(scheduler.calls).toEqual(['a', 'a']);
  });

  test('a tick that the scheduler contradicts is not trusted, and a skip on another replica is', async () => {
    const { scheduler, server, replica, room } = await setUp(chain().fail('b', '02:00'));
    await ask(room, { kind: 'tick', stepIds: [A] });
    await confirmRun(room);
    await server.work();
    expect([scheduler.calls, waiting(room)]).toEqual([[], { [A]: 'tick' }]);
    const elsewhere = (await replica().executor.rooms.of(room.ledger.plan.id))!;
    await ask(elsewhere, { kind: 'skip', stepIds: [A], text: 'repaired by hand' });
    await server.work();
    scheduler.finish('b');
    await server.readAndWork();
    expect(scheduler.calls).toEqual(['b', 'c']);
  });

  test('a step waits for a bad upstream among the additions, which needs its own confirmation', async () => {
    const world = chain()
      .workflow('x', { cron: '01:30', writes: ['ods.x'] })
      .workflow('b', { cron: '02:00', reads: ['ods.a', 'ods.x'], writes: ['dwd.b'] });
    const { scheduler, server, room } = await setUp(world);
    await confirmRun(room);
    await server.work();
    world.rerun('x', '01:30', { state: 'failed', start: '08:00' });
    scheduler.finish('a');
    await server.readAndWork();
    await ask(room, { kind: 'add', offerIds: [] });
    await server.work();
    expect([scheduler.calls, waiting(room)]).toEqual([
      ['a'],
      { [idAt('x', '01:30')]: 'unconfirmed' },
    ]);
    await confirmRun(room);
    await server.work();
    expect(scheduler.calls).toEqual(['a', 'x']);
  });

  test('a step whose action changes after it was confirmed waits for a new confirmation', async () => {
    const world = loads('p').rerun('p', '01:00', { state: 'failed', version: 0 });
    const { scheduler, server, room } = await setUp(world);
    const P = idAt('p', '01:00');
    await confirmRun(room);
    await ask(room, { kind: 'use-backfill', stepIds: [P] });
    await server.work();
    expect([scheduler.calls, waiting(room)]).toEqual([[], { [P]: 'changed' }]);
  });

  test('a step that someone else repaired does not start by itself when it goes bad again', async () => {
    const { world, scheduler, server, room } = await setUp(loads('p', 'q'));
    await confirmRun(room, { lanes: 1 });
    await server.work();
    world.rerun('q', '01:00', { start: '08:01' }).now = at('08:05');
    await server.readAndWork();
    expect(room.ledger.states.get(idAt('q', '01:00'))?.confirmed).toBeUndefined();
    expect(scheduler.calls).toEqual(['p']);
  });

  test('a run that was under way on bad input takes no lane, and is repeated once after it ends', async () => {
    const world = chain().run('b', '02:00', { state: 'running' });
    const { scheduler, server, room } = await setUp(world);
    await confirmRun(room, { lanes: 1 });
    await server.work();
    scheduler.finish('a');
    await server.readAndWork();
    expect(scheduler.calls).toEqual(['a']);
    world.rerun('b', '02:00', { start: '02:00', end: '08:03' }).now = at('08:04');
    await server.readAndWork();
    expect(scheduler.calls).toEqual(['a', 'b']);
  });

  test('a doubtful order frees its lane, and is sent again only on a person’s word', async () => {
    const { world, scheduler, server, room } = await setUp(loads('p', 'q'));
    const P = idAt('p', '01:00');
    scheduler.answer = () => ({ kind: 'unknown', message: 'timed out' });
    await confirmRun(room, { lanes: 1 });
    await server.work();
    const before = room.ledger.plan.revision;
    scheduler.answer = null;
    world.now += 2 * MINUTE;
    await server.readAndWork();
    scheduler.finish('q');
    await server.readAndWork();
    expect([scheduler.calls, waiting(room)]).toEqual([['p', 'q'], { [P]: 'doubtful' }]);

    const again = { kind: 'send-again' as const, stepIds: [P] };
    expect(await ask(room, again, before)).toEqual({ refused: 'changed' });
    await ask(room, again);
    await server.work();
    expect(scheduler.calls).toEqual(['p', 'q', 'p']);
  });

  test('a scheduler out of reach is tried later and logged once; a refusal waits for a person', async () => {
    const { world, scheduler, server, room } = await setUp(loads('p', 'q'));
    scheduler.answer = () => ({ kind: 'unreachable', message: 'refused to connect' });
    await confirmRun(room, { lanes: 1 });
    for (const wait of [0, 0, MINUTE]) {
      world.now += wait;
      await server.readAndWork();
    }
    expect(scheduler.calls).toEqual(['p', 'p']);
    expect(room.ledger.log.filter(({ kind }) => kind === 'no-start')).toHaveLength(1);
    scheduler.answer = () => ({ kind: 'refused', message: 'no permission' });
    for (let round = 0; round < 3; round++) {
      world.now += MINUTE;
      await server.readAndWork();
    }
    expect(scheduler.calls).toEqual(['p', 'p', 'p', 'q']);
    expect(Object.values(waiting(room))).toEqual(['not-started', 'not-started']);
  });

  test('an obstacle passes the lane to the next step, and is looked at again later', async () => {
    const { scheduler, server, room } = await setUp(loads('p', 'q'));
    const { inspect } = scheduler;
    scheduler.inspect = async (order) =>
      order.workflowCode === 'p' ? { obstacle: 'offline' } : inspect(order);
    await confirmRun(room, { lanes: 1 });
    await server.work();
    expect([scheduler.calls, waiting(room)]).toEqual([['q'], { [idAt('p', '01:00')]: 'offline' }]);
    scheduler.inspect = inspect;
    scheduler.finish('q');
    await server.readAndWork();
    expect([scheduler.calls, waiting(room)]).toEqual([['q', 'p'], {}]);
  });

  test('a started run that vanishes from the scheduler does not keep its lane', async () => {
    const { world, scheduler, server, room } = await setUp(loads('p', 'q'));
    await confirmRun(room, { lanes: 1 });
    await server.work();
    world.rerun('p', '01:00', { state: 'failed' });
    scheduler.traces.clear();
    for (let round = 0; round < 3; round++) {
      world.now += 2 * MINUTE;
      await server.readAndWork();
    }
    expect([scheduler.calls, waiting(room)]).toEqual([
      ['p', 'q'],
      { [idAt('p', '01:00')]: 'doubtful' },
    ]);
  });
});
