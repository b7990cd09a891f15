import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { daySpan } from '../../model/time';
import type { Command } from '../../plan/commands';
import { absorbUpdate } from '../../plan/plan-data';
import { progressOf, tallyOf } from '../../plan/progress';
import type { PlanScope } from '../../plan/types';
import { readDecisions } from '../../store/decisions';
import { listPlans } from '../../store/plans';
import { emptyStoreUrl, STORE_TEST_ENGINES, testStore } from '../../testing/stores';
import { chainWorld } from '../../testing/worked-plan';
import { at, idAt, TODAY, World } from '../../testing/world';
import type { SourceStatus } from '../source-status';
import { Ledger } from './ledger';
import { savePlan } from './plans';
import { handleRequest } from './requests';
import { Room, type Surroundings } from './room';

const DAY_SCOPE = { span: daySpan(TODAY, 'Asia/Shanghai') };
const [A, B] = [idAt('a', '01:00'), idAt('b', '02:00')];

function ask(
  room: Room,
  by: string,
  command: Command,
  seen = room.ledger.plan.revision,
  id: string = randomUUID(),
) {
  return handleRequest(room, { id, seen, command }, by);
}

describe.each(STORE_TEST_ENGINES)('%s', (engine) => {
  /** A real store, and a stand-in monitor that reads the world. Each room is another server's. */
  async function setUp(world = chainWorld().fail('a', '01:00'), scope: PlanScope = DAY_SCOPE) {
    const store = await testStore(await emptyStoreUrl(engine));
    const status = { ready: true, fresh: true } as SourceStatus;
    const listeners = [];
    const publish = () => listeners.forEach((listener) => listener());
    const around: Surroundings = {
      store,
      now: () => world.now,
      monitor: {
        sourceId: 'one',
        status: () => status,
        statusOf: () => status,
        commanderOf: () => null,
        snapshot: async () => world.snapshot(),
        reloadDecisions: async () => void world.decide(await readDecisions(store, 'one')),
        refresh: async () => {},
        subscribe: (listener) => (listeners.push(listener), () => {}),
        linkTo: () => null,
        demo: () => null,
      },
    };
    const save = (wanted = scope) => savePlan(around, world.snapshot(), wanted, null);
    const id = (await save())!;
    async function openRoom(): Promise<Room> {
      const room = new Room((await Ledger.load(store, 'one', id))!, around, () => {});
      onTestFinished(() => room.close());
      await room.enter();
      return room;
    }
    return { world, store, status, publish, id, save, openRoom, room: await openRoom() };
  }

  test('an edge that is added later puts the plan’s own steps in its order', async () => {
    const world = new World()
      .workflow('early', { cron: '01:00' })
      .workflow('late', { cron: '02:00' })
      .fail('early', '01:00')
      .fail('late', '02:00');
    const { room, openRoom } = await setUp(world);
    const listed = ({ ledger }: Room) =>
      ledger.steps.map(({ workflow, after }) => [workflow, after]);
    expect(listed(room)).toEqual([
      ['early', []],
      ['late', []],
    ]);

    const rule = { upstream: 'late', downstream: 'early', effect: 'add' as const, daysBack: 0 };
    world.decide({ edgeRules: [{ ...rule, by: 'Ops', at: world.now }] });
    await room.review();
    expect(listed(await openRoom())).toEqual([
      ['late', []],
      ['early', [idAt('late', '02:00')]],
    ]);
    expect(room.ledger.plan.tally).toMatchObject({ ready: 1, blocked: 1 });
  });

  test('is neither judged nor fresh on a new reading until it has been compared with that', async () => {
    const { room, status, publish } = await setUp();
    status.fresh = false;
    await room.review();
    expect(room.judgement()).not.toBeNull();

    status.fresh = true;
    publish();
    expect([room.judgement(), room.watch().fresh]).toEqual([null, false]);
    await room.review();
    expect([room.judgement(), room.watch().fresh]).toEqual([expect.anything(), true]);
  });

  test('the stored tally is a full count after each change, whichever server made the last', async () => {
    const { room, openRoom } = await setUp();
    const rooms = [room, room, room, await openRoom()];
    const ids = room.ledger.steps.map(({ id }) => id);
    const change = fc.tuple(
      fc.constantFrom(...rooms.keys()),
      fc.constantFrom('tick', 'undo', 'hold'),
      fc.subarray(ids, { minLength: 1 }),
    );
    for (const [server, kind, stepIds] of fc.sample(change, { numRuns: 60, seed: 8 })) {
      await ask(rooms[server], 'one', { kind, stepIds, text: 'because' });
      const { plan, steps, states } = rooms[server].ledger;
      expect(plan.tally).toEqual(tallyOf(progressOf(steps, states), states));
    }
    expect(room.ledger.plan.revision).toBeGreaterThan(20);
  });

  test('makes no twin of an open plan, even on simultaneous clicks, and a new one once it is closed', async () => {
    const { id, save, room, store } = await setUp();
    expect(await save({ ...DAY_SCOPE, projects: ['warehouse'] })).toBe(id);
    await ask(room, 'one', { kind: 'close' });
    const ids = new Set(await Promise.all([save(), save(), save()]));
    expect(ids.size).toBe(1);
    expect(ids).not.toContain(id);
    await ask(room, 'one', { kind: 'reopen' });
    expect(await listPlans(store, 'one', { onlyOpen: true, take: 9 })).toHaveLength(2);
  });

  test('never shows one source’s plan against another', async () => {
    const { store, id } = await setUp();
    expect(await Ledger.load(store, 'two', id)).toBeNull();
    expect(await listPlans(store, 'two', { take: 9 })).toEqual([]);
  });

  test('50 people ticking and noting at once on two servers lose nothing', async () => {
    const world = new World();
    for (let i = 0; i < 50; i++) world.workflow(`w${i}`, { cron: '01:00' }).fail(`w${i}`, '01:00');
    const { room, openRoom } = await setUp(world);
    const rooms = [room, await openRoom()];
    const shared = room.ledger.steps[0]!.id;
    await Promise.all(
      room.ledger.steps.flatMap(({ id }, i) => [
        ask(rooms[i % 2]!, `person ${i}`, { kind: 'tick', stepIds: [id] }),
        ask(rooms[(i + 1) % 2]!, `person ${i}`, {
          kind: 'note',
          stepIds: [shared],
          text: `note ${i}`,
        }),
      ]),
    );
    const { plan, states, log } = (await openRoom()).ledger;
    expect(plan.tally.ticked).toBe(50);
    expect(new Set(states.get(shared)!.notes!.map((note) => note.text)).size).toBe(50);
    expect(log).toHaveLength(1 + 100);
  });

  test('200 rows can be ticked and unticked together', async () => {
    const world = new World();
    for (let i = 0; i < 200; i++) world.workflow(`w${i}`, { cron: '01:00' }).fail(`w${i}`, '01:00');
    const { room } = await setUp(world);
    const stepIds = [...room.ledger.byId.keys()];
    await ask(room, 'one', { kind: 'tick', stepIds });
    expect(room.ledger.plan.tally.ticked).toBe(200);
    await ask(room, 'one', { kind: 'undo', stepIds });
    expect(room.ledger.plan.tally.ready).toBe(200);
    expect(room.ledger.log.map((entry) => entry.kind)).toEqual(['create', 'tick', 'undo']);
  });

  test('a decision that the sender has not seen is not overwritten, and they are told', async () => {
    const { room } = await setUp();
    const seen = room.ledger.plan.revision;
    await ask(room, 'one', { kind: 'hold', stepIds: [A], text: 'disk full' });
    await ask(room, 'one', { kind: 'claim', stepIds: [A] });
    const refusal = { conflicts: [{ stepId: A, by: 'one' }] };
    expect(await ask(room, 'two', { kind: 'tick', stepIds: [A, B] }, seen)).toEqual(refusal);
    expect(await ask(room, 'two', { kind: 'claim', stepIds: [A] }, seen)).toEqual(refusal);
    expect(room.ledger.plan.tally).toMatchObject({ held: 1, ticked: 1 });
    expect(await ask(room, 'two', { kind: 'tick', stepIds: [A] })).toEqual({ conflicts: [] });
  });

  test('a request sent twice takes effect once', async () => {
    const { room } = await setUp();
    const note: Command = { kind: 'note', stepIds: [A], text: 'once' };
    await ask(room, 'one', note, 1, 'same');
    await ask(room, 'one', note, 1, 'same');
    expect(room.ledger.states.get(A)!.notes).toHaveLength(1);
  });

  test('a skip accepts the run, and undoing it takes that back', async () => {
    const { room, world } = await setUp();
    await ask(room, 'one', { kind: 'skip', stepIds: [A], text: 'no orders that day' });
    expect([[...world.decisions.accepted.keys()], world.plan().steps]).toEqual([[A], []]);
    await ask(room, 'one', { kind: 'undo', stepIds: [A] });
    expect(world.plan().steps).toHaveLength(3);
  });

  test('saving a plan that starts from a workflow marks its runs', async () => {
    const { world, room } = await setUp(chainWorld(), {
      ...DAY_SCOPE,
      origin: { kind: 'workflow', key: 'b' },
    });
    expect(world.decisions.marked).toEqual(new Map([[B, at('08:00')]]));
    expect(room.ledger.plan.tally).toMatchObject({ total: 2, ready: 1, verified: 0 });
  });

  test('a viewer gets only what changed, from either server, and ends with the same plan', async () => {
    const { room, openRoom } = await setUp();
    let copy = absorbUpdate(null, room.updateSince(0));
    const heard: string[] = [];
    room.listen((event, json) => event === 'update' && heard.push(json));
    await ask(room, 'one', { kind: 'tick', stepIds: [A] });
    await ask(await openRoom(), 'two', { kind: 'claim', stepIds: [B] });
    await vi.waitFor(() => expect(heard).toHaveLength(2), 10_000);

    const updates = heard.map((json) => JSON.parse(json));
    expect(updates.map(({ states, content }) => [Object.keys(states), content])).toEqual([
      [[A], undefined],
      [[B], undefined],
    ]);
    for (const update of [updates[1], ...updates, updates[0]]) copy = absorbUpdate(copy, update);
    expect(copy).toEqual(absorbUpdate(null, room.updateSince(0)));
  });

  test('verifies nothing until lineage has been read, then stores what it verified', async () => {
    const { room, world, status, openRoom } = await setUp();
    world.rerun('a', '01:00', { start: '08:01' }).now = at('08:10');
    status.ready = false;
    await room.review();
    expect([room.ledger.plan.tally.verified, room.watch().fresh]).toEqual([0, false]);
    status.ready = true;
    await room.review();
    status.ready = false;
    expect((await openRoom()).ledger.states.get(A)!.verdict).toEqual({
      kind: 'verified',
      at: at('08:02'),
    });
  });

  test('adds no step until lineage has been read', async () => {
    const { room, status } = await setUp();
    status.ready = false;
    expect(await ask(room, 'one', { kind: 'add', offerIds: [] })).toEqual({ refused: 'not-ready' });
  });

  test('added steps keep their order after a restart', async () => {
    const { room, world, openRoom } = await setUp(chainWorld().fail('b', '02:00'));
    world.rerun('a', '01:00', { state: 'failed', start: '08:01' }).now = at('08:10');
    await room.review();
    expect(room.watch().outlook?.additions).toMatchObject({ count: 1, first: [{ id: A }] });
    await ask(room, 'one', { kind: 'add', offerIds: [] });
    expect((await openRoom()).ledger.steps.map((step) => step.workflow)).toEqual(['a', 'b', 'c']);
    expect(room.watch().outlook?.additions.count).toBe(0);
  });

  test('refuses a closed plan, an unknown step, and a run while execution is off', async () => {
    const { room } = await setUp();
    expect(await ask(room, 'one', { kind: 'run', stepIds: [A] })).toEqual({
      refused: 'execution-off',
    });
    expect(await ask(room, 'one', { kind: 'tick', stepIds: ['nothing'] })).toEqual({
      refused: 'unknown-step',
    });
    await ask(room, 'one', { kind: 'close' });
    expect(await ask(room, 'one', { kind: 'tick', stepIds: [A] })).toEqual({ refused: 'closed' });
  });
});
