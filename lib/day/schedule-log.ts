import type { Trigger } from '../model/activity';
import type { Catalog, Schedule } from '../model/catalog';
import { groupBy } from '../model/collections';
import type { SeenSchedule } from '../model/seen-schedule';
import type { Instant, Span } from '../model/time';
import { firingsOf } from '../schedule/slots';

export interface Slot {
  at: Instant;
  crontab: string;
  /** False when it is not known that the schedule was in force at the time. */
  certain: boolean;
}

/** By workflow code. A workflow has the same array until one of its schedules changes. */
export type Stretches = ReadonlyMap<string, readonly SeenSchedule[]>;

const NONE: readonly SeenSchedule[] = [];

export function stretchesOf(all: Stretches, workflowCode: string): readonly SeenSchedule[] {
  return all.get(workflowCode) ?? NONE;
}

function stillStands(seen: SeenSchedule, schedule: Schedule, changedAt: Instant): boolean {
  return (
    schedule.online &&
    changedAt <= seen.from &&
    seen.crontab === schedule.crontab &&
    JSON.stringify(seen.timetable) === JSON.stringify(schedule.timetable) &&
    seen.zone === schedule.zone &&
    seen.window.from === schedule.window.from &&
    seen.window.to === schedule.window.to
  );
}

/** When Airflow shifts a delta, its new run stands in for the last slot that was in step. */
function driftOf({ timetable }: SeenSchedule, schedule: Schedule | undefined): number {
  const now = schedule?.timetable;
  if (timetable?.kind !== 'airflow' || now?.kind !== 'airflow') return 0;
  return typeof now.every === 'number' && now.start !== timetable.start ? now.every : 0;
}

function armedAlike(a: ReadonlyMap<string, Trigger>, b: ReadonlyMap<string, Trigger>): boolean {
  return a.size === b.size && [...b].every(([id, { armedAt }]) => a.get(id)?.armedAt === armedAt);
}

/** Every schedule as it has been seen, so that editing one or taking it offline erases no miss. */
export class ScheduleLog {
  /** As of the last look. It never changes, and is the same map until a schedule does. */
  stretches: Stretches;
  private observed: { catalog: Catalog; triggers: ReadonlyMap<string, Trigger> } | null = null;
  private lastIds: ReadonlySet<string> | null = null;

  constructor(
    seen: SeenSchedule[],
    private lastLook: Instant | null,
  ) {
    this.stretches = groupBy(seen, (it) => it.workflowCode);
  }

  /** Takes note of the schedules as they are now, and returns the stretches that are new or changed. */
  observe(catalog: Catalog, triggers: ReadonlyMap<string, Trigger>, now: Instant): SeenSchedule[] {
    const before = this.observed;
    this.observed = { catalog, triggers };
    if (before?.catalog === catalog && armedAlike(before.triggers, triggers)) {
      this.lastLook = now;
      return [];
    }
    const changes: SeenSchedule[] = [];
    const byWorkflow = new Map(this.stretches);
    const record = (seen: SeenSchedule): void => {
      const others = stretchesOf(byWorkflow, seen.workflowCode).filter(
        (it) => it.scheduleId !== seen.scheduleId || it.from !== seen.from,
      );
      byWorkflow.set(seen.workflowCode, [...others, seen]);
      changes.push(seen);
    };
    const changeTime = (schedule: Schedule): Instant => {
      const armedAt = triggers.get(schedule.id)?.armedAt ?? 0;
      return Math.max(schedule.changedAt, armedAt > schedule.window.from ? armedAt : 0);
    };

    for (const [code, stretches] of byWorkflow) {
      for (const seen of stretches) {
        if (seen.until !== null) continue;
        const schedule = catalog.workflows
          .get(code)
          ?.schedules.find((it) => it.id === seen.scheduleId);
        const changedAt = schedule ? changeTime(schedule) : now;
        if (schedule && stillStands(seen, schedule, changedAt)) continue;
        const lastSeen = Math.max(seen.from, this.lastLook ?? 0);
        const until = Math.max(seen.from, lastSeen - driftOf(seen, schedule));
        record({ ...seen, until, possiblyUntil: Math.max(lastSeen, Math.min(changedAt, now)) });
      }
    }
    const ids = new Set<string>();
    for (const { code, schedules } of catalog.workflows.values()) {
      for (const schedule of schedules) {
        ids.add(schedule.id);
        const previous = stretchesOf(byWorkflow, code).findLast(
          (it) => it.scheduleId === schedule.id,
        );
        if (previous?.until === null) continue;
        const opened = this.open(code, schedule, changeTime(schedule), previous, now);
        if (opened) record(opened);
      }
    }
    this.lastLook = now;
    this.lastIds = ids;
    if (changes.length > 0) this.stretches = byWorkflow;
    return changes;
  }

  private open(
    workflowCode: string,
    schedule: Schedule,
    changedAt: Instant,
    previous: SeenSchedule | undefined,
    now: Instant,
  ): SeenSchedule | null {
    const { id: scheduleId, crontab, timetable, zone, window, createdAt, online } = schedule;
    const stretch = { scheduleId, workflowCode, crontab, timetable, zone, window };
    if (!online) {
      // Offline at first sight: it may have been firing until it was last changed.
      if (this.lastLook !== null || changedAt <= createdAt || changedAt > now) return null;
      const ends = { until: createdAt, possiblyUntil: changedAt };
      return { possiblyFrom: createdAt, from: createdAt, ...ends, ...stretch };
    }
    // A replayed clock can be earlier than the schedule itself.
    const existedFrom = createdAt > now ? window.from : createdAt;
    // It was not firing like this at the last look, though going online can leave no trace of when.
    const appeared = this.lastIds !== null && !this.lastIds.has(scheduleId);
    const notBefore = Math.max(appeared ? 0 : (this.lastLook ?? 0), previous?.possiblyUntil ?? 0);
    const surelyFrom = changedAt >= notBefore ? changedAt : now;
    const from = Math.max(surelyFrom, previous ? previous.from + 1 : 0);
    const possiblyFrom = Math.min(from, Math.max(existedFrom, notBefore));
    return { possiblyFrom, from, until: null, possiblyUntil: null, ...stretch };
  }
}

/** The slots that a workflow's schedules planned, or may have planned, in a span. Ascending. */
export function slotsIn(stretches: readonly SeenSchedule[], span: Span): Slot[] {
  const lists: Slot[][] = [];
  for (const seen of stretches) {
    const from = Math.max(span.from, seen.window.from, seen.possiblyFrom);
    const to = Math.min(span.to, seen.window.to, seen.possiblyUntil ?? Infinity);
    if (from >= to) continue;
    lists.push(
      firingsOf(seen, { from, to }).map((at) => ({
        at,
        crontab: seen.crontab,
        certain: at >= seen.from && at < (seen.until ?? Infinity),
      })),
    );
  }
  if (lists.length < 2) return lists[0] ?? [];
  return lists
    .flat()
    .sort((a, b) => a.at - b.at || Number(b.certain) - Number(a.certain))
    .filter((slot, index, all) => slot.at !== all[index - 1]?.at);
}
