import pLimit from 'p-limit';
import type { Snapshot } from '../day/types';
import { MINUTE, SECOND, type Instant, type Span } from '../model/time';
import type { Commander } from '../sources/commander';
import { sourceIdOf } from '../sources/database-url';
import { startDemo, type DemoScheduler } from '../sources/dolphinscheduler/demo';
import { openDolphinScheduler } from '../sources/dolphinscheduler/source';
import type { LinkTarget } from '../sources/source';
import { SourceError, type SourceProblem } from '../sources/source-error';
import { readDecisions } from '../store/decisions';
import { lineageCache } from '../store/lineage-cache';
import { store, type Store } from '../store/store';
import { now } from './clock';
import { Feed, type FeedOptions } from './feed';
import { Judge } from './judge';
import { LineageIndex } from './lineage-index';
import { log } from './log';
import { keepSchedules } from './schedule-keeper';
import { settings, type Settings } from './settings';
import { shared } from './shared';
import type { SourceStatus } from './source-status';

export interface MonitorOptions {
  settings: Settings;
  store: () => Promise<Store>;
  now: () => Instant;
}

/** Shorter than the grace period, so that a wrong zone is named before it can look like misses. */
const REVALIDATE_EVERY = MINUTE;
const DEMO_REFRESH_SECONDS = 3;

/** Reads the source in the background. Pages answer from its snapshot and add no load to the source. */
export class Monitor {
  readonly sourceId: string;
  private readonly lineage: LineageIndex;
  private readonly judge: Judge;
  private readonly listeners = new Set<() => void>();
  /** Reads of the source take turns, and so do reads of our decisions. */
  private readonly inTurn = { source: pLimit(1), decisions: pLimit(1) };
  private feedOptions?: FeedOptions;
  private feed: Feed | null = null;
  private simulated: DemoScheduler | null = null;
  private problem: SourceProblem | null = null;
  private queued: Promise<void> | null = null;
  private scriptsBeingRead: Promise<void> | null = null;
  private loaded = { lookback: false, scripts: false };
  private validatedAt = 0;
  private timer?: NodeJS.Timeout;
  private stopped = false;

  constructor(private readonly options: MonitorOptions) {
    const { sources, scriptsFolder, catalogAliases } = options.settings;
    this.sourceId = sources[0] ? sourceIdOf(sources[0].url) : 'demo';
    this.lineage = new LineageIndex({
      scriptsFolder,
      catalogAliases,
      cache: {
        read: async (hashes) => lineageCache(await options.store()).read(hashes),
        write: async (entries) => lineageCache(await options.store()).write(entries),
      },
    });
    this.judge = new Judge(this.lineage);
  }

  /** Refreshes now, and from then on. */
  start(): void {
    const { sources, refreshSeconds } = this.options.settings;
    const pause = (sources.length === 0 ? DEMO_REFRESH_SECONDS : refreshSeconds) * SECOND;
    void this.refresh().then(() => {
      if (!this.stopped) this.timer = setTimeout(() => this.start(), pause).unref();
    });
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.timer);
    await this.inTurn.source(() => this.scriptsBeingRead);
    await this.feed?.source.close();
    await this.simulated?.close();
  }

  /** Ends after a read that began after this call. Callers share one; a failure goes to `status`. */
  refresh(): Promise<void> {
    this.queued ??= this.inTurn.source(async () => {
      this.queued = null;
      try {
        await this.read();
        this.report(null);
      } catch (error) {
        this.report(error);
        this.feed?.drift();
      }
      this.publish();
    });
    return this.queued;
  }

  /** Refreshes, and waits for every script to have been read. */
  async settle(): Promise<void> {
    await this.refresh();
    await this.scriptsBeingRead;
  }

  status(): SourceStatus {
    const { feed, problem, loaded, options } = this;
    const readAt = feed?.recent.seen.readAt ?? null;
    const silentSince = feed?.silentSince ?? null;
    const ready = loaded.lookback && loaded.scripts;
    const oldest = options.now() - Math.max(MINUTE, 3 * options.settings.refreshSeconds * SECOND);
    return {
      id: this.sourceId,
      kind: 'dolphinscheduler',
      demo: options.settings.sources.length === 0,
      ...{ readAt, problem, silentSince, ready },
      lineage: { ...this.lineage.progress },
      fresh: ready && !problem && silentSince === null && (readAt ?? 0) >= oldest,
    };
  }

  /**
   * The latest snapshot, or one that covers a span. Plans rest on the latter, so it is null until the
   * source is `ready`: before that, stale runs pass as sound and inferred edges are missing.
   */
  async snapshot(span?: Span): Promise<Snapshot | null> {
    const { feed } = this;
    if (span && !this.status().ready) return null;
    const snapshot = await this.glance(span);
    // The source may have been opened anew while this waited its turn.
    return this.feed === feed ? snapshot : this.snapshot(span);
  }

  /** The same, from whatever has been read so far. Only for showing. */
  async glance(span?: Span): Promise<Snapshot | null> {
    if (!this.feed) return null;
    const index = span ? this.feed.indexCovering(span) : this.feed.recent;
    if (index || !span) return this.judge.snapshotOf(index ?? this.feed.recent);
    return this.inTurn.source(async () => {
      try {
        const covering = this.feed?.indexCovering(span) ?? (await this.feed?.loadOld(span));
        return covering ? this.judge.snapshotOf(covering) : null;
      } catch (error) {
        this.report(error);
        return null;
      }
    });
  }

  reloadDecisions(): Promise<void> {
    return this.inTurn.decisions(async () => {
      this.judge.decide(await readDecisions(await this.options.store(), this.sourceId));
      this.publish();
    });
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** That of the workflow's own source. */
  statusOf(workflowCode: string): SourceStatus | null {
    return workflowCode ? this.status() : null;
  }

  /** Null while the workflow's source is not open, or may not be commanded. */
  commanderOf(workflowCode: string): Commander | null {
    return (workflowCode && this.feed?.source.commander) || null;
  }

  linkTo(target: LinkTarget): string | null {
    return this.feed?.source.linkTo(target) ?? null;
  }

  demo(): DemoScheduler | null {
    return this.simulated;
  }

  private async read(): Promise<void> {
    await this.simulated?.advance();
    const due = this.problem || performance.now() - this.validatedAt > REVALIDATE_EVERY;
    const feed =
      this.feed && (!due || (await this.feed.source.stillValid())) ? this.feed : await this.open();
    if (due) this.validatedAt = performance.now();

    if (!this.loaded.scripts) this.readScriptsInBackground(feed);
    if (!this.loaded.lookback) await feed.loadLookback();
    const { catalog, apply } = await feed.poll();
    if (this.loaded.scripts) await this.judge.readScripts(catalog);
    apply();
    this.loaded.lookback = true;
  }

  private async open(): Promise<Feed> {
    const { settings, now } = this.options;
    if (settings.badZone) throw new SourceError('bad-zone', settings.badZone);
    if (!this.feedOptions) {
      await this.reloadDecisions();
      // What was seen under another clock must not colour the real record; the demo starts anew.
      const realClock = settings.replayFrom === null;
      const key = realClock ? this.sourceId : `${this.sourceId} replay`;
      const kept = await keepSchedules(
        settings.sources[0] ? await this.options.store() : null,
        key,
      );
      this.feedOptions = { settings, now, ...kept };
    }
    const source = await openDolphinScheduler(
      settings.sources[0] ?? {
        url: (this.simulated ??= await startDemo(now)).url,
        zone: null,
        apiUrl: null,
      },
    );
    const feed = await Feed.open(source, this.feedOptions).catch(async (error: unknown) => {
      await source.close();
      throw error;
    });
    await this.feed?.source.close();
    await this.scriptsBeingRead;
    this.feed = feed;
    this.loaded = { lookback: false, scripts: false };
    this.validatedAt = performance.now();
    const { version, zone } = source.scheduler;
    log.info(`Reading DolphinScheduler ${version}, whose times are stored in ${zone}`);
    this.publish();
    return feed;
  }

  private readScriptsInBackground(feed: Feed): void {
    const readAll = async (): Promise<void> => {
      for (let read; read !== feed.recent.seen.catalog;) {
        read = feed.recent.seen.catalog;
        await this.judge.readScripts(read);
      }
      this.loaded.scripts = true;
      this.publish();
    };
    this.scriptsBeingRead ??= readAll()
      .catch((error: unknown) => this.report(error))
      .finally(() => (this.scriptsBeingRead = null));
  }

  private report(error: unknown): void {
    const previous = this.problem;
    this.problem = error === null ? null : problemOf(error);
    if (this.problem?.message === previous?.message) return;
    if (this.problem) log.error({ code: this.problem.code }, this.problem.message);
    else log.info('The source can be read again');
  }

  private publish(): void {
    this.judge.forget();
    try {
      if (this.feed) this.judge.snapshotOf(this.feed.recent);
      for (const listener of this.listeners) listener();
    } catch (error) {
      this.report(error);
    }
  }
}

function problemOf(error: unknown): SourceProblem {
  const { problem, message } = error as Partial<SourceError>;
  if (!problem) log.debug(error);
  return problem ?? new SourceError('failed', message).problem;
}

export function monitor(): Monitor {
  return shared('monitor', () => new Monitor({ settings: settings(), store, now }));
}
