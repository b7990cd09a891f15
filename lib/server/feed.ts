import { setTimeout as sleep } from 'node:timers/promises';
import { History } from '../day/history';
import { silentSince, type Observation } from '../day/observation';
import { RunIndex } from '../day/run-index';
import type { ScheduleLog } from '../day/schedule-log';
import type { Watch } from '../model/activity';
import type { Catalog } from '../model/catalog';
import { byFrequency } from '../model/collections';
import type { SeenSchedule } from '../model/seen-schedule';
import { addDays, dateOf, DAY, daySpan, MINUTE, type Instant, type Span } from '../model/time';
import type { Source } from '../sources/source';
import type { Settings } from './settings';
import { inSlices } from './slices';

/** Finished instances that went wrong are re-read in turns, this many at a refresh. */
const RECHECKED = 1000;
const OLD_WINDOWS = 3;
/** The days around an old date are loaded too, as far as this many instances allow. */
const OLD_WINDOW_INSTANCES = 1_000_000;

export interface FeedOptions {
  settings: Pick<Settings, 'graceMinutes' | 'lookbackDays'>;
  /** Where days are cut; null for the zone of most of the source's schedules. */
  zone: () => string | null;
  now: () => Instant;
  schedules: ScheduleLog;
  /** Notes stretches for the next `saveSchedules`. */
  noteSchedules: (changed: SeenSchedule[]) => void;
  saveSchedules: (readAt: Instant) => Promise<void>;
}

/** The runs of a later moment. Nothing shows them until `commit` is called, which it must be. */
export interface Advance {
  recent: RunIndex;
  commit(): void;
}

function commonestZone(catalog: Catalog): string | undefined {
  const schedules = [...catalog.workflows.values()].flatMap((workflow) => workflow.schedules);
  const online = schedules.filter((schedule) => schedule.online);
  return byFrequency((online.length > 0 ? online : schedules).map(({ zone }) => zone))[0];
}

function judged(seen: Observation, { lastScheduledStart }: History): Observation {
  const { pending, readAt, grace } = seen;
  return {
    ...seen,
    knownUntil: silentSince(pending, lastScheduledStart, readAt - grace) ?? readAt,
  };
}

/** Keeps the runs of one open source up to date: the recent days, and old ones that were asked for. */
export class Feed {
  recent!: RunIndex;
  /** The latest with tasks, which `recent` lacks until the lookback is loaded. */
  catalog: Catalog | null = null;
  private old: RunIndex[] = [];
  private recheckFrom = 0;

  private constructor(
    readonly source: Source,
    private readonly options: FeedOptions,
  ) {}

  /** Reads just the schedules and today's instances, so that there is soon something to show. */
  static async open(source: Source, options: FeedOptions): Promise<Feed> {
    const feed = new Feed(source, options);
    const seen = await feed.look(() => source.readOutline?.() ?? source.readCatalog());
    const today = { from: feed.dayStart(seen, seen.now, 0), to: Infinity };
    const history = await feed.load(today, false);
    feed.recent = new RunIndex(history, judged(seen, history), { judging: false });
    await inSlices(feed.recent.warm([feed.recent.dayOf(seen.now)]));
    return feed;
  }

  /** Since when the scheduler has started nothing that it should have; null while it is at work. */
  get silentSince(): Instant | null {
    const { knownUntil, readAt } = this.recent.seen;
    return knownUntil < readAt ? knownUntil : null;
  }

  async wholeCatalog(): Promise<Catalog> {
    return (this.catalog ??= await this.source.readCatalog());
  }

  /** Reads the whole lookback, with task times. */
  async loadLookback(): Promise<Advance> {
    const seen = { ...this.recent.seen, catalog: await this.wholeCatalog() };
    const history = await this.load({ from: this.lookbackStart(seen), to: Infinity }, true);
    const index = new RunIndex(history, judged(seen, history));
    await inSlices(index.warm(index.days));
    return this.advanceTo([index, ...this.old]);
  }

  /** Reads what is new. Nothing changes until `advance` is called. */
  async poll(): Promise<{ catalog: Catalog; advance: () => Advance }> {
    const seen = await this.look(() => this.source.readCatalog(), this.recent.seen);
    await this.options.saveSchedules(seen.now);
    const activity = await this.source.readChanges(this.watch(seen));
    const advance = (): Advance => {
      const { history } = this.recent;
      const from = this.lookbackStart(seen);
      if (from > history.span.from) history.forgetBefore(from);
      this.catalog = seen.catalog;
      const indexes = this.indexes.map((index) => index.advanced(seen, activity));
      // Only now is it known whether the scheduler has started anything lately.
      const latest = judged(seen, history);
      for (const index of indexes) index.seen = latest;
      return this.advanceTo(indexes);
    };
    return { catalog: seen.catalog, advance };
  }

  /** Moves the clock on when nothing could be read: slots fall due, but none becomes missed. */
  drift(): Advance {
    const now = this.options.now();
    return this.advanceTo(this.indexes.map((index) => index.advanced({ ...index.seen, now })));
  }

  indexCovering(span: Span): RunIndex | undefined {
    return this.indexes.find(
      ({ history }) => history.span.from <= span.from && span.to <= history.span.to,
    );
  }

  async loadOld(span: Span): Promise<RunIndex> {
    const { seen, history: recent } = this.recent;
    const { lookbackDays } = this.options.settings;
    const perDay = recent.size / lookbackDays + 1;
    const affordable = OLD_WINDOW_INSTANCES / perDay - (span.to - span.from) / DAY;
    const margin = Math.max(1, Math.min(lookbackDays, Math.floor(affordable / 2)));
    const to = span.to >= seen.now ? Infinity : this.dayStart(seen, span.to - 1, margin + 1);
    const window = { from: this.dayStart(seen, span.from, -margin), to };
    // Room is made first, so that two large windows are never in memory together.
    let instances = (perDay * (Math.min(to, seen.now) - window.from)) / DAY;
    this.old = this.old
      .slice(0, OLD_WINDOWS - 1)
      .filter(({ history }) => (instances += history.size) <= OLD_WINDOW_INSTANCES);
    const index = new RunIndex(await this.load(window, true), seen);
    await inSlices(index.warm(index.days));
    this.old = [index, ...this.old];
    return index;
  }

  private get indexes(): RunIndex[] {
    return [this.recent, ...this.old];
  }

  private advanceTo([recent = this.recent, ...old]: RunIndex[]): Advance {
    return { recent, commit: () => void ([this.recent, this.old] = [recent, old]) };
  }

  private async look(
    readCatalog: () => Promise<Catalog>,
    previous?: Observation,
  ): Promise<Observation> {
    const { source } = this;
    const { settings, schedules } = this.options;
    // Before reading, so that whatever happened by then is in what is read.
    const now = this.options.now();
    const catalog = await readCatalog();
    const pending = await source.readPending();
    this.options.noteSchedules(schedules.observe(catalog, pending.triggers, now));
    // Given another zone, a feed is opened anew: its history must begin where a day does.
    const given = this.options.zone();
    const zone =
      previous && (given || previous.catalog === catalog)
        ? previous.zone
        : (given ?? commonestZone(catalog) ?? source.scheduler.zone);
    return {
      ...{ now, readAt: now, knownUntil: now, zone, catalog, pending },
      schedules: schedules.stretches,
      scheduler: source.scheduler,
      lacks: source.lacks,
      grace: settings.graceMinutes * MINUTE,
      historyFrom: source.historyFrom === null ? 0 : this.dayStart({ zone }, source.historyFrom, 0),
    };
  }

  private async load(span: Span, attempts: boolean): Promise<History> {
    const history = new History(span, { logicalDates: this.source.scheduler.kind === 'airflow' });
    const asked = { from: span.from, to: Math.min(span.to, this.options.now() + 366 * DAY) };
    const pages = this.source.readHistory(asked, { attempts })[Symbol.asyncIterator]();
    // The database works on the next page while this one is stored. A timer lets the query go out first.
    for (let page = await pages.next(); !page.done;) {
      const activity = page.value;
      [page] = await Promise.all([pages.next(), sleep(1).then(() => history.apply(activity))]);
    }
    return history;
  }

  private watch({ pending }: Observation): Watch {
    const histories = this.indexes.map(({ history }) => history);
    const unsettled = histories.flatMap((history) => [...history.unsettled]);
    const idsOf = (finished: boolean): number[] =>
      unsettled.filter(([, ended]) => ended === finished).map(([id]) => id);
    const finished = idsOf(true);
    this.recheckFrom =
      this.recheckFrom + RECHECKED < finished.length ? this.recheckFrom + RECHECKED : 0;
    return {
      instanceIds: [
        ...idsOf(false),
        ...finished.slice(this.recheckFrom, this.recheckFrom + RECHECKED),
        // A command that has just been taken may have restarted its instance without a new task yet.
        ...this.recent.seen.pending.queuedInstances,
        ...pending.queuedInstances,
      ],
      attemptIdsOf: (instance) =>
        histories.flatMap((history) => history.doubtfulAttemptIds(instance)),
    };
  }

  private dayStart({ zone }: { zone: string }, instant: Instant, days: number): Instant {
    return daySpan(addDays(dateOf(instant, zone), days), zone).from;
  }

  private lookbackStart(seen: Observation): Instant {
    return this.dayStart(seen, seen.now, -this.options.settings.lookbackDays);
  }
}
