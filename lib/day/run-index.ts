import type { Activity } from '../model/activity';
import type { Workflow } from '../model/catalog';
import { chunked, entryOf } from '../model/collections';
import { familyOf } from '../model/family';
import type { Instance, Run, TaskAttempt } from '../model/run';
import { addDays, DAY, daySpan, MINUTE, SECOND, type Instant, type Span } from '../model/time';
import { atOnce, mapped, type Work } from '../model/work';
import { dayNumber } from '../schedule/java-calendar';
import { digested, stillHolds, type DayDigest } from './day-digest';
import { runsOfDay } from './day-runs';
import {
  indexAt,
  outdatedPart,
  patched,
  summarise,
  type DaySummary,
  type Sorter,
} from './day-summary';
import { familyAttempts } from './family-attempts';
import { anchorOf, type History } from './history';
import { HistoryMoment } from './history-moment';
import type { Observation } from './observation';
import { stretchesOf } from './schedule-log';
import { sharedTimes } from './shared-arrays';
import type { UsualTimes } from './types';
import { hasHabit, NO_HABIT, usualTimesOf } from './usual-times';

/** A success this much quicker than a usual time of a minute or more may have loaded nothing. */
const QUICK_SHARE = 0.15;
const CACHED_RUNS = 100_000;
/** Beyond those being judged, the days that people have browsed to. */
const BROWSED_DAYS = 3;
/** Runs are made this many at a time. */
const BATCH = 32;

/**
 * Runs by workflow and day as of one refresh, worked out when first asked for. The next refresh's index
 * takes over all whose inputs have not changed.
 */
export class RunIndex {
  private summaries = new Map<number, Map<string, DaySummary>>();
  /** The days whose summaries it shares with no other index, and so may write to. */
  private readonly ownDays = new Set<number>();
  private digests = new Map<number, DayDigest>();
  private batches = new WeakMap<DaySummary, (Run[] | undefined)[]>();
  private cachedRuns = 0;
  private spans = new Map<number, Span>();
  private usual = new Map<string, Map<string | null, UsualTimes>>();
  private times = new Map<string, { all: Float64Array; planned: Float64Array }>();

  /** What its runs are made of. */
  moment: HistoryMoment;

  constructor(
    /** It goes on changing. */
    readonly history: History,
    public seen: Observation,
    /** Without `judging` it is only for showing, and no success is looked into. */
    readonly options = { judging: true },
  ) {
    this.moment = new HistoryMoment(history);
  }

  /** The days whose runs are judged: from the history's start to tomorrow, or to its end. */
  get days(): number[] {
    const { from, to } = this.history.span;
    const [first, last] = [this.dayOf(from), this.dayOf(Math.min(to - 1, this.seen.now + DAY))];
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  }

  /** Stores the activity and gives the next index. This one goes on answering as it did. */
  advanced(seen: Observation, activity?: Activity): RunIndex {
    const previous = this.seen;
    const next = new RunIndex(this.history, seen, this.options);
    if (previous.zone === seen.zone && this.dayOf(previous.now) === this.dayOf(seen.now))
      next.takeOver(this);
    const commanded = [...previous.pending.queuedSlots.keys(), ...seen.pending.queuedSlots.keys()];
    for (const code of new Set(commanded)) {
      const spans = [previous, seen].flatMap(({ pending }) => pending.queuedSlots.get(code) ?? []);
      // A command that names an instance, not a time, may be for any day.
      const reruns = previous.pending.queuedInstances.size + seen.pending.queuedInstances.size > 0;
      for (const span of reruns ? [this.history.span] : spans) next.markChanged(code, span);
    }
    const changed = (instance: Instance): void => {
      const { workflowCode } = instance;
      next.markChanged(workflowCode, { from: anchorOf(instance), to: anchorOf(instance) + 1 });
      // Until a workflow has a habit, each success tells something new.
      if (!hasHabit(next.usual.get(workflowCode)?.get(null) ?? NO_HABIT))
        next.usual.delete(workflowCode);
    };
    next.moment = activity ? this.moment.advance(activity, changed) : this.moment;
    return next;
  }

  dayOf(instant: Instant): number {
    return dayNumber(this.seen.zone, instant);
  }

  spanOf(day: number): Span {
    return entryOf(this.spans, day, () => daySpan(addDays('1970-01-01', day), this.seen.zone));
  }

  summaryOf(workflow: Workflow, day: number): DaySummary {
    const known = this.summaries.get(day)?.get(workflow.code);
    const { now, schedules } = this.seen;
    const stretches = stretchesOf(schedules, workflow.code);
    let summary: DaySummary | null = null;
    if (known?.row.workflow === workflow && known.stretches === stretches) {
      const part = outdatedPart(known, now);
      if (!part) return known;
      if (known.divisible) {
        summary = patched(known, part, this.freshRuns(workflow, day, part), this.sorter, now);
        const unchanged = Math.floor(indexAt(known.row.times, part.from) / BATCH);
        if (summary) this.batches.set(summary, this.batches.get(known)?.slice(0, unchanged) ?? []);
      }
    }
    if (!summary) {
      summary = summarise(workflow, stretches, this.freshRuns(workflow, day), this.sorter, now);
      this.times.delete(workflow.code);
    }
    this.keep(day, summary);
    return summary;
  }

  /** Brings the days up to date ahead of their use. */
  *warm(days: number[]): Work<void> {
    for (const day of days) {
      if (stillHolds(this.digests.get(day), this.seen)) continue;
      const workflows = this.seen.catalog.workflows.values();
      const summaries = yield* mapped(workflows, (it) => this.summaryOf(it, day));
      this.digests.set(day, digested(summaries, this.seen));
    }
  }

  digestOf(day: number): DayDigest {
    atOnce(this.warm([day]));
    return this.digests.get(day)!;
  }

  runsOf(workflowCode: string, span: Span): Run[] {
    const workflow = this.seen.catalog.workflows.get(workflowCode);
    const from = Math.max(span.from, this.history.span.from);
    const to = Math.min(span.to, this.history.span.to, Math.max(from, this.seen.now) + 366 * DAY);
    if (!workflow || from >= to) return [];
    const found: Run[] = [];
    for (let day = this.dayOf(from), last = this.dayOf(to - 1); day <= last; day++) {
      const summary = this.summaryOf(workflow, day);
      const { times } = summary.row;
      const size = summary.divisible ? BATCH : times.length;
      let batch: Run[] | undefined;
      for (let index = indexAt(times, from); (times[index] ?? to) < to; index++) {
        if (!batch || index % size === 0)
          batch = this.batchOf(summary, day, Math.floor(index / size), size, to);
        const run = batch[index % size];
        if (run) found.push(run);
      }
    }
    return found;
  }

  runById(id: string): Run | null {
    const [, code = '', manual, number] = /^(.+?)-(m?)(\d+)$/.exec(id) ?? [];
    const instance = manual ? this.moment.instanceById(Number(number)) : null;
    const at = manual ? instance?.startedAt : Number(number) * SECOND;
    if (!at || at > this.seen.now + 100 * 366 * DAY) return null;
    const isIt = (run: Run): boolean =>
      instance ? run.instances.some((it) => it.id === instance.id) : run.slot === at;
    // A manual start that satisfies a slot is filed under that slot.
    const span = instance ? this.spanOf(this.dayOf(at)) : { from: at, to: at + 1 };
    return this.runsOf(code, span).find(isIt) ?? null;
  }

  /** Every run's `at` over the days judged; with `planned`, only the slots, if it has any. */
  timesOf(workflowCode: string, planned: boolean): Float64Array {
    let known = this.times.get(workflowCode);
    if (!known) {
      const workflow = this.seen.catalog.workflows.get(workflowCode);
      const summaries = workflow ? this.days.map((day) => this.summaryOf(workflow, day)) : [];
      const all = joined(summaries.map(({ row }) => row.times));
      const slots = summaries.every((it) => it.divisible)
        ? all
        : joined(summaries.map((it) => it.plannedTimes));
      this.times.set(workflowCode, (known = { all, planned: slots.length > 0 ? slots : all }));
    }
    return planned ? known.planned : known.all;
  }

  /** Null for a task with no successful attempt on record. */
  habitOf(workflowCode: string, taskCode: string | null): UsualTimes | null {
    const { catalog, now } = this.seen;
    const byTask = entryOf(this.usual, workflowCode, () => {
      const workflow = catalog.workflows.get(workflowCode);
      const today = this.spanOf(this.dayOf(now)).from;
      return workflow ? usualTimesOf(this.moment, familyOf(catalog, workflow), today) : new Map();
    });
    return byTask.get(taskCode) ?? null;
  }

  /** The attempts of the run's instance and of its sub-workflows. */
  attemptsOf({ workflowCode, instance }: Run): TaskAttempt[] {
    const { catalog } = this.seen;
    const workflow = catalog.workflows.get(workflowCode);
    return workflow && instance
      ? familyAttempts(this.moment, familyOf(catalog, workflow), instance)
      : [];
  }

  private takeOver(earlier: RunIndex): void {
    this.summaries = new Map(earlier.summaries);
    earlier.ownDays.clear();
    this.digests = new Map(earlier.digests);
    this.usual = new Map(earlier.usual);
    this.times = new Map(earlier.times);
    this.spans = earlier.spans;
    this.batches = earlier.batches;
    this.cachedRuns = earlier.cachedRuns;
  }

  private markChanged(workflowCode: string, span: Span): void {
    for (const [day, summaries] of this.summaries) {
      const { from, to } = this.spanOf(day);
      const summary = span.from < to && span.to > from ? summaries.get(workflowCode) : undefined;
      if (!summary) continue;
      this.digests.delete(day);
      const known = summary.changed ?? span;
      const changed = { from: Math.min(known.from, span.from), to: Math.max(known.to, span.to) };
      const marked = { ...summary, changed };
      this.keep(day, marked);
      this.batches.set(marked, this.batches.get(summary) ?? []);
    }
  }

  /** The batches after it that are wanted `until` then are made with it, in one pass over the history. */
  private batchOf(
    summary: DaySummary,
    day: number,
    number: number,
    size: number,
    until: Instant,
  ): Run[] {
    const cached = this.batches.get(summary)?.[number];
    if (cached) return cached;
    if (this.cachedRuns > CACHED_RUNS) [this.batches, this.cachedRuns] = [new WeakMap(), 0];
    const batches = entryOf(this.batches, summary, () => []);
    const { workflow, times } = summary.row;
    let end = number + 1;
    while (!batches[end] && (times[end * size] ?? until) < until) end++;
    const part = { from: times[number * size] ?? 0, to: times[end * size] ?? Infinity };
    const runs = this.freshRuns(workflow, day, summary.divisible ? part : undefined);
    const made = end > number + 1 ? chunked(runs, size) : [runs];
    made.forEach((batch, index) => (batches[number + index] = batch));
    this.cachedRuns += runs.length;
    return made[0] ?? [];
  }

  private freshRuns(workflow: Workflow, day: number, part?: Span): Run[] {
    const whole = this.spanOf(day);
    if (whole.from < this.history.span.from || whole.from >= this.history.span.to) return [];
    const span = part
      ? { from: Math.max(whole.from, part.from), to: Math.min(whole.to, part.to) }
      : whole;
    return runsOfDay(workflow, span, this.moment, this.seen);
  }

  private keep(day: number, summary: DaySummary): void {
    if (!this.summaries.has(day)) this.makeRoomForDay();
    if (!this.ownDays.has(day)) this.summaries.set(day, new Map(this.summaries.get(day)));
    this.ownDays.add(day);
    this.summaries.get(day)!.set(summary.row.workflow.code, summary);
  }

  private makeRoomForDay(): void {
    const { days } = this;
    const browsed = [...this.summaries.keys()].filter((day) => !days.includes(day));
    for (const day of browsed.slice(0, -BROWSED_DAYS)) {
      this.summaries.delete(day);
      this.digests.delete(day);
      this.ownDays.delete(day);
    }
  }

  private strays(run: Run): boolean {
    const { workflowCode, at, instance, instances, crontab } = run;
    if (!instance || instances.length > 1 || instance.runTimes > 1 || !crontab) return true;
    const usual = this.habitOf(workflowCode, null) ?? NO_HABIT;
    if ((instance.endedAt ?? Infinity) > at + usual.latestEnd) return true;
    if (instance.startedAt < at + usual.earliestStart) return true;
    const tasks = this.seen.catalog.workflows.get(workflowCode)?.tasks ?? [];
    if (tasks.length === 1 && !tasks[0]?.calls) return false;
    return this.attemptsOf(run).some(({ current, taskCode, startedAt, endedAt }) => {
      const { latestEnd, earliestStart } = this.habitOf(workflowCode, taskCode) ?? NO_HABIT;
      return (
        current && ((endedAt ?? 0) > at + latestEnd || (startedAt ?? Infinity) < at + earliestStart)
      );
    });
  }

  private readonly sorter: Sorter = {
    isNotable: (run) =>
      run.status === 'succeeded'
        ? this.options.judging && this.strays(run)
        : run.status !== 'upcoming' && run.status !== 'unknown',
    isQuick: ({ workflowCode, status, instance }) => {
      if (status !== 'succeeded' || !instance?.whole || !this.options.judging) return false;
      const work = this.habitOf(workflowCode, null)?.work ?? 0;
      return work >= MINUTE && (instance.endedAt ?? 0) - instance.startedAt < work * QUICK_SHARE;
    },
  };
}

function joined(parts: Float64Array[]): Float64Array {
  const whole = new Float64Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((offset, part) => (whole.set(part, offset), offset + part.length), 0);
  return sharedTimes(whole);
}
