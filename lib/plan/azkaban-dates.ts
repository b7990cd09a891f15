/** Azkaban has no schedule time. A job takes its date from the clock, or from a flow parameter. */
import { isExact } from '../day/same-work';
import type { Snapshot } from '../day/types';
import type { Task } from '../model/catalog';
import { addDays, dateOf, DAY } from '../model/time';
import { resolvePlaceholder } from '../parameters/placeholders';
import { dayNumber } from '../schedule/java-calendar';
import { firingsOf } from '../schedule/slots';
import { wallTime } from '../schedule/zone-offsets';
import type { StepDates } from './step-dates';
import { taskNames, tasksToRun } from './step-tasks';
import type { Action, Step } from './types';

export interface AzkabanDates {
  /** The configured flow parameter, with its value for this slot. */
  parameter: { name: string; value: string } | null;
  /** How the clock has moved on from the slot; null while it has not. */
  drift: 'another-day' | 'later-slot' | null;
}

/** Azkaban's own start time, or a date made in one of its `$(...)` expressions. */
const CLOCK = /\$\{azkaban\.flow\.start\.|\$\(\s*new\b/;

function readsClock(snapshot: Snapshot, task: Task): boolean {
  const texts = [...task.scripts.map(({ text }) => text), ...Object.values(task.parameters)];
  return texts.some((text) => CLOCK.test(text)) || !!snapshot.lineageOf(task)?.datesFromClock;
}

function isOpaque(snapshot: Snapshot, task: Task): boolean {
  if (task.scripts.length === 0) return task.type !== 'noop';
  const lineage = snapshot.lineageOf(task);
  return !lineage || !isExact(lineage);
}

/** `told` is false for an execution that was started without the date parameter. */
export function azkabanDates(
  snapshot: Snapshot,
  step: Step,
  action: Action,
  told = true,
): StepDates {
  const { now, catalog } = snapshot;
  const { zone, version, dateParameter } = snapshot.schedulerOf(step.workflowCode);
  const workflow = catalog.workflows.get(step.workflowCode);
  const slot = step.slot ?? step.startedAt ?? now;
  const { name = '', placeholder = '', daysBack = 0 } = dateParameter ?? {};
  const valueAt = (at: number): string | null => resolvePlaceholder(placeholder, at, zone);
  // A start with no slot is repeated with the parameters that it had.
  const value = step.slot === null || !told ? null : valueAt(slot);

  const [next] = (workflow?.schedules ?? []).flatMap((schedule) => {
    const to = Math.min(now + 1, slot + DAY);
    return schedule.online && slot + 1 < to ? firingsOf(schedule, { from: slot + 1, to }) : [];
  });
  const sameDay = dayNumber(zone, now) === dayNumber(zone, slot);
  const drift = sameDay ? (next === undefined ? null : 'later-slot') : 'another-day';
  // A date that two slots share does not tell a job which of them to process.
  const pinned = value !== null && (next === undefined || valueAt(next) !== value);

  const goesByClock = (task: Task): boolean => {
    if (readsClock(snapshot, task)) return true;
    if (!dateParameter || task.parameters[name] !== placeholder) return isOpaque(snapshot, task);
    const dateIsRight = value !== null || valueAt(now) === valueAt(slot);
    return !dateIsRight || (!pinned && isOpaque(snapshot, task));
  };
  const running = drift ? tasksToRun(snapshot, step, action).map(({ task }) => task) : [];
  const tasks = taskNames(running.filter(goesByClock));
  const unreadable = drift !== null && action !== 'wait' && workflow?.tasks.length === 0;
  return {
    ...{ zone, version, verified: false, priority: [], parameters: [] },
    scheduleTime: wallTime(zone, slot),
    // Which day a job makes of the clock is its own affair.
    businessDate: value === null ? '' : addDays(dateOf(slot, zone), -daysBack),
    wrongDay: tasks.length > 0 || unreadable ? { reason: 'clock-in-script', tasks } : null,
    azkaban: { parameter: value === null ? null : { name, value }, drift },
  };
}
