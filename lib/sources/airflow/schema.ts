import { SECOND, type Instant } from '../../model/time';
import { readColumns, refuseIfForbidden, type Columns } from '../columns';
import type { Database } from '../database';
import { SourceError } from '../source-error';
import { asText } from '../sql';

/** An open database of Airflow's whose layout is known. */
export interface Connection extends Pick<Columns, 'has'> {
  db: Database;
  /** The oldest release that has these columns. */
  version: '2.8' | '2.10' | '3.0' | '3.1';
  is3: boolean;
  /** The name of `dag_run`'s logical date. */
  logical: string;
}

const REQUIRED = ['dag', 'dag_run', 'serialized_dag', 'task_instance', 'import_error'];
/** What Airflow allows in the id of a DAG. */
const KEY = /^[\p{L}\p{N}_.-]+$/u;

export async function identify(db: Database): Promise<Connection> {
  const { has } = await readColumns(db);
  for (const table of [...REQUIRED, 'task_instance_history']) {
    if (!has(table)) await refuseIfForbidden(db, table);
  }
  const missing = REQUIRED.filter((table) => !has(table));
  if (missing.length > 0) throw new SourceError('no-tables', missing.join(', '));
  if (!has('dag_run', 'clear_number')) throw new SourceError('unsupported-version', '≤ 2.7');
  if (has('dag_run', 'run_after')) {
    const version = has('dag', 'last_parse_duration') ? '3.1' : '3.0';
    return { db, has, version, is3: true, logical: 'logical_date' };
  }
  const version = has('task_instance_history') ? '2.10' : '2.8';
  return { db, has, version, is3: false, logical: 'execution_date' };
}

/** A time in whole seconds since the epoch, which no session's zone affects. */
export function seconds({ engine }: Database, time: string): string {
  if (engine === 'sqlite') return `CAST(strftime('%s', substr(${time}, 1, 19)) AS INTEGER)`;
  if (engine === 'mysql') return `FLOOR(UNIX_TIMESTAMP(${time}))`;
  return `CAST(FLOOR(EXTRACT(EPOCH FROM ${time})) AS BIGINT)`;
}

/** A select list that gives each time under its name, for `instantOf`. */
export function times(db: Database, columns: Record<string, string>): string {
  return Object.entries(columns)
    .map(([name, time]) => `${asText(db, seconds(db, time))} AS ${name}`)
    .join(', ');
}

export function instantOf(value: unknown): Instant | null {
  return value === null || value === undefined ? null : Number(value) * SECOND;
}

export function isKey(key: string): boolean {
  return KEY.test(key);
}

/** The only text that enters a statement: an id read from this database, with nothing to escape. */
export function keyLiteral(key: string): string {
  if (!isKey(key)) throw new SourceError('failed', 'an id holds characters that Airflow forbids');
  return `'${key}'`;
}

/** A DAG's id may hold any letter; a workflow's code is safe in a URL. */
export function codeOf(dagId: string): string {
  return dagId.replace(/[^\w.-]/gu, (letter) => `_${letter.codePointAt(0)?.toString(16)}_`);
}
