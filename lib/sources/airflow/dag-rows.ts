import type { Trigger } from '../../model/activity';
import type { Instant } from '../../model/time';
import { runUpTo, type AirflowSchedule } from '../../schedule/airflow-timetable';
import type { Row } from '../database';
import { asText, text } from '../sql';
import { instantOf, isKey, keyLiteral, times, type Connection } from './schema';
import type { Connections } from './task-scripts';

export interface DagRow {
  dagId: string;
  description: string;
  owner: string;
  paused: boolean;
  importError: boolean;
  maxActiveRuns: number;
  /** The logical date of the run that Airflow will create next. */
  nextLogicalDate: Instant | null;
  /** When that run is due; null while `max_active_runs` holds it back. */
  nextDue: Instant | null;
}

/** The newest serialized form of a DAG. */
export interface Stamp {
  key: string;
  hash: string;
  writtenAt: Instant;
}

/** What the web pages, the command line and the API log when a DAG is paused or unpaused. */
const PAUSE_EVENTS = "'paused', 'cli_dag_unpause', 'api.patch_dag', 'patch_dag'";

const isTrue = (value: unknown): boolean => Number(value) === 1;

/** A DAG whose file no longer imports is marked as deleted, so the import errors tell the two apart. */
export async function readDags({ db, is3 }: Connection, only?: string): Promise<DagRow[]> {
  const broken = `d.has_import_errors AND EXISTS (SELECT 1 FROM import_error e WHERE ${
    is3
      ? 'e.filename IN (d.relative_fileloc, d.fileloc) AND e.bundle_name = d.bundle_name'
      : 'e.filename = d.fileloc'
  })`;
  const rows = await db.query(`SELECT d.dag_id, d.description, d.owners, d.max_active_runs,
      CASE WHEN d.is_paused THEN 1 ELSE 0 END AS paused,
      CASE WHEN ${broken} THEN 1 ELSE 0 END AS broken,
      ${times(db, { next_logical: 'd.next_dagrun', next_due: 'd.next_dagrun_create_after' })}
    FROM dag d WHERE (${is3 ? 'NOT d.is_stale' : 'd.is_active'} OR ${broken})
      ${is3 ? '' : 'AND NOT d.is_subdag'} ${only ? `AND d.dag_id = ${keyLiteral(only)}` : ''}`);
  return rows
    .filter((row) => isKey(text(row.dag_id)))
    .map((row) => ({
      dagId: text(row.dag_id),
      description: text(row.description),
      owner: text(row.owners),
      paused: isTrue(row.paused),
      importError: isTrue(row.broken),
      maxActiveRuns: Number(row.max_active_runs),
      nextLogicalDate: instantOf(row.next_logical),
      nextDue: instantOf(row.next_due),
    }));
}

/** Undefined when Airflow will create no run for it. */
export function triggerOf(
  dag: DagRow,
  schedule: AirflowSchedule,
  catchesUp: boolean,
): Trigger | undefined {
  if (dag.paused || dag.importError || dag.nextLogicalDate === null) return undefined;
  const due = dag.nextDue ?? runUpTo(schedule, dag.nextLogicalDate).due;
  const { every } = schedule.timetable;
  // When a delta shifts, the next run stands in for the slot just before it.
  const owedFrom = typeof every === 'number' ? due - every + 1 : due;
  return { armedAt: 0, lastFire: null, nextFire: dag.nextDue, catchesUp, owedFrom };
}

/** By DAG id. Airflow 3 keeps a row for each version. */
export async function readStamps({ db, is3 }: Connection): Promise<Map<string, Stamp>> {
  const newest = `JOIN (SELECT dag_id, MAX(created_at) AS created FROM serialized_dag GROUP BY dag_id) n
    ON n.dag_id = s.dag_id AND n.created = s.created_at`;
  const rows =
    await db.query(`SELECT s.dag_id, s.dag_hash, ${times(db, { written: 's.last_updated' })},
    ${is3 ? asText(db, 's.id') : 's.dag_id'} AS row_key FROM serialized_dag s ${is3 ? newest : ''}`);
  return new Map(
    rows.map((row) => [
      text(row.dag_id),
      { key: text(row.row_key), hash: text(row.dag_hash), writtenAt: instantOf(row.written) ?? 0 },
    ]),
  );
}

/** Each with `first_run`, the logical date of the DAG's oldest run. */
export function readSerialized({ db, is3, logical }: Connection, stamps: Stamp[]): Promise<Row[]> {
  const firstRun = `(SELECT MIN(r.${logical}) FROM dag_run r WHERE r.dag_id = s.dag_id)`;
  return db.query(`SELECT s.dag_id, ${asText(db, 's.data')} AS json, s.data_compressed,
      ${times(db, { first_run: firstRun })}
    FROM serialized_dag s WHERE s.${is3 ? 'id' : 'dag_id'} IN (${stamps.map(({ key }) => keyLiteral(key))})`);
}

/** By DAG id. Only the log tells, and the account need not be allowed to read it. */
export async function readLastPauses({ db, has }: Connection): Promise<Map<string, Instant>> {
  if (!has('log', 'dttm')) return new Map();
  const rows = await db.query(`SELECT dag_id, ${times(db, { changed: 'MAX(dttm)' })} FROM log
    WHERE event IN (${PAUSE_EVENTS}) GROUP BY dag_id`);
  return new Map(rows.map((row) => [text(row.dag_id), instantOf(row.changed) ?? 0]));
}

/** Three columns of a table that also holds credentials; none if the account may not read them. */
export async function readConnections({ db, has }: Connection): Promise<Connections> {
  if (!has('connection', 'conn_type')) return new Map();
  const rows = await db.query(
    'SELECT c.conn_id, c.conn_type, c.schema AS default_schema FROM connection c ORDER BY c.conn_id',
  );
  return new Map(
    rows.map((row) => [
      text(row.conn_id),
      { type: text(row.conn_type), schema: text(row.default_schema) },
    ]),
  );
}
