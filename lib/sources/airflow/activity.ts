import { LRUCache } from 'lru-cache';
import type { Activity, Watch } from '../../model/activity';
import { HOUR, MINUTE, SECOND, type Instant, type Span } from '../../model/time';
import { readAttempts } from './attempts';
import type { CatalogReader } from './catalog';
import { instanceOf, readRuns, type RunRow } from './run-rows';
import { instantOf, seconds, times, type Connection } from './schema';

const PAGE_ROWS = 2000;
/** No index tells of a clear, so the update times of at most this many of the newest runs are compared. */
const COMPARED_RUNS = 200_000;
/** Rows commit out of order, and Airflow's machines disagree about the time. */
const OVERLAP = MINUTE;

/** Follows `dag_run` by its primary key and by the indexes of its two unfinished states. */
export class ActivityReader {
  /** Airflow's own ids of the runs read last, for links. */
  readonly runIds = new LRUCache<number, string>({ max: COMPARED_RUNS });
  private lowestRead: number;

  private constructor(
    private readonly connection: Connection,
    private readonly catalog: CatalogReader,
    private newestId: number,
    private updatedAt: Instant,
  ) {
    this.lowestRead = newestId - PAGE_ROWS;
  }

  static async start(connection: Connection, catalog: CatalogReader): Promise<ActivityReader> {
    const { db } = connection;
    const [row] = await db.query(`SELECT MAX(id) AS id, ${times(db, { updated: 'MAX(updated_at)' })}
      FROM (SELECT id, updated_at FROM dag_run ORDER BY id DESC LIMIT ${PAGE_ROWS}) newest`);
    return new ActivityReader(
      connection,
      catalog,
      Number(row?.id ?? 0),
      instantOf(row?.updated) ?? 0,
    );
  }

  /** When the oldest run was due; null when there is none. */
  async historyFrom(): Promise<Instant | null> {
    const { db } = this.connection;
    const [row] = await db.query(`SELECT ${times(db, { due: 'MIN(due)' })} FROM (SELECT
      COALESCE(data_interval_end, start_date) AS due FROM dag_run ORDER BY id LIMIT ${PAGE_ROWS}) oldest`);
    return instantOf(row?.due);
  }

  async *history(span: Span, options: { attempts: boolean }): AsyncIterable<Activity> {
    const { db, logical } = this.connection;
    const second = (instant: Instant): number => Math.floor(instant / SECOND);
    const started = seconds(db, 'COALESCE(start_date, queued_at, updated_at)');
    // Wide enough for whichever of its times a run is filed under; the caller drops the rest.
    const belongs = `(${started} >= ${second(span.from)} OR ${seconds(db, 'data_interval_end')} >= ${second(span.from)})
      AND (${started} <= ${second(span.to)} OR ${seconds(db, logical)} <= ${second(span.to)})`;
    let after = await this.lastIdBefore(span.from - HOUR);
    this.lowestRead = Math.min(this.lowestRead, after);
    for (;;) {
      const where = `id > ${after} AND ${belongs} ORDER BY id LIMIT ${PAGE_ROWS}`;
      const runs = await readRuns(this.connection, where);
      yield await this.activityOf(runs, options.attempts);
      if (runs.length < PAGE_ROWS) return;
      after = runs.at(-1)!.id;
    }
  }

  async changes(watch: Watch): Promise<Activity> {
    const { connection } = this;
    const floor = Math.max(this.lowestRead, this.newestId - COMPARED_RUNS);
    const since = (this.updatedAt - OVERLAP) / SECOND;
    const conditions = [
      "state = 'queued'",
      "state = 'running'",
      `id > ${floor} AND (id > ${this.newestId} OR ${seconds(connection.db, 'updated_at')} >= ${since})`,
    ];
    const runs = new Map<number, RunRow>();
    const read = async (where: string): Promise<void> => {
      for (const run of await readRuns(connection, where)) runs.set(run.id, run);
    };
    for (const condition of conditions) await read(condition);
    const rest = watch.instanceIds.filter((id) => !runs.has(id));
    for (let first = 0; first < rest.length; first += PAGE_ROWS)
      await read(`id IN (${rest.slice(first, first + PAGE_ROWS)})`);

    const activity = await this.activityOf([...runs.values()], true);
    for (const { id, updatedAt } of runs.values()) {
      this.newestId = Math.max(this.newestId, id);
      this.updatedAt = Math.max(this.updatedAt, updatedAt);
    }
    return { ...activity, deletedInstanceIds: rest.filter((id) => !runs.has(id)) };
  }

  /** Ids grow with the time at which runs were queued, but for those that were cleared since. */
  private async lastIdBefore(instant: Instant): Promise<number> {
    const { db } = this.connection;
    let [low, high] = [0, this.newestId];
    while (high - low > PAGE_ROWS) {
      const middle = Math.floor((low + high) / 2);
      const rows =
        await db.query(`SELECT ${times(db, { queued: 'COALESCE(queued_at, start_date)' })}
        FROM dag_run WHERE id >= ${middle} ORDER BY id LIMIT 50`);
      if (rows.every((row) => (instantOf(row.queued) ?? Infinity) < instant)) low = middle;
      else high = middle;
    }
    return low;
  }

  /** Tasks are read after their runs, so that a finished run never comes with unfinished tasks. */
  private async activityOf(runs: RunRow[], withAttempts: boolean): Promise<Activity> {
    const byRun = await readAttempts(this.connection, withAttempts ? runs.map(({ id }) => id) : []);
    const activity: Activity = { instances: [], attempts: [], deletedInstanceIds: [] };
    for (const run of runs) {
      this.runIds.set(run.id, run.runId);
      const attempts = byRun.get(run.id) ?? [];
      const first = attempts.find(({ current }) => current)?.startedAt ?? Infinity;
      activity.instances.push(instanceOf(run, this.catalog.dags.get(run.dagId), first));
      activity.attempts.push(...attempts);
    }
    return { ...activity, renumbered: withAttempts };
  }
}
