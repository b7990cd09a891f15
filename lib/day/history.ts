import type { Activity, WorkflowAttempt } from '../model/activity';
import { entryOf, groupBy } from '../model/collections';
import { isFinished, ORIGINS, STATES, type Instance, type TaskAttempt } from '../model/run';
import { SECOND, within, type Instant, type Span } from '../model/time';
import { PackedRows } from './packed-rows';

/** Columns of an instance: id, at, state and flags, version, start, end, run times, logical date. */
const INSTANCE_WIDTH = 8;
/** Columns of an attempt: instance id, id, task with state and flag, start, end. */
const ATTEMPT_WIDTH = 5;
const [WHOLE, OWN_PARAMETERS, SCHEDULED, CURRENT] = [1 << 5, 1 << 6, 1 << 7, 1 << 3];
const SLOT_GUESSED = 1 << 8;

const seconds = (instant: Instant | null): number => Math.floor((instant ?? 0) / SECOND);
const instant = (cell: number): Instant | null => (cell === 0 ? null : cell * SECOND);

/** The time by which an instance is filed under a day. */
export function anchorOf(instance: Instance): Instant {
  return instance.scheduleTime ?? instance.startedAt;
}

function packInstance(it: Instance): number[] {
  const flags =
    STATES.indexOf(it.state) |
    (ORIGINS.indexOf(it.origin) << 3) |
    (it.whole ? WHOLE : 0) |
    (it.ownParameters ? OWN_PARAMETERS : 0) |
    (it.slotGuessed ? SLOT_GUESSED : 0) |
    (it.scheduleTime === null ? 0 : SCHEDULED);
  const [at, start, end] = [seconds(anchorOf(it)), seconds(it.startedAt), seconds(it.endedAt)];
  return [it.id, at, flags, it.version, start, end, it.runTimes, seconds(it.logicalDate ?? null)];
}

function unpackInstance(workflowCode: string, rows: PackedRows, row: number): Instance {
  const flags = rows.cell(row, 2);
  return {
    id: rows.cell(row, 0),
    workflowCode,
    version: rows.cell(row, 3),
    state: STATES[flags & 7] ?? 'unknown',
    origin: ORIGINS[(flags >> 3) & 3] ?? 'manual',
    whole: (flags & WHOLE) !== 0,
    ownParameters: (flags & OWN_PARAMETERS) !== 0,
    slotGuessed: flags & SLOT_GUESSED ? true : undefined,
    scheduleTime: flags & SCHEDULED ? rows.cell(row, 1) * SECOND : null,
    startedAt: rows.cell(row, 4) * SECOND,
    endedAt: instant(rows.cell(row, 5)),
    runTimes: rows.cell(row, 6),
    logicalDate: instant(rows.cell(row, 7)) ?? undefined,
  };
}

/** The instances and task attempts of a span of time, to the second. */
export class History {
  /** Workflow codes by the id of each instance that may still change: any that has not succeeded. */
  readonly unsettled = new Map<number, { workflowCode: string; finished: boolean }>();
  /** The last time that the scheduler was seen to start something on schedule. */
  lastScheduledStart: Instant = 0;
  size = 0;
  private readonly byWorkflow = new Map<string, { instances: PackedRows; attempts: PackedRows }>();
  private readonly taskCodes: string[] = [];
  private readonly taskIndexes = new Map<string, number>();

  constructor(public span: Span) {}

  /** Stores the rows that fall in its span, and reports each instance that this changes. */
  apply(activity: Activity, changed?: (instance: Instance) => void): void {
    for (const id of activity.deletedInstanceIds) {
      const gone = this.instanceById(this.unsettled.get(id)?.workflowCode ?? '', id);
      if (!gone) continue;
      this.retain(gone.workflowCode, (rows, row) => rows.cell(row, 0) !== id);
      changed?.(gone);
    }
    for (const instance of activity.instances) {
      const before = changed && this.instanceById(instance.workflowCode, instance.id);
      if (!(before || within(this.span, anchorOf(instance))) || !this.putInstance(instance))
        continue;
      // A manual start moves to the day on which it is rerun.
      if (before) changed(before);
      changed?.(instance);
    }
    for (const attempt of activity.attempts) {
      if (!this.putAttempt(attempt) || !changed) continue;
      const owner = this.instanceById(attempt.workflowCode, attempt.instanceId);
      if (owner) changed(owner);
    }
    if (activity.renumbered) this.dropSurplusAttempts(activity, changed);
  }

  forgetBefore(from: Instant): void {
    this.span = { ...this.span, from };
    for (const code of this.byWorkflow.keys()) {
      this.retain(code, (rows, row) => rows.cell(row, 1) >= seconds(from));
    }
  }

  /** In order of id. With `atMost`, an even sample of them. */
  instancesOf(workflowCode: string, span: Span, atMost = Infinity): Instance[] {
    const rows = this.byWorkflow.get(workflowCode)?.instances;
    if (!rows) return [];
    const found: Instance[] = [];
    // Odd, so that a sample of an hourly or minutely job does not keep to the same hours.
    const stride = Math.floor(rows.length / atMost) | 1;
    for (let row = 0; row < rows.length; row += stride) {
      if (within(span, rows.cell(row, 1) * SECOND))
        found.push(unpackInstance(workflowCode, rows, row));
    }
    return found;
  }

  instanceById(workflowCode: string, id: number): Instance | null {
    const rows = this.byWorkflow.get(workflowCode)?.instances;
    const row = rows?.seek([id]) ?? 0;
    return rows?.matches(row, [id]) ? unpackInstance(workflowCode, rows, row) : null;
  }

  attemptsOf({ workflowCode, id }: Instance): TaskAttempt[] {
    const rows = this.byWorkflow.get(workflowCode)?.attempts;
    if (!rows) return [];
    const attempts: TaskAttempt[] = [];
    for (let row = rows.seek([id]); row < rows.length && rows.cell(row, 0) === id; row++) {
      const flags = rows.cell(row, 2);
      attempts.push({
        id: rows.cell(row, 1),
        instanceId: id,
        taskCode: this.taskCodes[flags >>> 4] ?? '',
        state: STATES[flags & 7] ?? 'unknown',
        current: (flags & CURRENT) !== 0,
        startedAt: instant(rows.cell(row, 3)),
        endedAt: instant(rows.cell(row, 4)),
      });
    }
    return attempts;
  }

  /** Given an instance as the scheduler has it now, the stored attempts that may be out of date. */
  doubtfulAttemptIds(latest: Instance): number[] {
    const rows = this.byWorkflow.get(latest.workflowCode)?.instances;
    const same = rows?.matches(rows.seek([latest.id]), packInstance(latest));
    const settled = same && isFinished(latest.state);
    return this.attemptsOf(latest)
      .filter((attempt) => attempt.current && !(settled && isFinished(attempt.state)))
      .map(({ id }) => id);
  }

  private putInstance(instance: Instance): boolean {
    const { id, workflowCode, state, origin, runTimes, startedAt } = instance;
    const { instances } = entryOf(this.byWorkflow, workflowCode, () => ({
      instances: new PackedRows(INSTANCE_WIDTH, 1),
      attempts: new PackedRows(ATTEMPT_WIDTH, 2),
    }));
    if (state === 'succeeded') this.unsettled.delete(id);
    else this.unsettled.set(id, { workflowCode, finished: isFinished(state) });
    if (origin === 'schedule' && runTimes <= 1) {
      this.lastScheduledStart = Math.max(this.lastScheduledStart, startedAt);
    }
    const before = instances.length;
    const changed = instances.put(packInstance(instance));
    this.size += instances.length - before;
    return changed;
  }

  private putAttempt(it: WorkflowAttempt): boolean {
    const tables = this.byWorkflow.get(it.workflowCode);
    if (!tables?.instances.matches(tables.instances.seek([it.instanceId]), [it.instanceId]))
      return false;
    const task = entryOf(this.taskIndexes, it.taskCode, () => this.taskCodes.push(it.taskCode) - 1);
    const flags = STATES.indexOf(it.state) | (it.current ? CURRENT : 0) | (task << 4);
    return tables.attempts.put([
      it.instanceId,
      it.id,
      flags,
      seconds(it.startedAt),
      seconds(it.endedAt),
    ]);
  }

  private dropSurplusAttempts(activity: Activity, changed?: (instance: Instance) => void): void {
    const given = groupBy(activity.attempts, ({ instanceId }) => instanceId);
    for (const instance of activity.instances) {
      const rows = this.byWorkflow.get(instance.workflowCode)?.attempts;
      const count = given.get(instance.id)?.length ?? 0;
      if (!rows?.matches(rows.seek([instance.id, count + 1]), [instance.id])) continue;
      rows.keep((row) => rows.cell(row, 0) !== instance.id || rows.cell(row, 1) <= count);
      changed?.(instance);
    }
  }

  private retain(workflowCode: string, wanted: (rows: PackedRows, row: number) => boolean): void {
    const { instances, attempts } = this.byWorkflow.get(workflowCode) ?? {};
    if (!instances || !attempts) return;
    const dropped = new Set<number>();
    instances.keep((row) => wanted(instances, row) || !dropped.add(instances.cell(row, 0)));
    attempts.keep((row) => !dropped.has(attempts.cell(row, 0)));
    for (const id of dropped) this.unsettled.delete(id);
    this.size -= dropped.size;
  }
}
