import type { Instant } from '../../model/time';
import { readDispatches } from '../../store/dispatches';
import { Desk } from './desk';

let clock: Instant = 0;
let desk: Desk;

/** What the fault test can ask of this process, which it may kill at any moment. */
const calls = {
  /** Gives the ids of the orders whose intent is stored and whose reply is not. */
  async open(environment: Record<string, string>, now: Instant): Promise<string[]> {
    clock = now;
    desk = await Desk.open(environment, () => clock);
    const { store, monitor } = desk.executor.rooms.around;
    const { problem } = monitor.status();
    if (problem && problem.code !== 'unreachable') throw new Error(problem.message);
    const open = await readDispatches(store, { scope: monitor.sourceId, open: true });
    return open.filter(({ state }) => state === 'sending').map(({ id }) => id);
  },

  /** Time moves only here, so a slow machine changes nothing. False if the source is unreadable. */
  async work(now: Instant): Promise<boolean> {
    clock = now;
    await desk.monitor.settle();
    await desk.executor.round();
    await desk.executor.replies();
    return desk.monitor.status().problem === null;
  },

  makePlan: (...given: Parameters<Desk['makePlan']>) => desk.makePlan(...given),
  confirm: (...given: Parameters<Desk['confirm']>) => desk.confirm(...given),
  ask: (...given: Parameters<Desk['ask']>) => desk.ask(...given),
  view: (planId: string) => desk.view(planId),
};

export type ReplicaCalls = typeof calls;

process.on('message', async ([id, name, given]: [number, keyof ReplicaCalls, unknown[]]) => {
  process.send!([id, await Reflect.apply(calls[name], null, given)]);
});
process.on('disconnect', () => process.exit());
