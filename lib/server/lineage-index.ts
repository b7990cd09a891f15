import { createHash } from 'node:crypto';
import { ANALYSER_VERSION, analyseTask, loadSqlParser } from '../lineage/analyse';
import { Linker } from '../lineage/link';
import { parametersUsed } from '../lineage/scheduler-parameters';
import { workflowParameters } from '../lineage/task-parameters';
import type { Analysis, Definitions, Lineage, Script } from '../lineage/types';
import type { Catalog, Parameters, Task, Workflow } from '../model/catalog';
import { entryOf } from '../model/collections';
import { MINUTE } from '../model/time';
import { mapped, type Work } from '../model/work';
import type { LineageCache } from '../store/lineage-cache';
import { ScriptsFolder } from './lineage-folder';
import { log } from './log';
import { inSlices } from './slices';

interface LineageIndexOptions {
  scriptsFolder: string | null;
  catalogAliases: Record<string, string>;
  cache: LineageCache;
}

interface Result {
  analysis: Analysis;
  /** Each file that was asked for, with the hash of its text; null if it was not found. */
  files: [string, string | null][];
}

interface Job {
  scripts: Script[];
  parameters: Parameters;
  accept: (result: Result) => void;
}

interface Entry extends Result {
  /** The parameters above the task's own, as they were when it was read. */
  inherited: string;
}

const BATCH = 500;
const DEFINITION_FILE = /\.(sql|hql|ddl|q)$/i;
const DEFINES = /\b(view|location|partitioned|(unique|primary)\s+key)\b/i;
const DORIS_DDL = /\bdistributed\s+by\b/i;

function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url');
}

const NONE: never[] = [];

/** Most of its lists are empty, and there is one for each of a hundred thousand tasks. */
function parseResult(text: string): Result {
  const { analysis, files } = JSON.parse(text) as Result;
  for (const list of ['reads', 'writes', 'unread'] as const)
    if (analysis[list].length === 0) analysis[list] = NONE;
  return { analysis, files: files.length > 0 ? files : NONE };
}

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
  private updating: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: LineageIndexOptions) {}

  /** Null for a task that is disabled, has no script, or has not been read yet. */
  of(task: Task): Lineage | null {
    return this.lineages.get(task) ?? this.retired.get(task) ?? null;
  }

  /** Whether anything changed. Calls take turns. */
  update(catalog: Catalog): Promise<boolean> {
    const run = this.updating.then(() => this.readAll(catalog));
    this.updating = run.catch(() => undefined);
    return run;
  }

  private async readAll(catalog: Catalog): Promise<boolean> {
    await loadSqlParser();
    const folderChanged = await this.refreshFolder();
    if (catalog === this.catalog && !folderChanged) return false;
    const parametersOf = workflowParameters(catalog);
    const entries = new Map<Task, Entry>();
    const jobs: Job[] = [];
    const sort = (workflow: Workflow): void => {
      const shared = parametersOf(workflow);
      const inherited = JSON.stringify(shared);
      for (const task of workflow.tasks) {
        if (!task.enabled || task.scripts.length === 0) continue;
        const known = this.entries.get(task);
        if (known?.inherited === inherited && (!folderChanged || this.isCurrent(known))) {
          entries.set(task, known);
          continue;
        }
        const accept = ({ analysis, files }: Result): void =>
          void entries.set(task, { analysis, files, inherited });
        jobs.push({ scripts: task.scripts, parameters: { ...shared, ...task.parameters }, accept });
      }
    };
    await inSlices(mapped(catalog.workflows.values(), sort));
    this.progress = { done: entries.size, total: entries.size + jobs.length };
    const changed = jobs.length > 0 || folderChanged || entries.size !== this.entries.size;
    if (changed) {
      await this.work(jobs, () => this.progress.done++);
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
    const found: Definitions[] = [];
    const accept = ({ analysis }: Result): void =>
      void (analysis.definitions && found.push(analysis.definitions));
    const jobs: Job[] = [];
    const files = [...folder.stamps.keys()].filter((each) => DEFINITION_FILE.test(each)).sort();
    const list = (file: string): void => {
      const text = folder.read(file) ?? '';
      const engine = DORIS_DDL.test(text) || /doris|starrocks/i.test(file) ? 'doris' : 'hive';
      const dataSource = engine === 'doris' ? { name: engine, engine } : undefined;
      if (DEFINES.test(text))
        jobs.push({ scripts: [{ taskType: 'SQL', text, dataSource }], parameters: {}, accept });
    };
    await inSlices(mapped(files, list));
    await this.work(jobs);
    this.folderDefinitions = found;
    return true;
  }

  private async work(jobs: Job[], afterEach?: () => void): Promise<void> {
    const { cache } = this.options;
    // The cache only saves time, so lineage goes on without it.
    const withoutCache = (error: unknown): undefined =>
      void log.warn({ err: error }, 'The lineage cache failed');
    // Tasks with the same script share one result.
    const results = new Map<string, Result>();
    for (let start = 0; start < jobs.length; start += BATCH) {
      const batch = jobs.slice(start, start + BATCH).map((job) => ({ job, key: this.keyOf(job) }));
      const unknown = new Set(batch.map(({ key }) => key).filter((key) => !results.has(key)));
      const cached = await cache.read([...unknown]).catch(withoutCache);
      const fresh = new Map<string, string>();
      const resultOf = (job: Job, key: string): Result => {
        const stored = cached?.get(key);
        const known = stored ? parseResult(stored) : null;
        if (known && this.isCurrent(known)) return known;
        // Through JSON, so that short names do not keep whole scripts in memory.
        const text = JSON.stringify(this.analyse(job));
        fresh.set(key, text);
        return parseResult(text);
      };
      await inSlices(
        mapped(batch, ({ job, key }) => {
          job.accept(entryOf(results, key, () => resultOf(job, key)));
          afterEach?.();
        }),
      );
      if (fresh.size > 0) await cache.write(fresh).catch(withoutCache);
    }
  }

  private keyOf({ scripts, parameters }: Job): string {
    const text = JSON.stringify(scripts);
    const used = scripts.some((script) => script.file)
      ? parameters
      : parametersUsed([text], parameters);
    return hashOf(JSON.stringify([ANALYSER_VERSION, this.options.catalogAliases, used]) + text);
  }

  private analyse({ scripts, parameters }: Job): Result {
    const texts = new Map<string, string | null>();
    const readFile = (path: string): string | null => {
      if (!texts.has(path)) texts.set(path, this.folder.read(path));
      return texts.get(path) ?? null;
    };
    const context = { parameters, aliases: this.options.catalogAliases, readFile };
    let analysis: Analysis;
    try {
      analysis = analyseTask(scripts, context);
    } catch (error) {
      // One script must not cost the lineage of all the others.
      log.error({ err: error }, 'Reading a script failed');
      analysis = {
        ...analyseTask([], context),
        unread: [{ reason: 'unparsed', detail: scripts[0]?.taskType ?? '' }],
      };
    }
    return { analysis, files: [...texts].map(([path, text]) => [path, text && hashOf(text)]) };
  }

  private isCurrent({ files }: Result): boolean {
    return files.every(([path, hash]) => {
      const text = this.folder.read(path);
      return (text && hashOf(text)) === hash;
    });
  }
}
