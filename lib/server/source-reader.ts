import pLimit from 'p-limit';
import type { RunIndex } from '../day/run-index';
import type { Catalog } from '../model/catalog';
import { SCHEDULER_NAMES } from '../model/scheduler';
import { MINUTE, SECOND, type Instant, type Span } from '../model/time';
import { sourceIdOf } from '../sources/database-url';
import { startDemo, type DemoScheduler } from '../sources/dolphinscheduler/demo';
import { openDolphinScheduler } from '../sources/dolphinscheduler/source';
import { openSource } from '../sources/open';
import { prefixed } from '../sources/prefixed';
import type { Source } from '../sources/source';
import { problemOf, SourceError, type SourceProblem } from '../sources/source-error';
import type { Store } from '../store/store';
import { Feed, type Advance, type FeedOptions } from './feed';
import { log } from './log';
import { keepSchedules } from './schedule-keeper';
import type { Settings } from './settings';
import type { SourceSettings } from './source-settings';
import type { SourceStatus } from './source-status';

/** What a reader needs of the monitor that it reads for. */
export interface ReaderHost {
  settings: Settings;
  store(): Promise<Store>;
  now(): Instant;
  /** Called before each read. */
  prepare(): Promise<void>;
  /** The zone in which this reader must cut its days; null if it is the one to choose. */
  zoneFor(reader: SourceReader): string | null;
  readScripts(reader: SourceReader, catalog: Catalog): Promise<void>;
  /** Judges the runs that the advance brings, or else the present ones, and then commits it. */
  adopt(reader: SourceReader, advance: Partial<Advance> & Pick<Advance, 'commit'>): Promise<void>;
  publish(): void;
}

/** Shorter than the grace period, so that a wrong zone is named before it can look like misses. */
const REVALIDATE_EVERY = MINUTE;
const DEMO_REFRESH_SECONDS = 3;

/** Reads one source in the background, and fails on its own. */
export class SourceReader {
  readonly id: string;
  feed: Feed | null = null;
  /** The open source, with its own plain codes. */
  source: Source | null = null;
  simulated: DemoScheduler | null = null;
  problem: SourceProblem | null = null;
  private readonly inTurn = pLimit(1);
  private feedOptions?: FeedOptions;
  private queued: Promise<void> | null = null;
  private scriptsBeingRead: Promise<void> | null = null;
  private loaded = { lookback: false, scripts: false };
  private validatedAt = 0;
  private timer?: NodeJS.Timeout;
  private stopped = false;

  /** With no settings it reads the demo. */
  constructor(
    readonly given: SourceSettings | null,
    private readonly host: ReaderHost,
  ) {
    this.id = given ? (given.id ?? sourceIdOf(given.url)) : 'demo';
  }

  /** Its days are cut in the zone that is shown. Until then its runs cannot join the others'. */
  get aligned(): boolean {
    const zone = this.feed?.recent.seen.zone;
    return zone !== undefined && zone === (this.host.zoneFor(this) ?? zone);
  }

  get ready(): boolean {
    return this.loaded.lookback && this.loaded.scripts && this.aligned;
  }

  /** Refreshes now, and from then on. */
  start(): void {
    const pause = (this.given ? this.host.settings.refreshSeconds : DEMO_REFRESH_SECONDS) * SECOND;
    void this.refresh().then(() => {
      if (!this.stopped) this.timer = setTimeout(() => this.start(), pause).unref();
    });
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.timer);
    await this.inTurn(() => this.scriptsBeingRead);
    await this.source?.close();
    await this.simulated?.close();
  }

  /** Ends after a read that began after this call. Callers share one; a failure goes to `status`. */
  refresh(): Promise<void> {
    this.queued ??= this.inTurn(async () => {
      this.queued = null;
      if (this.stopped) return;
      try {
        await this.read();
        this.report(null);
      } catch (error) {
        this.report(error);
        if (this.feed) await this.host.adopt(this, this.feed.drift());
      }
      this.host.publish();
    });
    return this.queued;
  }

  async settle(): Promise<void> {
    await this.refresh();
    await this.scriptsBeingRead;
  }

  status(): Omit<SourceStatus, 'lineage'> {
    const { id, given, feed, problem, ready, host } = this;
    const readAt = feed?.recent.seen.readAt ?? null;
    const silentSince = feed?.silentSince ?? null;
    const oldest = host.now() - Math.max(MINUTE, 3 * host.settings.refreshSeconds * SECOND);
    return {
      ...{ id, readAt, problem, silentSince, ready },
      name: given?.id ?? null,
      kind: given?.kind ?? 'dolphinscheduler',
      demo: given === null,
      fresh: ready && !problem && silentSince === null && (readAt ?? 0) >= oldest,
    };
  }

  /** Reads an old span if need be. Null when that fails. */
  async indexCovering(span: Span): Promise<RunIndex | null> {
    const known = this.feed?.indexCovering(span);
    // A source that is down would keep the page waiting for its time-out.
    if (known || this.problem) return known ?? null;
    return this.inTurn(async () => {
      try {
        return this.feed?.indexCovering(span) ?? (await this.feed?.loadOld(span)) ?? null;
      } catch (error) {
        this.report(error);
        return null;
      }
    });
  }

  report(error: unknown): void {
    const previous = this.problem;
    if (error !== null && !(error as Partial<SourceError>).problem) log.debug(error);
    this.problem = error === null ? null : problemOf(error, this.status());
    if (this.problem?.message === previous?.message) return;
    if (this.problem) log.error({ source: this.id, code: this.problem.code }, this.problem.message);
    else log.info({ source: this.id }, 'The source can be read again');
  }

  private async read(): Promise<void> {
    await this.host.prepare();
    await this.simulated?.advance();
    const due = this.problem || performance.now() - this.validatedAt > REVALIDATE_EVERY;
    const usable = this.feed && this.aligned && (!due || (await this.feed.source.stillValid()));
    const feed = (usable && this.feed) || (await this.open());
    if (due) this.validatedAt = performance.now();

    await feed.wholeCatalog();
    if (!this.loaded.scripts) this.readScriptsInBackground(feed);
    if (!this.loaded.lookback) await this.host.adopt(this, await feed.loadLookback());
    const { catalog, advance } = await feed.poll();
    if (this.loaded.scripts) await this.host.readScripts(this, catalog);
    await this.host.adopt(this, advance());
    this.loaded.lookback = true;
  }

  private async connect(): Promise<Source> {
    if (this.given) return openSource(this.given);
    this.simulated ??= await startDemo(this.host.now);
    const { url, send } = this.simulated;
    return openDolphinScheduler({ url, zone: null, apiUrl: null }, send);
  }

  private async open(): Promise<Feed> {
    const { host, given } = this;
    const { settings, now } = host;
    if (settings.badZone) throw new SourceError('bad-zone', settings.badZone);
    if (!this.feedOptions) {
      // What was seen under another clock must not colour the real record; the demo starts anew.
      const key = settings.replayFrom === null ? this.id : `${this.id} replay`;
      const kept = await keepSchedules(given ? await host.store() : null, key);
      this.feedOptions = { settings, now, zone: () => host.zoneFor(this), ...kept };
    }
    const source = await this.connect();
    const feed = await Feed.open(prefixed(source, given?.id ?? null), this.feedOptions).catch(
      async (error: unknown) => {
        await source.close();
        throw error;
      },
    );
    await this.source?.close();
    await this.scriptsBeingRead;
    [this.source, this.feed] = [source, feed];
    this.loaded = { lookback: false, scripts: false };
    this.validatedAt = performance.now();
    const { kind, version, zone } = source.scheduler;
    const scheduler = `${SCHEDULER_NAMES[kind]} ${version}`;
    log.info({ source: this.id }, `Reading ${scheduler}, whose times are stored in ${zone}`);
    host.publish();
    return feed;
  }

  private readScriptsInBackground(feed: Feed): void {
    const readAll = async (): Promise<void> => {
      while (feed.catalog && !this.loaded.scripts) {
        const read = feed.catalog;
        await this.host.readScripts(this, read);
        const commit = (): void => void (this.loaded.scripts = read === feed.catalog);
        await this.host.adopt(this, { commit });
      }
      this.host.publish();
    };
    this.scriptsBeingRead ??= readAll()
      .catch((error: unknown) => this.report(error))
      .finally(() => (this.scriptsBeingRead = null));
  }
}
