import { describe, expect, test } from 'vitest';
import { MINUTE } from '../model/time';
import type { Reply } from '../sources/commander';
import type { Dispatch } from '../store/dispatches';
import { emptyStoreUrl, STORE_TEST_ENGINES, testStore } from '../testing/stores';
import { chainWorld } from '../testing/worked-plan';
import { at, idAt } from '../testing/world';
import { Dispatcher, type Intent, type Outcome } from './dispatch';
import { WorldScheduler, WorldServer } from './testing/world-scheduler';

const LOST: Reply = { kind: 'unknown', message: 'timed out' };

function intent(lastEndedAt = at('01:01'), more: Partial<Intent> = {}): Intent {
  const order = { workflowCode: 'a', slot: at('01:00'), instanceId: 1, lastEndedAt };
  return { runId: idAt('a', '01:00'), order: { ...order, action: 'rerun' }, by: 'one', ...more };
}

async function replied(pending: Promise<Outcome>): Promise<Dispatch> {
  const outcome = await pending;
  if (outcome.kind !== 'sent') throw new Error(`It was not sent: ${outcome.kind}`);
  return outcome.replied;
}

describe.each(STORE_TEST_ENGINES)('%s', (engine) => {
  async function setUp() {
    const url = await emptyStoreUrl(engine);
    const store = await testStore(url);
    const world = chainWorld().fail('a', '01:00');
    const scheduler = new WorldScheduler(world);
    const server = new WorldServer(store, scheduler);
    const dispatcher = new Dispatcher(server.around);
    async function letDoubt(dispatch: Dispatch): Promise<Dispatch> {
      const absent = await dispatcher.follow(dispatch);
      world.now += 2 * MINUTE;
      return dispatcher.follow(absent);
    }
    return { url, store, world, scheduler, server, dispatcher, letDoubt };
  }

  test('of twenty senders on two connections that have all inspected the run, one sends', async () => {
    const { url, scheduler, dispatcher } = await setUp();
    const other = new Dispatcher(new WorldServer(await testStore(url), scheduler).around);
    const inspecting: (() => void)[] = [];
    scheduler.inspect = async () => {
      await new Promise<void>((go) => inspecting.push(go) === 20 && inspecting.map((it) => it()));
      return { baseline: '{}' };
    };
    const outcomes = await Promise.all(
      Array.from({ length: 20 }, (_, index) => (index % 2 ? other : dispatcher).dispatch(intent())),
    );
    const sent = outcomes.filter((outcome) => outcome.kind === 'sent');
    expect(await Promise.all(sent.map((it) => it.replied))).toMatchObject([{ state: 'queued' }]);
    expect(scheduler.sent).toHaveLength(1);
  });

  test('two starts of different runs cannot take the same turn', async () => {
    const { scheduler, dispatcher } = await setUp();
    const plan = { planId: 'p', confirmedIn: 2, turn: 1 };
    await replied(dispatcher.dispatch(intent(0, { plan })));
    expect(await dispatcher.dispatch(intent(0, { plan, runId: 'b' }))).toEqual({
      kind: 'not-sent',
    });
    expect(scheduler.sent).toHaveLength(1);
  });

  test('the intent is in the store when the scheduler is called', async () => {
    const { scheduler, dispatcher } = await setUp();
    let stored: Dispatch[] = [];
    scheduler.answer = async () => {
      stored = await dispatcher.attemptsAt(intent().runId);
      return { kind: 'accepted' };
    };
    await replied(dispatcher.dispatch(intent()));
    expect(stored).toMatchObject([{ state: 'sending', order: scheduler.sent[0] }]);
  });

  test('a run is started again only by someone who has seen it end since', async () => {
    const { scheduler, dispatcher } = await setUp();
    await dispatcher.follow(await replied(dispatcher.dispatch(intent())));
    expect(await dispatcher.dispatch(intent())).toMatchObject({ kind: 'taken' });
    scheduler.answer = () => ({ kind: 'refused', message: 'no' });
    await replied(dispatcher.dispatch(intent(at('08:05'))));
    expect(await dispatcher.dispatch(intent())).toMatchObject({ kind: 'taken' });
    expect(scheduler.sent).toHaveLength(2);
  });

  test('a lost reply is traced, and never sent again by itself however long it is absent', async () => {
    const { scheduler, dispatcher, letDoubt } = await setUp();
    scheduler.answer = () => LOST;
    const doubtful = await letDoubt(await replied(dispatcher.dispatch(intent())));
    expect(doubtful.state).toBe('doubtful');
    expect(await dispatcher.dispatch(intent())).toMatchObject({ kind: 'taken' });
    scheduler.begin(doubtful.order);
    expect(await dispatcher.dismiss(doubtful)).toMatchObject({ state: 'started' });
    expect(scheduler.sent).toHaveLength(1);
  });

  test.each([
    { arrivesLate: false, calls: 2 },
    { arrivesLate: true, calls: 1 },
  ])('after a person lets a doubtful order go: %o', async ({ arrivesLate, calls }) => {
    const { scheduler, dispatcher, letDoubt } = await setUp();
    scheduler.answer = () => LOST;
    const first = await replied(dispatcher.dispatch(intent()));
    expect(await dispatcher.dismiss(first)).toMatchObject({ state: 'unknown' });
    const [absent] = await dispatcher.attemptsAt(first.runId);
    await dispatcher.dismiss(await letDoubt(absent!));
    if (arrivesLate) scheduler.begin(first.order);
    const outcome = await dispatcher.dispatch(intent());
    if (outcome.kind === 'sent') await outcome.replied;
    expect(scheduler.sent).toHaveLength(calls);
  });

  test('a replica that is frozen after storing its intent does not call when it wakes', async () => {
    const { store, scheduler, server, dispatcher, letDoubt } = await setUp();
    const db = store.db.$extends({
      query: {
        dispatch: {
          async create({ args, query }) {
            const row = await query(args);
            const [stuck] = await dispatcher.attemptsAt(intent().runId);
            await dispatcher.dismiss(await letDoubt(stuck!));
            await replied(dispatcher.dispatch(intent()));
            return row;
          },
        },
      },
    }) as typeof store.db;
    const frozen = new Dispatcher({ ...server.around, store: { ...store, db } });
    expect(await replied(frozen.dispatch(intent()))).toMatchObject({ state: 'unreachable' });
    expect(scheduler.sent).toHaveLength(1);
  });

  test('a start that was traced is not undone by the reply that comes after', async () => {
    const { scheduler, dispatcher } = await setUp();
    scheduler.answer = async (order) => {
      scheduler.begin(order);
      await dispatcher.follow((await dispatcher.attemptsAt(intent().runId))[0]!);
      return { kind: 'refused', message: 'it is running' };
    };
    expect(await replied(dispatcher.dispatch(intent()))).toMatchObject({ state: 'started' });
  });

  test('nothing is stored or sent past an obstacle, a failed inspection or execution being off', async () => {
    const { scheduler, server, dispatcher } = await setUp();
    scheduler.inspect = async () => ({ obstacle: 'under-way' });
    expect(await dispatcher.dispatch(intent())).toEqual({
      kind: 'obstacle',
      obstacle: 'under-way',
    });
    scheduler.inspect = () => Promise.reject(new Error('no database'));
    await expect(dispatcher.dispatch(intent())).rejects.toThrow('no database');
    server.executes = false;
    expect(await dispatcher.dispatch(intent())).toEqual({ kind: 'not-sent' });
    expect([scheduler.sent, await dispatcher.attemptsAt(intent().runId)]).toEqual([[], []]);
  });
});
