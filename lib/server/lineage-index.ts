import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';
import { loadSqlParser } from '../lineage/analyse';
import { Linker } from '../lineage/link';
import { workflowParameters } from '../lineage/task-parameters';
import type { Analysis, Definitions, Lineage } from '../lineage/types';
import type { Catalog, Task, Workflow } from '../model/catalog';
import { entryOf, extended } from '../model/collections';
import { MINUTE } from '../model/time';
import { mapped, type Work } from '../model/work';
import { batches } from '../store/batches';
import type { LineageCache } from '../store/lineage-cache';
import { ScriptsFolder } from './lineage-folder';
import {
  isCurrent,
  keyOf,
  parseResult,
  readJob,
  type Aliases,
  type Job,
  type Result,
} from './lineage-job';
import { LineageThread, type StartWorker } from './lineage-thread';
import { log } from './log';
import { inSlices } from './slices';

interface LineageIndexOptions {
  scriptsFolder: string | null;
  catalogAliases: Aliases;
  cache: LineageCache;
  /** Without it, everything is read on this thread. */
  startWorker?: StartWorker;
}

interface Entry extends Result {
  /** The parameters above the task's own, as they were when it was read. */
  inherited: string;
}

/** Fewer are read before a thread has started. */
const JOBS_WORTH_A_THREAD = 2000;
const DEFINITION_FILE = /\.(sql|hql|ddl|q)$/i;
const DEFINES = /\b(view|location|partitioned|(unique|primary)\s+key)\b/i;
const DORIS_DDL = /\bdistributed\s+by\b/i;

function lineageOf(linker: Linker, analysis: Analysis): Lineage {
  // A job that never ends has no runs to put in order.
  const lineage = linker.link(
    analysis.streaming ? { ...analysis, reads: [], writes: [] } : analysis,
  );
  // Tables found by scanning may not be all of them, which makes it a blind spot.
  if (lineage.approximate && lineage.unread.length === 0)
    lineage.unread = [{ reason: 'unparsed', detail: 'SQL' }];
  return lineage;
}

/** Every enabled task's lineage, worked out in slices so that pages keep answering. */
export class LineageIndex {
  /** Counts the tasks that have scripts. */
  progress = { done: 0, total: 0 };
  private catalog: Catalog | null = null;
  private entries = new Map<Task, Entry>();
  private lineages = new Map<Task, Lineage>();
  /** For snapshots from before an edit. */
  private readonly retired = new WeakMap<Task, Lineage>();
  private folder = ScriptsFolder.none;
  private folderDefinitions: Definitions[] = [];
  private listedAt = -Infinity;
  private readonly inTurn = pLimit(1);

  constructor(private readonly options: LineageIndexOptions) {}

  /** Null for a task that is disabled, has no script, or has not been read yet. */
  of(task: Task): Lineage | null {
    return this.lineages.get(task) ?? this.retired.get(task) ?? null;
  }

  /** Whether anything changed. Calls take turns. */
  update(catalog: Catalog): Promise<boolean> {
    return this.inTurn(() => this.readAll(catalog));
  }

  private async readAll(catalog: Catalog): Promise<boolean> {
    const folderChanged = await this.refreshFolder();
    if (catalog === this.catalog && !folderChanged) return false;
    const parametersOf = workflowParameters(catalog);
    const entries = new Map<Task, Entry>();
    const jobs: Job[] = [];
    const owners: { task: Task; inherited: string }[] = [];
    const sort = (workflow: Workflow): void => {
      const shared = parametersOf(workflow);
      const inherited = JSON.stringify(shared);
      for (const task of workflow.tasks) {
        if (!task.enabled || task.scripts.length === 0) continue;
        const known = this.entries.get(task);
        if (known?.inherited === inherited && (!folderChanged || isCurrent(known, this.folder))) {
          entries.set(task, known);
          continue;
        }
        owners.push({ task, inherited });
        jobs.push({ scripts: task.scripts, parameters: extended(shared, task.parameters) });
      }
    };
    await inSlices(mapped(catalog.workflows.values(), sort));
    this.progress = { done: entries.size, total: entries.size + jobs.length };
    const changed = jobs.length > 0 || folderChanged || entries.size !== this.entries.size;
    if (changed) {
      const results = await this.work(jobs, (count) => (this.progress.done += count));
      owners.forEach(({ task, inherited }, index) => {
        const { analysis, files } = results[index]!;
        entries.set(task, { analysis, files, inherited });
      });
      const lineages = await inSlices(this.linked(entries));
      for (const [task, lineage] of this.lineages)
        if (!lineages.has(task)) this.retired.set(task, lineage);
      this.lineages = lineages;
      this.entries = entries;
    }
    this.catalog = catalog;
    return changed;
  }

  private *linked(entries: Map<Task, Entry>): Work<Map<Task, Lineage>> {
    const linker = new Linker();
    for (const definitions of this.folderDefinitions) linker.define(definitions);
    for (const { analysis } of entries.values()) {
      if (!analysis.streaming) linker.add(analysis);
      yield;
    }
    const lineages = new Map<Task, Lineage>();
    const byAnalysis = new Map<Analysis, Lineage>();
    for (const [task, { analysis }] of entries) {
      lineages.set(
        task,
        entryOf(byAnalysis, analysis, () => lineageOf(linker, analysis)),
      );
      yield;
    }
    return lineages;
  }

  /** Lists the folder at most once a minute. While it cannot be read, the last listing stands. */
  private async refreshFolder(): Promise<boolean> {
    const { scriptsFolder } = this.options;
    if (!scriptsFolder || performance.now() - this.listedAt < MINUTE) return false;
    this.listedAt = performance.now();
    const folder = await ScriptsFolder.list(scriptsFolder).catch((error: unknown) => {
      log.error({ err: error, scriptsFolder }, 'Cannot read the scripts folder');
      return this.folder;
    });
    if (folder.sameAs(this.folder)) return false;
    this.folder = folder;
    const jobs: Job[] = [];
    const files = [...folder.stamps.keys()].filter((each) => DEFINITION_FILE.test(each)).sort();
    const list = (file: string): void => {
      const text = folder.read(file) ?? '';
      const engine = DORIS_DDL.test(text) || /doris|starrocks/i.test(file) ? 'doris' : 'hive';
      const dataSource = engine === 'doris' ? { name: engine, engine } : undefined;
      if (DEFINES.test(text))
        jobs.push({ scripts: [{ taskType: 'SQL', text, dataSource }], parameters: {} });
    };
    await inSlices(mapped(files, list));
    const results = await this.work(jobs);
    this.folderDefinitions = results.flatMap(({ analysis }) => analysis.definitions ?? []);
    return true;
  }

  /** One result for each job. Equal jobs share theirs. */
  private async work(jobs: Job[], onProgress?: (jobs: number) => void): Promise<Result[]> {
    const { catalogAliases: aliases, startWorker } = this.options;
    const { folder } = this;
    const alike = new Map<string, Job[]>();
    const keys = await inSlices(
      mapped(jobs, (job) => {
        const key = keyOf(job, aliases);
        entryOf(alike, key, () => []).push(job);
        return key;
      }),
    );
    const thread =
      startWorker && alike.size > JOBS_WORTH_A_THREAD
        ? new LineageThread(startWorker, { root: folder.root, stamps: folder.stamps, aliases })
        : null;
    const read = async (keys: string[]): Promise<string[]> => {
      const unread = keys.map((key) => alike.get(key)![0]!);
      if (thread) return thread.read(unread);
      await loadSqlParser();
      return inSlices(mapped(unread, (job) => readJob(job, folder, aliases)));
    };
    const results = new Map<string, Result>();
    const finish = async (batch: string[]): Promise<void> => {
      await this.fill(results, batch, read);
      for (const key of batch) onProgress?.(alike.get(key)!.length);
    };
    // The thread reads one batch while this one stores the last.
    const fewAtOnce = pLimit(thread ? 2 : 1);
    try {
      await Promise.all(batches([...alike.keys()]).map((batch) => fewAtOnce(finish, batch)));
    } finally {
      fewAtOnce.clearQueue();
      await thread?.stop();
    }
    return keys.map((key) => results.get(key)!);
  }

  /** Finds the keys' results in the cache, or else has them read and caches them. */
  private async fill(
    results: Map<string, Result>,
    keys: string[],
    read: (keys: string[]) => Promise<string[]>,
  ): Promise<void> {
    const { cache } = this.options;
    // The cache only saves time, so lineage goes on without it.
    const withoutCache = (error: unknown): undefined =>
      void log.warn({ err: error }, 'The lineage cache failed');
    for (const [key, json] of (await cache.read(keys).catch(withoutCache)) ?? []) {
      const result = parseResult(json);
      if (isCurrent(result, this.folder)) results.set(key, result);
    }
    // SQLite answers at once, so nothing else would get a turn.
    await nextTurn();
    const missing = keys.filter((key) => !results.has(key));
    if (missing.length === 0) return;
    const fresh = new Map((await read(missing)).map((json, index) => [missing[index]!, json]));
    for (const [key, json] of fresh) results.set(key, parseResult(json));
    await cache.write(fresh).catch(withoutCache);
  }
}
