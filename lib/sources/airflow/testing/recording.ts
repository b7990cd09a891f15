import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Instant } from '../../../model/time';
import type { Connection } from '../../dolphinscheduler/demo/connection';

export type Phase = 'down' | 'outage' | 'repaired' | 'broken';

/** Rows of a real Airflow on PostgreSQL, written by the live test. */
export interface Recording {
  zone: string;
  /** The first of two slots that passed while its scheduler was down. */
  gap: Instant;
  /** PostgreSQL's types, by table and column. */
  types: Record<string, Record<string, string>>;
  /** In order. Each holds the tables that have changed since the one before. */
  phases: { name: Phase; now: Instant; tables: Record<string, unknown[][]> }[];
}

export const RECORDINGS = path.join(import.meta.dirname, 'recordings');

export function readRecording(version: string): Recording {
  return JSON.parse(readFileSync(path.join(RECORDINGS, `${version}.json`), 'utf8')) as Recording;
}

/** The very statements that the manual gives. */
export function documentedGrants(version: string, user: string): string[] {
  const manual = readFileSync(
    path.join(import.meta.dirname, '../../../../docs/airflow.md'),
    'utf8',
  );
  return [...manual.matchAll(/^(GRANT .* TO )rerunway;(?: -- Airflow (\d))?/gm)]
    .filter(([, , major = '']) => version.startsWith(major))
    .map(([, grant]) => grant + user);
}

/** The types that Airflow uses on the other two engines, by PostgreSQL's. */
const TYPES: Record<string, { mysql: string; sqlite: string }> = {
  timestamptz: { mysql: 'TIMESTAMP(6) NULL', sqlite: 'TIMESTAMP' },
  varchar: { mysql: 'VARCHAR(250)', sqlite: 'VARCHAR(250)' },
  uuid: { mysql: 'CHAR(36)', sqlite: 'CHAR(36)' },
  jsonb: { mysql: 'JSON', sqlite: 'JSON' },
  bytea: { mysql: 'BLOB', sqlite: 'BLOB' },
  int4: { mysql: 'INTEGER', sqlite: 'INTEGER' },
};

export function literal(db: Connection, type: string, value: unknown): string {
  if (value === null || typeof value === 'number' || typeof value === 'boolean')
    return String(value);
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  if (db.engine === 'postgresql') return db.quote(text);
  if (type === 'bytea') return `X'${text.slice(2)}'`;
  return db.quote(type === 'timestamptz' ? text.replace('T', ' ').replace('+00:00', '') : text);
}

/** Brings a database, empty or at another phase, to the rows of this one. Gives the time of it. */
export async function replay(db: Connection, recording: Recording, name: Phase): Promise<Instant> {
  const { engine } = db;
  const phases = recording.phases.slice(
    0,
    recording.phases.findIndex((it) => it.name === name) + 1,
  );
  const statements =
    engine === 'mysql' ? ["SET time_zone = '+00:00'", 'ALTER DATABASE CHARACTER SET utf8mb4'] : [];
  for (const [table, columns] of Object.entries(recording.types)) {
    const declared = Object.entries(columns).map(([column, type]) =>
      engine === 'postgresql'
        ? `"${column}" ${type}`
        : `\`${column}\` ${TYPES[type]?.[engine] ?? type}`,
    );
    const types = Object.values(columns);
    const rows = phases.findLast(({ tables }) => tables[table])?.tables[table] ?? [];
    const values = rows.map((row) => `(${row.map((it, at) => literal(db, types[at]!, it))})`);
    statements.push(`CREATE TABLE IF NOT EXISTS ${table} (${declared})`, `DELETE FROM ${table}`);
    if (values.length > 0) statements.push(`INSERT INTO ${table} VALUES ${values}`);
  }
  await db.run(statements.join(';\n'));
  return phases.at(-1)!.now;
}
