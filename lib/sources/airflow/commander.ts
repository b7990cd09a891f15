import { isoInstant, SECOND, type Instant } from '../../model/time';
import { logicalDateAt, willCreate } from '../../schedule/airflow-timetable';
import type { Commander, Inspection, Order, Reply, Trace } from '../commander';
import { text } from '../sql';
import type { AirflowApi } from './api';
import type { CatalogReader } from './catalog';
import { readDags, triggerOf } from './dag-rows';
import { OWN_RUN, readRuns, type RunRow } from './run-rows';
import { instantOf, keyLiteral, seconds, times, type Connection } from './schema';

type Call = { path: string; body: object };

/** Tasks skipped this close to the end of a failed run were cut short, not left out by a branch. */
const CUT_SHORT = 2 * SECOND;

export class AirflowCommander implements Commander {
  constructor(
    private readonly api: AirflowApi,
    private readonly connection: Connection,
    private readonly catalog: CatalogReader,
  ) {}

  async inspect(order: Order): Promise<Inspection> {
    const dagId = this.dagIdOf(order);
    // Before the run, so that one which Airflow creates meanwhile is seen in one place or the other.
    const [dag] = dagId ? await readDags(this.connection, dagId) : [];
    if (!dag) return { obstacle: 'gone' };
    const run = await this.runOf(order);
    if (run && run.endedAt === null) return { obstacle: 'under-way' };
    // A paused DAG would accept the order, and leave its run queued.
    if (dag.paused || dag.importError) return { obstacle: 'offline' };
    if (order.action === 'backfill') {
      if (run || order.slot === null) return { obstacle: 'changed' };
      const { schedule, definition } = this.catalog.dags.get(dag.dagId) ?? {};
      const trigger = schedule ? triggerOf(dag, schedule, definition?.catchUp ?? false) : undefined;
      const owed = schedule && willCreate(schedule, trigger, order.slot, Date.now());
      return owed ? { obstacle: 'under-way' } : { baseline: '-1' };
    }
    if (!run) return { obstacle: 'gone' };
    const movedOn = order.lastEndedAt !== undefined && run.endedAt! > (order.lastEndedAt ?? 0);
    if (movedOn || (order.action !== 'rerun' && run.state !== 'failed'))
      return { obstacle: 'changed' };
    return { baseline: String(run.clears) };
  }

  async send(order: Order, inTime?: () => boolean): Promise<Reply> {
    let call: Call | null;
    try {
      call = order.action === 'backfill' ? this.creation(order) : await this.clearing(order);
    } catch (error) {
      return { kind: 'unreachable', message: (error as Error).message };
    }
    const dagId = this.dagIdOf(order);
    if (!call || !dagId)
      return { kind: 'refused', message: 'The run no longer exists, or has no task to clear.' };
    return this.api.call(`/dags/${encodeURIComponent(dagId)}${call.path}`, call.body, inTime);
  }

  /** The baseline is how often the run had been cleared, or -1 where there was none. */
  async trace(order: Order, baseline: string): Promise<Trace> {
    const run = await this.runOf(order);
    if (!run || (run.clears <= Number(baseline) && run.endedAt !== null)) return 'absent';
    return run.state === 'queued' ? 'queued' : 'started';
  }

  private dagIdOf({ workflowCode }: Order): string | undefined {
    return this.catalog.latest.workflows.get(workflowCode)?.name;
  }

  private logicalDateOf(dagId: string, slot: Instant): Instant {
    return logicalDateAt(this.catalog.dags.get(dagId)?.schedule ?? null, slot);
  }

  private async runOf(order: Order): Promise<RunRow | undefined> {
    const { db, logical } = this.connection;
    const { action, slot, instanceId } = order;
    const dagId = this.dagIdOf(order);
    if (!dagId) return undefined;
    const which =
      action === 'backfill' && slot !== null
        ? `${seconds(db, logical)} = ${Math.floor(this.logicalDateOf(dagId, slot) / SECOND)}`
        : `id = ${instanceId ?? 0}`;
    return (await readRuns(this.connection, `dag_id = ${keyLiteral(dagId)} AND ${which}`))[0];
  }

  /** Given only a logical date, Airflow would take the interval that ends there. */
  private creation(order: Order): Call | null {
    const dagId = this.dagIdOf(order);
    if (!dagId || order.slot === null) return null;
    const [from, to] = [this.logicalDateOf(dagId, order.slot), order.slot].map(isoInstant);
    const body = {
      dag_run_id: OWN_RUN + order.id,
      ...{ logical_date: from, data_interval_start: from, data_interval_end: to },
      ...(this.connection.is3 && { run_after: to }),
    };
    return { path: '/dagRuns', body };
  }

  /** Not the call that clears a run, which in Airflow 2 follows markers into other DAGs. */
  private async clearing(order: Order): Promise<Call | null> {
    const run = await this.runOf(order);
    if (!run) return null;
    const tasks = order.action === 'rerun' ? { only_failed: false } : await this.undoneTasks(run);
    if (!tasks) return null;
    const body = {
      ...{ dag_run_id: run.runId, dry_run: false, reset_dag_runs: true },
      ...tasks,
      ...(this.connection.version === '3.1' && { run_on_latest_version: true }),
    };
    return { path: '/clearTaskInstances', body };
  }

  /** A time-out, or marking a run failed, skips its open tasks. Left so, it would "succeed" without them. */
  private async undoneTasks({ id, endedAt }: RunRow): Promise<object | null> {
    const { db } = this.connection;
    const rows = await db.query(`SELECT t.task_id, t.state, ${times(db, { ended: 't.end_date' })}
      FROM dag_run r JOIN task_instance t ON t.dag_id = r.dag_id AND t.run_id = r.run_id
      WHERE r.id = ${id} AND (t.state IS NULL OR t.state NOT IN ('success', 'removed'))`);
    const undone = rows.filter(
      (row) =>
        row.state !== 'skipped' || (instantOf(row.ended) ?? Infinity) >= (endedAt ?? 0) - CUT_SHORT,
    );
    if (undone.length === 0) return null;
    if (undone.every(({ state }) => text(state).endsWith('failed'))) return { only_failed: true };
    return { only_failed: false, task_ids: [...new Set(undone.map((row) => text(row.task_id)))] };
  }
}
