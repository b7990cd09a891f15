import type { Edge, Graph } from '../graph/types';
import { entryOf, partitionPoint } from '../model/collections';
import { runId, type Run } from '../model/run';
import { DAY, HOUR, type Instant } from '../model/time';
import { airflowScheduleOf, logicalDateAt, runUpTo } from '../schedule/airflow-timetable';
import { dependencyWindows } from '../schedule/dependency-windows';
import { dayNumber, plusDays } from '../schedule/java-calendar';
import { wallToInstant } from '../schedule/zone-offsets';
import type { JointIndex } from './joint-index';
import { startsAlong, type Starts } from './start-links';
import type { RunLink, UsualTimes } from './types';
import { hasHabit, NO_HABIT } from './usual-times';

export interface Link {
  edge: Edge;
  writer: Run;
  reader: Run;
  /**
   * `firm`: on ordinary days the writer is done well before the read. `close`: it usually is, but not
   * by much. `loose`: it usually is not, or the reader may not read what it wrote.
   */
  strength: 'firm' | 'close' | 'loose';
}

/** The writer's times that one reader's run is linked to. All bounds are inclusive. */
interface Reach {
  from: Instant;
  /** Between these two, links are not loose. */
  sureFrom: Instant;
  sureTo: Instant;
  /** Up to here they are firm. */
  firmTo: Instant;
  to: Instant;
}

const NO_REACH: Reach = { from: 0, sureFrom: 0, sureTo: -1, firmTo: -1, to: -1 };

function countUpTo(times: Float64Array, at: Instant): number {
  return partitionPoint(times.length, (index) => (times[index] ?? 0) <= at);
}

const lastUpTo = (times: Float64Array, at: Instant): Instant | undefined =>
  times[countUpTo(times, at) - 1];
const firstAfter = (times: Float64Array, at: Instant): Instant | undefined =>
  times[countUpTo(times, at)];

/** Which runs each edge links, from schedules and habits alone: what really happened plays no part. */
export class Links {
  private readonly paces = new Map<Edge, { lag: number; noise: number }>();
  private readonly inputs = new WeakMap<Run, readonly Link[]>();
  private readonly starts = new Map<Edge, Starts>();

  constructor(
    private readonly index: JointIndex,
    private readonly graph: Graph,
  ) {}

  /** Along every edge, unless some are given. */
  into(reader: Run, edges?: Edge[]): readonly Link[] {
    if (!edges) {
      const all = (): readonly Link[] =>
        this.into(reader, this.graph.into.get(reader.workflowCode) ?? []);
      return entryOf(this.inputs, reader, all);
    }
    return edges.flatMap((edge) => {
      if (edge.window.kind === 'started') return this.started(edge, 'byReader', reader);
      const reach = this.reach(edge, reader.at);
      return this.index
        .runsOf(edge.upstream, { from: reach.from, to: reach.to + 1 })
        .map((writer) => this.link(edge, writer, reader, reach));
    });
  }

  outOf(writer: Run): Link[] {
    return (this.graph.outOf.get(writer.workflowCode) ?? []).flatMap((edge) => {
      if (edge.window.kind === 'started') return this.started(edge, 'byWriter', writer);
      // A later reader never reaches less far, so the readers of one run are found by bisection.
      const times = this.index.timesOf(edge.downstream, false);
      const reachAt = (index: number): Reach => this.reach(edge, times[index] ?? 0);
      const from = times[partitionPoint(times.length, (i) => reachAt(i).to < writer.at)];
      const to = times[partitionPoint(times.length, (i) => reachAt(i).from <= writer.at) - 1];
      if (from === undefined || to === undefined) return [];
      return this.index
        .runsOf(edge.downstream, { from, to: to + 1 })
        .map((reader) => this.link(edge, writer, reader, this.reach(edge, reader.at)));
    });
  }

  /** A task's habit, or else its workflow's. */
  usual(workflowCode: string, taskCode: string | null = null): UsualTimes {
    const own = this.index.habitOf(workflowCode, taskCode);
    return own ?? this.index.habitOf(workflowCode, null) ?? NO_HABIT;
  }

  /** It has a slot every two hours or more often. */
  runsAllDay(workflowCode: string): boolean {
    const times = this.index.timesOf(workflowCode, true);
    return times.length > 1 && (times.at(-1) ?? 0) - (times[0] ?? 0) < times.length * 2 * HOUR;
  }

  /** These alone follow what happened, since a run that another starts has no slot. */
  private started(edge: Edge, end: keyof Starts, run: Run): Link[] {
    const byAsset = edge.window.kind === 'started' && edge.window.asset !== null;
    const starts = entryOf(this.starts, edge, () => startsAlong(this.index, edge, byAsset));
    return (starts[end].get(runId(run)) ?? []).map((it) => ({ edge, ...it, strength: 'firm' }));
  }

  private link(edge: Edge, writer: Run, reader: Run, reach: Reach): Link {
    const { at, slot, workflowCode } = writer;
    // A start by hand beside a schedule is as likely a trial as a load that anyone reads.
    const offSchedule =
      slot === null && lastUpTo(this.index.timesOf(workflowCode, true), at) !== at;
    const loose = offSchedule || at < reach.sureFrom || at > reach.sureTo;
    return {
      edge,
      writer,
      reader,
      strength: loose ? 'loose' : at <= reach.firmTo ? 'firm' : 'close',
    };
  }

  /** A writer's run usually finishes before a read when its time is at most `lag` after the reader's. */
  private pace(edge: Edge): { lag: number; noise: number } {
    return entryOf(this.paces, edge, () => {
      const write = this.usual(edge.upstream, edge.writingTask);
      const read = this.usual(edge.downstream, edge.readingTask);
      const siblings = this.graph.into.get(edge.downstream) ?? [];
      const gate = siblings.find((it) => it.kind === 'declared' && it.upstream === edge.upstream);
      if (!hasHabit(write) || !hasHabit(read)) return { lag: gate ? 0 : -1, noise: 0 };
      // What waits reads when its wait ends.
      const waited =
        edge.readingTask === null && gate ? this.usual(edge.downstream, gate.readingTask) : read;
      const readsAt = edge.kind === 'declared' || waited !== read ? waited.end : read.start;
      const noise = write.latestEnd - write.end + (read.start - read.earliestStart);
      // Behind a wait the read follows the write at once, and their medians can cross by chance.
      const allowance = gate && gate !== edge ? write.latestEnd - write.end : 0;
      return { lag: readsAt - write.end + allowance, noise: noise + allowance };
    });
  }

  private reach(edge: Edge, at: Instant): Reach {
    const { window } = edge;
    const reach =
      window.kind === 'declared'
        ? this.declaredReach(edge, window.name, at)
        : window.kind === 'sensor'
          ? this.sensorReach(edge, window.daysBack, at)
          : this.readReach(edge, at);
    if (edge.upstream !== edge.downstream) return reach;
    return { ...reach, to: Math.min(reach.to, at - 1) };
  }

  private declaredReach(edge: Edge, name: string, at: Instant): Reach {
    const { zone, version } = this.index.of(edge.downstream).seen.scheduler;
    const windows = dependencyWindows(name, at, zone, version);
    const [first, last] = [windows[0], windows.at(-1)];
    if (!first || !last) return NO_REACH;
    const { lag, noise } = this.pace(edge);
    // The wait lasts until the window has a run; after that it takes the latest that exists.
    const awaited = firstAfter(this.index.timesOf(edge.upstream, true), last.from - 1) ?? 0;
    const to = Math.min(last.to - 1, Math.max(at, at + lag, awaited));
    return {
      from: first.from,
      sureFrom: first.from,
      sureTo: to,
      firmTo: Math.max(awaited, at + lag - noise),
      to,
    };
  }

  /** With no offset given, the upstream's latest logical date that is not after the reader's own. */
  private sensorReach(edge: Edge, daysBack: number | null, at: Instant): Reach {
    const { catalog, zone: shownZone } = this.index.seen;
    const [writer = null, reader = null] = [edge.upstream, edge.downstream].map((code) =>
      airflowScheduleOf(catalog.workflows.get(code)?.schedules ?? []),
    );
    const writes = this.index.timesOf(edge.upstream, true);
    let awaited: Instant | undefined;
    if (daysBack !== null) {
      const zone = reader?.zone ?? shownZone;
      const then = plusDays(zone, at, -daysBack);
      const day = dayNumber(zone, then);
      const [before, after] = [lastUpTo(writes, then), firstAfter(writes, then)];
      const onDay = (time?: Instant): boolean =>
        time !== undefined && dayNumber(zone, time) === day;
      awaited = onDay(after) && !onDay(before) ? after : before;
    } else if (writer) {
      // A DAG that waits for itself can only mean an earlier run.
      const own = edge.upstream === edge.downstream ? 1 : 0;
      awaited = runUpTo(writer, logicalDateAt(reader, at) - own).due;
      // If on ordinary days the wait is over before that run is, the offset reaches further back.
      const { lag, noise } = this.pace(edge);
      const known = hasHabit(this.usual(edge.upstream)) && hasHabit(this.usual(edge.downstream));
      if (known && awaited > at + lag + noise) awaited = lastUpTo(writes, at + lag + noise);
    } else awaited = lastUpTo(writes, at);
    if (awaited === undefined) return NO_REACH;
    return { from: awaited, sureFrom: awaited, sureTo: awaited, firmTo: awaited, to: awaited };
  }

  private readReach(edge: Edge, at: Instant): Reach {
    const writes = this.index.timesOf(edge.upstream, true);
    const reads = this.index.timesOf(edge.downstream, true);
    const { lag, noise } = this.pace(edge);
    const ownTable = edge.upstream === edge.downstream;
    const sureTo = ownTable ? at - 1 : at + lag;
    const firmTo = at + lag - noise;

    const [previous, next] = [lastUpTo(reads, at - 1), firstAfter(reads, at)];
    const sincePrevious = (previous ?? at - ((next ?? at + 7 * DAY) - at)) + lag + 1;
    const latest = lastUpTo(writes, sureTo);
    const usualFrom = ownTable ? (latest ?? at) : Math.min(sincePrevious, latest ?? Infinity);

    const { catalog, zone: shownZone } = this.index.seen;
    const ownZone = catalog.workflows.get(edge.downstream)?.schedules[0]?.zone;
    const zone = edge.followOn ? shownZone : (ownZone ?? shownZone);
    const day = dayNumber(zone, at);
    const startOf = (offset: number): Instant => wallToInstant(zone, (day + offset) * DAY);
    // The day's only load may usually come after its last read; people would still expect it first.
    const following = firstAfter(writes, sureTo) ?? Infinity;
    const tooEarly =
      (latest ?? 0) < startOf(0) && following < startOf(1) && (next ?? Infinity) >= startOf(1);
    const to = Math.max(sureTo + (ownTable ? 0 : Math.max(noise, 1)), tooEarly ? following : 0);
    if (edge.daysRead && !ownTable && this.runsAllDay(edge.upstream)) {
      // Each run loads the period just ended, so a day is closed by the next day's first run.
      const [from, end] = [startOf(edge.daysRead.first), startOf(edge.daysRead.last + 1)];
      const [opening = from, closing = end] = [from, end].map((it) => firstAfter(writes, it - 1));
      return {
        from,
        sureFrom: Math.min(opening + 1, from + DAY),
        sureTo,
        firmTo,
        to: Math.min(to, closing),
      };
    }
    if (edge.window.kind !== 'days')
      return { from: usualFrom, sureFrom: usualFrom, sureTo, firmTo, to };

    const from = startOf(edge.window.first);
    const end = startOf(edge.window.last + 1) - 1;
    // Dates do not tell whether an hourly reader of today's data wants this hour or all of them.
    const hourly =
      edge.window.first === 0 && ((previous ?? 0) >= from || (next ?? Infinity) <= end);
    return { from, sureFrom: hourly ? usualFrom : from, sureTo, firmTo, to: Math.min(to, end) };
  }
}

export function upstreamLink({ edge, writer, strength }: Link): RunLink {
  return { edge, run: writer, firm: strength !== 'loose' };
}

export function downstreamLink({ edge, reader, strength }: Link): RunLink {
  return { edge, run: reader, firm: strength !== 'loose' };
}
