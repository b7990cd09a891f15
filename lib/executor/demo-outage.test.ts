import { expect, onTestFinished, test } from 'vitest';
import { daySpan, SECOND } from '../model/time';
import { outcomeOf, type Outcome } from '../plan/progress';
import { Monitor } from '../server/monitor';
import { savePlan } from '../server/plans/plans';
import type { Room } from '../server/plans/room';
import { parseSettings } from '../server/settings';
import type { Store } from '../store/store';
import { emptyStoreUrl, testStore } from '../testing/stores';
import { Executor } from './executor';
import { confirmRun } from './testing/confirm';

/** A demo process, whose clock moves only with `play`. */
async function demoOn(store: Store): Promise<{ room: Room; play(): Promise<void> }> {
  let clock = Date.parse('2026-06-02T07:30:30+08:00');
  const now = (): number => clock;
  const monitor = new Monitor({ settings: parseSettings({}), store: async () => store, now });
  onTestFinished(() => monitor.stop());
  await monitor.settle();
  const around = { store, monitor, now };
  const executor = new Executor(around, { refreshEvery: 0 });
  onTestFinished(() => executor.rooms.close());
  const scope = { span: daySpan('2026-06-02', 'Asia/Shanghai') };
  const id = await savePlan(around, (await monitor.snapshot())!, scope, null);
  return {
    room: (await executor.rooms.of(id!))!,
    async play() {
      await executor.round();
      await executor.replies();
      clock += 10 * SECOND;
      await monitor.refresh();
    },
  };
}

test('a restarted demo forgets the earlier one’s run, and one confirmation clears its outage', async () => {
  const store = await testStore(await emptyStoreUrl('sqlite'));
  const earlier = await demoOn(store);
  await confirmRun(earlier.room);
  await earlier.play();
  await earlier.room.enter();
  // Among them a backfill, of which the next demo has no instance.
  expect(earlier.room.ledger.plan.tally.verified).toBeGreaterThan(0);
  earlier.room.close();

  const { room, play } = await demoOn(store);
  const { ledger } = room;
  await play();
  expect(ledger.log.map(({ kind }) => kind)).toContain('run-reset');
  expect(ledger.plan.tally.verified).toBe(0);
  expect([...ledger.states.values()].filter((it) => it.confirmed ?? it.launch)).toEqual([]);

  const outcome = (): Outcome =>
    outcomeOf(ledger.plan.tally, room.watch(), { closed: null, lacks: [] });
  expect(await confirmRun(room, { lanes: 32, cap: 32 })).toEqual({ conflicts: [] });
  for (let round = 0; round < 20 && ledger.plan.details.execution?.active; round++) await play();

  expect(outcome()).toBe('all-clear');
  expect(ledger.plan.tally.verified).toBeGreaterThan(50);
  expect(ledger.log.filter(({ kind }) => kind === 'reject')).toEqual([]);
  expect(ledger.log.at(-1)?.kind).toBe('run-end');
}, 120_000);
