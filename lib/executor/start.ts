import { SECOND } from '../model/time';
import { serverRooms } from '../server/plans/plans';
import { settings } from '../server/settings';
import { onShutdown } from '../server/shutdown';
import { Executor } from './executor';
import { DEMO_TIMINGS, TIMINGS } from './timings';

/** Starts nothing unless execution is on, or the scheduler is the demo's. */
export async function startExecutor(): Promise<void> {
  const { execute, sources } = settings();
  if (!execute && sources.length > 0) return;
  const rooms = await serverRooms();
  const executor = new Executor(rooms.around, execute ? TIMINGS : DEMO_TIMINGS, rooms);
  executor.start();
  onShutdown(() => executor.stop(), 20 * SECOND);
}
