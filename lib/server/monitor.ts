import pLimit from 'p-limit';
import type { RunIndex } from '../day/run-index';
import type { Snapshot } from '../day/types';
import { sameItems } from '../model/collections';
import type { Instant, Span } from '../model/time';
import type { Commander } from '../sources/commander';
import type { DemoScheduler } from '../sources/dolphinscheduler/demo';
import { sourceIdIn } from '../sources/prefixed';
import type { LinkTarget, Source } from '../sources/source';
import { readDecisions } from '../store/decisions';
import { lineageCache } from '../store/lineage-cache';
import { store, type Store } from '../store/store';
import { now } from './clock';
import { Judge } from './judge';
import { LineageIndex } from './lineage-index';
import { workerStarter } from './lineage-thread';
import { settings, type Settings } from './settings';
import { shared } from '../model/shared';
import { SourceReader, type ReaderHost } from './source-reader';
import { summedUp, type SourceStatus } from './source-status';

export interface MonitorOptions {
  settings: Settings;
  store: () => Promise<Store>;
  now: () => Instant;
}

/** Reads the sources in the background. Pages answer from its snapshot and add no load to them. */
export class Monitor {
  /** Plans and decisions are stored under it. Adding or removing a source with an id leaves it alone. */
  readonly sourceId: string;
  private readonly readers: SourceReader[];
  private readonly lineage: LineageIndex;
  private readonly judge: Judge;
  private readonly listeners = new Set<() => void>();
  private readonly decisionsInTurn = pLimit(1);
  private decided = false;

  constructor(private readonly options: MonitorOptions) {
    const { sources, scriptsFolder, catalogAliases, zone } = options.settings;
    this.lineage = new LineageIndex({
      scriptsFolder,
      catalogAliases,
      startWorker: workerStarter().start,
      cache: {
        read: async (hashes) => lineageCache(await options.store()).read(hashes),
        write: async (entries) => lineageCache(await options.store()).write(entries),
      },
    });
    this.judge = new Judge(this.lineage);
    const host: ReaderHost = {
      ...options,
      // Another server may have stored some. Once there are any, a store that is down stops nothing.
      prepare: () =>
        this.readDecisions().catch((error: unknown) => {
          if (!this.decided) throw error;
        }),
      zoneFor: (reader) => {
        const leader = this.readers.find((it) => it === reader || it.feed);
        return zone ?? (leader === reader ? null : (leader?.feed?.recent.seen.zone ?? null));
      },
      readScripts: (reader, catalog) => this.judge.readScripts(reader.id, catalog),
      adopt: (reader, { recent, commit }) =>
        this.judge.prepare(
          () => this.recentIndexes(reader, recent),
          () => {
            commit();
            this.judge.forget();
          },
        ),
      publish: () => this.publish(),
    };
    this.readers = (sources.length > 0 ? sources : [null]).map((it) => new SourceReader(it, host));
    this.sourceId = this.readerNamed(null)?.id ?? 'named-sources';
  }

  /** Refreshes now, and from then on. */
  start(): void {
    for (const reader of this.readers) reader.start();
  }

  async stop(): Promise<void> {
    await Promise.all(this.readers.map((reader) => reader.stop()));
  }

  /**
   * Ends after a read that began after this call, of every source or of that workflow's. Callers share
   * one; a failure goes to `status`.
   */
  async refresh(workflowCode?: string): Promise<void> {
    const readers = workflowCode === undefined ? this.readers : [this.readerOf(workflowCode)];
    await Promise.all(readers.map((reader) => reader?.refresh()));
  }

  /** Refreshes, and waits for every script to have been read. */
  async settle(): Promise<void> {
    await Promise.all(this.readers.map((reader) => reader.settle()));
    // One that was read before the display zone was known starts again.
    const behind = this.readers.filter(({ ready, problem }) => !ready && !problem);
    await Promise.all(behind.map((reader) => reader.settle()));
  }

  /** All sources together. */
  status(): SourceStatus {
    return summedUp(this.statuses());
  }

  statuses(): SourceStatus[] {
    return this.readers.map((reader) => this.statusOfReader(reader));
  }

  /** False while the source that chooses the display zone is unread, and another's zone stands in. */
  knowsZone(): boolean {
    return this.options.settings.zone !== null || this.readers[0]!.aligned;
  }

  /** That of the workflow's own source; null if that is no longer configured. */
  statusOf(workflowCode: string): SourceStatus | null {
    const reader = this.readerOf(workflowCode);
    return reader ? this.statusOfReader(reader) : null;
  }

  /**
   * The latest snapshot, or one that covers a span. Plans rest on the latter, so it is null until the
   * sources are `ready`: before that, stale runs pass as sound and inferred edges are missing.
   */
  async snapshot(span?: Span): Promise<Snapshot | null> {
    if (!span) return this.latest();
    if (!this.status().ready) return null;
    const standing = (): unknown[] =>
      this.readers.flatMap(({ feed, ready }) => [feed?.recent, ready]);
    const before = standing();
    const snapshot = await this.glance(span);
    // A source may have been read again, or opened anew, while this waited its turn.
    return sameItems(before, standing()) ? snapshot : this.snapshot(span);
  }

  /** The same, from whatever has been read so far. Only for showing. */
  async glance(span?: Span): Promise<Snapshot | null> {
    if (!span) return this.latest();
    const readers = this.shown();
    const down = readers.map(({ problem }) => problem !== null);
    const indexes = await Promise.all(readers.map((reader) => reader.indexCovering(span)));
    // One that failed just now still passes for fresh, so its runs would seem not to exist.
    if (indexes.some((index, place) => index === null && !down[place])) return null;
    return this.judge.snapshotInSlices(indexes.filter((index) => index !== null));
  }

  async reloadDecisions(): Promise<void> {
    await this.readDecisions();
    await this.judge.prepare(
      () => this.recentIndexes(),
      () => this.publish(),
    );
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Whether the settings allow starting it, even if its source is down just now. */
  mayExecute(workflowCode: string): boolean {
    const reader = this.readerOf(workflowCode);
    return reader !== undefined && (reader.given?.execute ?? true);
  }

  /** Null while the workflow's source is not open, or may not be commanded. */
  commanderOf(workflowCode: string): Commander | null {
    return this.readerOf(workflowCode)?.feed?.source.commander ?? null;
  }

  /** The open source with that id in the settings, speaking its own plain codes. */
  sourceNamed(id: string | null): Source | null {
    return this.readerNamed(id)?.source ?? null;
  }

  linkTo(target: LinkTarget): string | null {
    return this.readerOf(target.workflowCode)?.feed?.source.linkTo(target) ?? null;
  }

  demo(): DemoScheduler | null {
    return this.readerNamed(null)?.simulated ?? null;
  }

  private readDecisions(): Promise<void> {
    return this.decisionsInTurn(async () => {
      this.judge.decide(await readDecisions(await this.options.store(), this.sourceId));
      this.decided = true;
    });
  }

  private readerNamed(id: string | null): SourceReader | undefined {
    return this.readers.find(({ given }) => (given?.id ?? null) === id);
  }

  private readerOf(workflowCode: string): SourceReader | undefined {
    return this.readerNamed(sourceIdIn(workflowCode));
  }

  private statusOfReader(reader: SourceReader): SourceStatus {
    return { ...reader.status(), lineage: { ...this.lineage.progress } };
  }

  /** A source that failed half-way through its first reading must not hold the others back. */
  private shown(): SourceReader[] {
    const aligned = this.readers.filter((reader) => reader.aligned);
    const anyReady = aligned.some(({ ready }) => ready);
    return aligned.filter(({ ready, problem }) => ready || !problem || !anyReady);
  }

  private latest(): Snapshot | null {
    return this.judge.snapshotOf(this.recentIndexes());
  }

  /** With `next` in place of that reader's own. */
  private recentIndexes(reader?: SourceReader, next?: RunIndex): RunIndex[] {
    return this.shown().flatMap((it) => ((it === reader && next) || it.feed?.recent) ?? []);
  }

  private publish(): void {
    this.judge.forget();
    for (const it of this.readers) if (it.feed && !it.aligned && !it.problem) void it.refresh();
    try {
      this.latest();
      for (const listener of this.listeners) listener();
    } catch (error) {
      for (const reader of this.readers) reader.report(error);
    }
  }
}

export function monitor(): Monitor {
  return shared('monitor', () => new Monitor({ settings: settings(), store, now }));
}
