import { SLOT_REACH, type Instance } from '../model/run';
import type { Slot } from './schedule-log';

/**
 * A source that records no slot can match a start only to the schedule that it has now. Those that
 * it has replaced are known here alone.
 */
export function onFormerSlot(instance: Instance, slots: readonly Slot[]): Instance {
  const { slotGuessed, scheduleTime, startedAt } = instance;
  if (!slotGuessed || scheduleTime !== null) return instance;
  const slot = slots.findLast(({ at }) => at <= startedAt && startedAt - at <= SLOT_REACH);
  if (!slot) return instance;
  // What that schedule passed and disabled is no longer known, so neither counts against it.
  const origin = instance.runTimes > 1 ? instance.origin : 'schedule';
  return { ...instance, scheduleTime: slot.at, origin, whole: true, ownParameters: false };
}
