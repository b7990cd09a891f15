import type { Workflow } from '../model/catalog';
import { groupBy } from '../model/collections';
import { familyOf } from '../model/family';
import { isFinished, type Instance, type Run } from '../model/run';
import type { Span } from '../model/time';
import { familyAttempts } from './family-attempts';
import { onFormerSlot } from './former-slots';
import { anchorOf } from './history';
import type { HistoryReader } from './history-moment';
import type { Observation } from './observation';
import { workKeyOf } from './same-work';
import { slotsIn, stretchesOf, type Slot } from './schedule-log';
import { emptySlotStatus, instanceStatus, type Verdict } from './status';

const NO_INSTANCES: readonly Instance[] = [];

/** One that is still going outranks any that has ended. */
function ranLast(a: Instance, b: Instance): Instance {
  return ((a.endedAt ?? Infinity) - (b.endedAt ?? Infinity) || a.id - b.id) > 0 ? a : b;
}

/** Matches one workflow's instances to its slots for a day. Ascending by `at`. */
export function runsOfDay(
  workflow: Workflow,
  day: Span,
  history: HistoryReader,
  seen: Observation,
): Run[] {
  const slots = slotsIn(stretchesOf(seen.schedules, workflow.code), day);
  // A sub-workflow's instance is part of its parent's run.
  const instances = history
    .instancesOf(workflow.code, day)
    .filter((it) => it.origin !== 'parent')
    .map((it) => onFormerSlot(it, slots));
  if (slots.length === 0 && instances.length === 0) return [];
  const family = familyOf(seen.catalog, workflow);

  const waits = (taskCode: string): boolean =>
    (family.tasks.get(taskCode)?.task.waitsFor.length ?? 0) > 0;
  const statusOf = (instance: Instance): Verdict =>
    instanceStatus(
      instance,
      seen,
      () => familyAttempts(history, family, instance, { callers: false }),
      waits,
    );
  const isWhole = (instance: Instance): boolean => {
    if (instance.whole) return true;
    const done = history
      .attemptsOf(instance)
      .filter((it) => it.current && it.state === 'succeeded');
    const tasks = workflow.tasks.filter((task) => task.enabled);
    return tasks.length > 0 && tasks.every(({ code }) => done.some((it) => it.taskCode === code));
  };
  const doesTheSlotsWork = (instance: Instance): boolean =>
    instance.origin === 'schedule'
      ? isWhole(instance) || instance.state !== 'succeeded'
      : isWhole(instance) && !instance.ownParameters;

  const slotRun = (slot: Slot, own: readonly Instance[]): Run => {
    const { at, crontab } = slot;
    const counting = own.length === 0 ? own : own.filter(doesTheSlotsWork);
    // With nothing whole, a partial instance is still the one to wait for or to repeat.
    const instance =
      counting.length > 0
        ? counting.reduce(ranLast)
        : (own.find((it) => it.origin === 'schedule' || !isFinished(it.state)) ?? null);
    let [status, note] = instance ? statusOf(instance) : emptySlotStatus(workflow, slot, seen);
    if (counting.length === 0 && own.length > 0) {
      if (status === 'succeeded') status = 'failed';
      note = 'only-partial';
    } else if (instance && instance.scheduleTime !== at) note = 'by-other-start';
    else if (instance?.slotGuessed) note ??= 'slot-guessed';
    return {
      workflowCode: workflow.code,
      slot: at,
      at,
      crontab,
      status,
      note,
      instance,
      instances: own,
    };
  };
  const unplannedRun = (own: Instance[]): Run => {
    const instance = own.reduce(ranLast);
    const [status, note] = statusOf(instance);
    const [slot, at] = [instance.scheduleTime, anchorOf(instance)];
    return {
      workflowCode: workflow.code,
      slot,
      at,
      crontab: null,
      status,
      note,
      instance,
      instances: own,
    };
  };

  const bySlot = new Map<number, Instance[]>();
  const others: Instance[] = [];
  const planned = new Set(instances.length > 0 ? slots.map(({ at }) => at) : []);
  let slotsByWork: Map<string, Slot[]> | undefined;
  /** The one slot whose dates resolve like this start's; with two or more, a person must say. */
  const slotSatisfiedBy = (instance: Instance): number | undefined => {
    const going = instance.state !== 'unknown' && !isFinished(instance.state);
    if (instance.origin === 'schedule' || !(going || instance.state === 'succeeded'))
      return undefined;
    if (workflow.dag || !doesTheSlotsWork(instance)) return undefined;
    const keyOf = workKeyOf(family, seen.scheduler);
    slotsByWork ??= groupBy(slots, ({ at }) => keyOf(at));
    const [slot, another] = slotsByWork.get(keyOf(anchorOf(instance))) ?? [];
    if (!slot || another || instance.startedAt < slot.at) return undefined;
    // One that is still going counts only as a repair, so that nobody is told to start a second.
    const needsNoRepair = (it: Instance): boolean =>
      it.scheduleTime === slot.at && (it.state === 'succeeded' || !isFinished(it.state));
    return going && instances.some(needsNoRepair) ? undefined : slot.at;
  };
  for (const instance of instances) {
    const { scheduleTime } = instance;
    const at =
      scheduleTime !== null && planned.has(scheduleTime) ? scheduleTime : slotSatisfiedBy(instance);
    if (at === undefined) others.push(instance);
    // Not pushed: that would reserve room for sixteen more in each of millions of runs.
    else bySlot.set(at, bySlot.get(at)?.concat(instance) ?? [instance]);
  }

  const runs = slots.map((slot) => slotRun(slot, bySlot.get(slot.at) ?? NO_INSTANCES));
  if (others.length === 0) return runs;
  const unplanned = groupBy(others, (it) => it.scheduleTime ?? -it.id);
  return [...runs, ...[...unplanned.values()].map(unplannedRun)].sort((a, b) => a.at - b.at);
}
