import { ScheduleLog } from '../day/schedule-log';
import type { SeenSchedule } from '../model/seen-schedule';
import { readSeenSchedules, saveSeenSchedules } from '../store/schedules';
import type { Store } from '../store/store';
import type { FeedOptions } from './feed';
import { log } from './log';

/** The schedule log as it was stored, and a way to store what is added to it, given a store. */
export async function keepSchedules(
  store: Store | null,
  key: string,
): Promise<Pick<FeedOptions, 'schedules' | 'noteSchedules' | 'saveSchedules'>> {
  if (!store)
    return {
      schedules: new ScheduleLog([], null),
      noteSchedules: () => {},
      saveSchedules: async () => {},
    };
  const { seen, readAt } = await readSeenSchedules(store, key);
  const unsaved = new Map<string, SeenSchedule>();
  return {
    schedules: new ScheduleLog(seen, readAt),
    noteSchedules(changed) {
      for (const stretch of changed) unsaved.set(`${stretch.scheduleId} ${stretch.from}`, stretch);
    },
    async saveSchedules(at) {
      try {
        await saveSeenSchedules(store, key, [...unsaved.values()], at);
        unsaved.clear();
      } catch (error) {
        // Our own store being down is no reason to stop watching the scheduler.
        log.error(`Cannot store the schedules, and will try again: ${(error as Error).message}`);
      }
    },
  };
}
