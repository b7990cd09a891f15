import type { Snapshot } from '../day/types';
import type { Lineage } from '../lineage/types';
import type { Task } from '../model/catalog';
import { familyOf, type Family } from '../model/family';
import type { Instance } from '../model/run';
import { sharedCache } from '../model/shared';
import { isBefore } from '../model/version';
import {
  businessDate,
  driftOf,
  valueOf,
  type DateValue,
  type Drift,
  type Execution,
} from '../parameters/execution';
import { priorityOf, timeUses, type ParameterSource, type TimeUse } from '../parameters/time-uses';
import { dayNumber } from '../schedule/java-calendar';
import { wallOf, wallTime } from '../schedule/zone-offsets';
import { airflowDates, type AirflowDates } from './airflow-dates';
import { azkabanDates, type AzkabanDates } from './azkaban-dates';
import { hasLineage, instanceOf, taskNames, tasksToRun } from './step-tasks';
import type { Action, Step } from './types';

export interface StepParameter {
  /** The parameter's name, or the placeholder itself when it is written in a script. */
  name: string;
  source: ParameterSource;
  /** Sources that give the same name a value, and lose. */
  overrides: ParameterSource[];
  /** Names of the tasks that see this value. */
  tasks: string[];
  /** Null when the slot never ran. */
  original: DateValue | null;
  /** Under the action, if it is started now. */
  value: DateValue;
  /** What the slot should have had, when the action gives something else. */
  expected: string | null;
}

export interface WrongDay {
  reason: Drift | 'clock-in-script';
  tasks: string[];
}

/** Plain JSON, with no value in it but dates. */
export interface StepDates {
  /** `yyyy-MM-dd HH:mm:ss` in `zone`: what to type as a backfill's schedule time. */
  scheduleTime: string;
  /** The scheduler's own zone. */
  zone: string;
  /** From 3.2 a backfill's time is read in the user's own zone: the slot as it is in the display zone. */
  inOwnZone?: { zone: string; scheduleTime: string };
  /** `system.biz.date` under the action, as `yyyy-MM-dd`. */
  businessDate: string;
  version: string;
  /** True when every form of placeholder has been compared with this version's running code. */
  verified: boolean;
  /** Highest first. */
  priority: ParameterSource[];
  parameters: StepParameter[];
  /** Set when the scheduler would process another day than the slot's: hold the step. */
  wrongDay: WrongDay | null;
  airflow?: AirflowDates;
  azkaban?: AzkabanDates;
}

const VERIFIED_VERSIONS = ['2.0.5', '3.2', '3.2.2'];

const usesByFamily = sharedCache<Family, TimeUse[]>('time-uses');

export function stepDates(snapshot: Snapshot, step: Step, action: Action): StepDates {
  const scheduler = snapshot.schedulerOf(step.workflowCode);
  if (scheduler.kind === 'azkaban') return azkabanDates(snapshot, step, action);
  if (scheduler.kind === 'airflow') return airflowDates(snapshot, step, action);
  const { catalog, now } = snapshot;
  const { zone, version } = scheduler;
  const workflow = catalog.workflows.get(step.workflowCode);
  const instance = instanceOf(snapshot, step);
  const slot = step.slot ?? instance?.scheduleTime ?? step.startedAt ?? now;
  const recordedTime = step.warnings.includes('no-schedule-time') ? null : step.slot;

  const ideal: Execution = {
    scheduler,
    workflow,
    scheduleTime: slot,
    clock: slot,
    backfill: false,
  };
  const original: Execution = {
    ...ideal,
    scheduleTime: instance ? instance.scheduleTime : recordedTime,
    clock: step.startedAt ?? slot,
    backfill: instance?.origin === 'backfill',
  };
  const planned =
    action === 'backfill'
      ? { ...ideal, clock: now, backfill: true }
      : { ...original, clock: action === 'wait' ? original.clock : now };

  let repeated: Set<Task> | undefined;
  const running = (): Set<Task> =>
    (repeated ??= new Set(tasksToRun(snapshot, step, action).map(({ task }) => task)));
  const uses = workflow ? usesOf(familyOf(catalog, workflow), version) : [];
  const faults = uses.map((use) => faultOf(use, running, planned, ideal));
  const parameters = uses.map((use, index): StepParameter => ({
    name: use.name,
    source: use.source,
    overrides: use.overrides,
    tasks: taskNames(use.tasks),
    original: step.instanceId === null ? null : valueOf(use, original),
    value: valueOf(use, planned),
    expected: faults[index]?.expected ?? null,
  }));

  const clockIsWrong =
    dayNumber(zone, now) !== dayNumber(zone, slot) && hasLineage(snapshot, step, readsClock);
  const byClock = clockIsWrong
    ? [...running()].filter((task) => readsClock(snapshot.lineageOf(task)))
    : [];
  const wrongDay: WrongDay | null =
    firstReason(faults) ??
    (byClock.length > 0 ? { reason: 'clock-in-script', tasks: taskNames(byClock) } : null);

  return {
    scheduleTime: wallTime(zone, slot),
    zone,
    ...(action === 'backfill' &&
      !isBefore(version, '3.2') &&
      wallOf(zone, slot) !== wallOf(snapshot.zone, slot) && {
        inOwnZone: { zone: snapshot.zone, scheduleTime: wallTime(snapshot.zone, slot) },
      }),
    businessDate: businessDate(planned),
    version,
    verified: VERIFIED_VERSIONS.includes(version),
    priority: priorityOf(version),
    parameters,
    wrongDay,
  };
}

/** Whether the work done on a step since it was listed may have processed another day. */
export function ranForWrongDay(snapshot: Snapshot, step: Step, instance: Instance): boolean {
  const since = step.endedAt ?? 0;
  const attempts = snapshot
    .attemptsOf(instance)
    .filter(({ current, startedAt }) => current && (startedAt ?? 0) > since);
  const recoveredAt = attempts[0]?.startedAt ?? instance.endedAt ?? since;
  const now = instance.startedAt > since ? instance.startedAt : recoveredAt;
  const repeated = { ...step, instanceId: instance.id };
  const { wrongDay } =
    snapshot.schedulerOf(step.workflowCode).kind === 'azkaban'
      ? azkabanDates({ ...snapshot, now }, repeated, 'rerun', instance.origin === 'backfill')
      : stepDates({ ...snapshot, now }, repeated, 'rerun');
  if (!wrongDay) return false;
  // A recovery leaves alone the tasks that had succeeded.
  const ran = (snapshot.catalog.workflows.get(step.workflowCode)?.tasks ?? []).filter(({ code }) =>
    attempts.some(({ taskCode }) => taskCode === code),
  );
  if (ran.length === 0 || wrongDay.tasks.length === 0) return true;
  return ran.some(({ name, calls }) => calls !== null || wrongDay.tasks.includes(name));
}

function readsClock(lineage: Lineage | null): boolean {
  return lineage?.datesFromClock ?? false;
}

function usesOf(family: Family, version: string): TimeUse[] {
  const uses = usesByFamily.get(family) ?? timeUses(family.workflows, version);
  usesByFamily.set(family, uses);
  return uses;
}

type Fault = WrongDay & { expected: string | null };

function faultOf(
  use: TimeUse,
  running: () => Set<Task>,
  planned: Execution,
  ideal: Execution,
): Fault | null {
  for (const piece of use.pieces) {
    if (typeof piece === 'string' || piece.quirk === 'unreplaced') continue;
    const reason = driftOf(piece, planned, ideal);
    if (!reason) continue;
    const tasks = use.tasks.filter((task) => running().has(task));
    if (tasks.length === 0 && use.tasks.length > 0) return null;
    const right = valueOf(use, ideal);
    const isCertain = right.kind === 'text' && reason !== 'possible-backfill-shift';
    return { reason, tasks: taskNames(tasks), expected: isCertain ? right.text : null };
  }
  return null;
}

function firstReason(faults: (Fault | null)[]): WrongDay | null {
  const reason = faults.find(Boolean)?.reason;
  if (!reason) return null;
  const tasks = faults.flatMap((fault) => (fault?.reason === reason ? fault.tasks : []));
  return { reason, tasks: [...new Set(tasks)] };
}
