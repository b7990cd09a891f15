import { accessSync, constants, existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { createClient } from '@libsql/client';
import pg from 'pg';
import { MIGRATIONS } from '../../generated/migrations';
import { PATIENCE_MS, pendingMigrations, READ_LEDGER } from '../../store/migrate';
import { schemaOf, sqliteFileOf } from '../../store/store';
import { fail, ok, type Finding } from './finding';

/** Each of these gives the names of the migrations that have been applied, and changes nothing. */
async function inspectSqlite(url: string): Promise<string[]> {
  const file = path.resolve(sqliteFileOf(url));
  let folder = path.dirname(file);
  while (!existsSync(folder)) folder = path.dirname(folder);
  if (!statSync(folder).isDirectory()) throw new Error(`${folder} is not a folder`);
  accessSync(folder, constants.W_OK);
  if (!existsSync(file)) return [];
  accessSync(file, constants.W_OK);
  const client = createClient({ url, timeout: PATIENCE_MS });
  try {
    const ledger = await client.execute(`SELECT 1 FROM sqlite_master WHERE name = 'Migration'`);
    if (ledger.rows.length === 0) return [];
    return (await client.execute(READ_LEDGER)).rows.map((row) => String(row.name));
  } finally {
    client.close();
  }
}

async function inspectPostgresql(url: string): Promise<string[]> {
  const schema = schemaOf(url);
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: PATIENCE_MS });
  await client.connect();
  try {
    await client.query(`SET search_path TO ${client.escapeIdentifier(schema)}`);
    const { rows } = await client.query<{ allowed: boolean; ledger: string | null }>(
      `SELECT has_schema_privilege($1, 'CREATE') AS allowed, to_regclass('"Migration"') AS ledger`,
      [schema],
    );
    if (!rows[0]?.allowed) throw new Error(`this account may not create tables in ${schema}`);
    if (!rows[0].ledger) return [];
    return (await client.query<{ name: string }>(READ_LEDGER)).rows.map((row) => row.name);
  } finally {
    await client.end();
  }
}

export async function checkStore(url: string): Promise<Finding> {
  const engine = url.startsWith('file:') ? 'sqlite' : 'postgresql';
  try {
    const applied = await (engine === 'sqlite' ? inspectSqlite(url) : inspectPostgresql(url));
    const { host, pathname } = new URL(url);
    const place = engine === 'sqlite' ? sqliteFileOf(url) : `${pathname.slice(1)} at ${host}`;
    if (applied.length === 0) return ok('store', `${place} will be set up at the first start.`);
    return pendingMigrations(applied, MIGRATIONS[engine]).length === 0
      ? ok('store', `${place} is up to date.`)
      : ok('store', `${place} will be migrated at the next start. Back it up first.`);
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    return fail(
      'store',
      `Cannot use it: ${message || code}. RERUNWAY_STORE must name a file or database that Rerunway may write.`,
    );
  }
}
