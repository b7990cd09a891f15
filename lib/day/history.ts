import type { Activity } from '../model/activity';
import { entryOf, groupBy } from '../model/collections';
import { isFinished, ORIGINS, STATES, type Instance, type TaskAttempt } from '../model/run';
import { SECOND, within, type Instant, type Span } from '../model/time';
import { AttemptStore } from './attempt-store';
import { cellOf, instantOf, PackedRows } from './packed-rows';

/** Columns: id, at, state with flags and run times, version, start, end, and perhaps a logical date. */
const PLAIN_WIDTH = 6;
const RUN_TIMES_SHIFT = 9;
const [WHOLE, OWN_PARAMETERS, SCHEDULED, SLOT_GUESSED] = [1 << 5, 1 << 6, 1 << 7, 1 << 8];

/** One workflow's. */
interface Instances {
  workflowCode: string;
  /** What its instances are admitted under. */
  number: number;
  rows: PackedRows;
}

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
    (it.scheduleTime === null ? 0 : SCHEDULED) |
    (it.runTimes << RUN_TIMES_SHIFT);
  const [at, start, end] = [cellOf(anchorOf(it)), cellOf(it.startedAt), cellOf(it.endedAt)];
  return [it.id, at, flags >>> 0, it.version, start, end, cellOf(it.logicalDate ?? null)];
}

function unpackInstance({ workflowCode, rows }: Instances, row: number): Instance {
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
    endedAt: instantOf(rows.cell(row, 5)),
    runTimes: flags >>> RUN_TIMES_SHIFT,
    logicalDate: (rows.width > PLAIN_WIDTH && instantOf(rows.cell(row, 6))) || undefined,
  };
}

/** The instances and task attempts of a span of time, to the second. */
export class History {
  /** By the id of each instance that may still change, which is any but a success: whether it has ended. */
  readonly unsettled = new Map<number, boolean>();
  /** The last time that the scheduler was seen to start something on schedule. */
  lastScheduledStart: Instant = 0;
  size = 0;
  private readonly byWorkflow = new Map<string, Instances>();
  private readonly byNumber: (Instances | undefined)[] = [undefined];
  private readonly attempts = new AttemptStore();

  constructor(
    public span: Span,
    private readonly options = { logicalDates: true },
  ) {}

  /** Stores the rows that fall in its span, and reports each instance that this changes. */
  apply(activity: Activity, changed?: (instance: Instance) => void): void {
    for (const id of activity.deletedInstanceIds) this.remove(id, changed);
    for (const instance of activity.instances) {
      const { id, workflowCode } = instance;
      // MySQL can give a deleted row's id out again.
      if ((this.ownerOf(id)?.workflowCode ?? workflowCode) !== workflowCode)
        this.remove(id, changed);
      const before = changed && this.instanceById(id);
      if (!(before || within(this.span, anchorOf(instance))) || !this.putInstance(instance))
        continue;
      // A manual start moves to the day on which it is rerun.
      if (before) changed(before);
      changed?.(instance);
    }
    for (const attempt of activity.attempts) {
      if (this.attempts.put(attempt)) changed?.(this.instanceById(attempt.instanceId)!);
    }
    if (!activity.renumbered) return;
    const given = groupBy(activity.attempts, ({ instanceId }) => instanceId);
    for (const instance of activity.instances) {
      if (this.attempts.dropAfter(instance.id, given.get(instance.id)?.length ?? 0))
        changed?.(instance);
    }
  }

  forgetBefore(from: Instant): void {
    this.span = { ...this.span, from };
    this.retain(this.byWorkflow.values(), (rows, row) => rows.cell(row, 1) >= cellOf(from));
  }

  /** In order of id. With `atMost`, an even sample of them. */
  instancesOf(workflowCode: string, span: Span, atMost = Infinity): Instance[] {
    const own = this.byWorkflow.get(workflowCode);
    if (!own) return [];
    const { rows } = own;
    const found: Instance[] = [];
    // Odd, so that a sample of an hourly or minutely job does not keep to the same hours.
    const stride = Math.floor(rows.length / atMost) | 1;
    for (let row = 0; row < rows.length; row += stride) {
      if (within(span, rows.cell(row, 1) * SECOND)) found.push(unpackInstance(own, row));
    }
    return found;
  }

  instanceById(id: number): Instance | null {
    const own = this.ownerOf(id);
    return own ? unpackInstance(own, own.rows.seek([id])) : null;
  }

  attemptsOf({ id }: Pick<Instance, 'id'>): TaskAttempt[] {
    return this.attempts.of(id);
  }

  /** Given an instance as the scheduler has it now, the stored attempts that may be out of date. */
  doubtfulAttemptIds(latest: Instance): number[] {
    const rows = this.byWorkflow.get(latest.workflowCode)?.rows;
    const same = rows?.matches(rows.seek([latest.id]), packInstance(latest));
    const settled = same && isFinished(latest.state);
    return this.attemptsOf(latest)
      .filter((attempt) => attempt.current && !(settled && isFinished(attempt.state)))
      .map(({ id }) => id);
  }

  private ownerOf(id: number): Instances | undefined {
    return this.byNumber[this.attempts.ownerOf(id)];
  }

  private putInstance(instance: Instance): boolean {
    const { id, workflowCode, state, origin, runTimes, startedAt } = instance;
    const own = entryOf(this.byWorkflow, workflowCode, () => ({
      workflowCode,
      number: this.byNumber.length,
      rows: new PackedRows(PLAIN_WIDTH + Number(this.options.logicalDates), 1),
    }));
    this.byNumber[own.number] = own;
    this.attempts.admit(id, own.number);
    if (state === 'succeeded') this.unsettled.delete(id);
    else this.unsettled.set(id, isFinished(state));
    if (origin === 'schedule' && runTimes <= 1) {
      this.lastScheduledStart = Math.max(this.lastScheduledStart, startedAt);
    }
    const before = own.rows.length;
    const changed = own.rows.put(packInstance(instance));
    this.size += own.rows.length - before;
    return changed;
  }

  private remove(id: number, changed?: (instance: Instance) => void): void {
    const gone = this.instanceById(id);
    if (!gone) return;
    this.retain([this.ownerOf(id)!], (rows, row) => rows.cell(row, 0) !== id);
    changed?.(gone);
  }

  private retain(
    workflows: Iterable<Instances>,
    wanted: (rows: PackedRows, row: number) => boolean,
  ): void {
    const dropped: number[] = [];
    for (const { rows } of workflows)
      rows.keep((row) => wanted(rows, row) || !dropped.push(rows.cell(row, 0)));
    this.attempts.forget(dropped);
    for (const id of dropped) this.unsettled.delete(id);
    this.size -= dropped.length;
  }
}
