import { createClient } from '@libsql/client';
import pg from 'pg';
import { MIGRATIONS } from '../generated/migrations';

/** How long to wait for another process that holds the SQLite file, or for PostgreSQL to answer. */
export const PATIENCE_MS = 10_000;

const CREATE_LEDGER = 'CREATE TABLE IF NOT EXISTS "Migration" ("name" TEXT PRIMARY KEY);';
export const READ_LEDGER = 'SELECT "name" FROM "Migration"';

interface Connection {
  /** Runs the script whole or not at all, while no other process runs one. */
  runAlone(script: string): Promise<void>;
  appliedNames(): Promise<string[]>;
}

interface Migration {
  name: string;
  sql: string;
}

export function pendingMigrations(applied: string[], migrations: Migration[]): Migration[] {
  const unknown = applied.find((name) => !migrations.some((known) => known.name === name));
  if (unknown) {
    throw new Error(
      `it was last used by a newer release (migration ${unknown}); upgrade Rerunway or restore a backup`,
    );
  }
  return migrations.filter(({ name }) => !applied.includes(name));
}

async function migrate(connection: Connection, migrations: Migration[]): Promise<void> {
  await connection.runAlone(CREATE_LEDGER);
  for (const { name, sql } of pendingMigrations(await connection.appliedNames(), migrations)) {
    try {
      await connection.runAlone(`INSERT INTO "Migration" VALUES ('${name}');\n${sql}`);
    } catch (error) {
      // Another process that started at the same moment may have got there first.
      if (!(await connection.appliedNames()).includes(name)) throw error;
    }
  }
}

export async function migrateSqlite(url: string): Promise<void> {
  const client = createClient({ url, timeout: PATIENCE_MS });
  try {
    await migrate(
      {
        // With foreign keys on, rebuilding a table would delete the rows that refer to it.
        runAlone: (script) =>
          client.executeMultiple(`PRAGMA foreign_keys=OFF; BEGIN IMMEDIATE; ${script}\nCOMMIT;`),
        appliedNames: async () =>
          (await client.execute(READ_LEDGER)).rows.map((row) => String(row.name)),
      },
      MIGRATIONS.sqlite,
    );
    // The file keeps this mode. SQLite does not wait for the lock that it needs, and whichever
    // process holds that lock sets the mode itself.
    await client.execute('PRAGMA journal_mode=WAL').catch((error: { code?: string }) => {
      if (error.code !== 'SQLITE_BUSY') throw error;
    });
  } finally {
    client.close();
  }
}

export async function migratePostgresql(url: string, schema: string): Promise<void> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: PATIENCE_MS });
  await client.connect();
  try {
    await client.query(`SET search_path TO ${client.escapeIdentifier(schema)}`);
    await migrate(
      {
        // Statements sent together run as one transaction.
        runAlone: async (script) => {
          await client.query(`SELECT pg_advisory_xact_lock(hashtext('rerunway')); ${script}`);
        },
        appliedNames: async () =>
          (await client.query<{ name: string }>(READ_LEDGER)).rows.map((row) => row.name),
      },
      MIGRATIONS.postgresql,
    );
  } finally {
    await client.end();
  }
}
