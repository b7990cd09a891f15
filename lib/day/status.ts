import type { Workflow } from '../model/catalog';
import { isFinished, type Instance, type Run, type TaskAttempt } from '../model/run';
import { within } from '../model/time';
import { airflowScheduleOf, willCreate } from '../schedule/airflow-timetable';
import { wallOf, wallToInstant } from '../schedule/zone-offsets';
import type { Observation } from './observation';
import type { Slot } from './schedule-log';

export type Verdict = readonly [Run['status'], Run['note']];

const UPCOMING: Verdict = ['upcoming', null];
const SUCCEEDED: Verdict = ['succeeded', null];

/** The status of a slot that no instance accounts for. */
export function emptySlotStatus(workflow: Workflow, slot: Slot, seen: Observation): Verdict {
  const { at } = slot;
  const { pending, scheduler, grace, now } = seen;
  if (at > now) return UPCOMING;
  if (pending.queuedSlots.get(workflow.code)?.some((span) => within(span, at))) {
    return ['queued', 'command-queued'];
  }
  const airflow = airflowScheduleOf(workflow.schedules);
  if (airflow && willCreate(airflow, pending.triggers.get(workflow.schedules[0]!.id), at, now))
    return ['queued', now < at + grace ? 'in-grace' : 'trigger-behind'];
  if (seen.lacks.includes('instances') || at < seen.historyFrom) return ['unknown', 'no-history'];
  // When the scheduler's clock goes back, two slots are stored with the same digits.
  const storable = wallToInstant(scheduler.zone, wallOf(scheduler.zone, at)) === at;
  if (!slot.certain || !storable) return ['unknown', 'schedule-unknown'];
  if (now < at + grace) return ['queued', 'in-grace'];
  if (at + grace > seen.readAt) return ['unknown', 'source-behind'];
  const willFire = workflow.schedules.some(({ id, online }) => {
    const trigger = pending.triggers.get(id);
    return online && trigger?.catchesUp && (trigger.nextFire ?? Infinity) <= at;
  });
  if (willFire && !airflow) return ['queued', 'trigger-behind'];
  return at + grace > seen.knownUntil ? ['unknown', 'source-behind'] : ['missed', null];
}

/** `attempts` are those of the instance and its sub-workflows; they are asked for only if it runs. */
export function instanceStatus(
  instance: Instance,
  seen: Observation,
  attempts: () => TaskAttempt[],
  waits: (taskCode: string) => boolean,
): Verdict {
  // Right after a rerun is asked for, the row still shows how the last one ended.
  if (isFinished(instance.state) && seen.pending.queuedInstances.has(instance.id)) {
    return ['queued', 'command-queued'];
  }
  switch (instance.state) {
    case 'succeeded':
      return SUCCEEDED;
    case 'paused':
      return ['stopped', null];
    case 'serial-wait':
      return ['waiting', 'serial-queue'];
    case 'running': {
      const active = attempts().filter((it) => it.current && !isFinished(it.state));
      const onlyWaits = active.length > 0 && active.every(({ taskCode }) => waits(taskCode));
      return onlyWaits ? ['waiting', 'dependency'] : ['running', null];
    }
    case 'queued':
    case 'failed':
    case 'stopped':
    case 'unknown':
      return [instance.state, null];
  }
}
