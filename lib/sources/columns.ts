import { groupBy } from '../model/collections';
import type { Database } from './database';
import type { SourceError } from './source-error';
import { text } from './sql';

const COLUMN_QUERIES = {
  mysql: `SELECT table_name AS owner, column_name AS name FROM information_schema.columns
    WHERE table_schema = DATABASE()`,
  postgresql: `SELECT table_name::text AS owner, column_name::text AS name
    FROM information_schema.columns WHERE table_schema = ANY (current_schemas(false))`,
  sqlite: `SELECT t.name AS owner, c.name AS name FROM sqlite_master t, pragma_table_info(t.name) c
    WHERE t.type = 'table'`,
};

/** What this account can see of a database. Names are given in lower case. */
export interface Columns {
  has(table: string, column?: string): boolean;
  /** A table's name as the database spells it; empty when it is not to be seen. */
  spellingOf(table: string): string;
}

export async function readColumns(db: Database): Promise<Columns> {
  const rows = await db.query(COLUMN_QUERIES[db.engine]);
  const columns = groupBy(rows, (row) => text(row.owner).toLowerCase());
  return {
    has: (table, column) =>
      columns.get(table)?.some((row) => !column || text(row.name).toLowerCase() === column) ??
      false,
    spellingOf: (table) => text(columns.get(table)?.[0]?.owner),
  };
}

/** The catalog hides a table both when it is absent and when it is forbidden; asking tells which. */
export async function refuseIfForbidden(db: Database, table: string): Promise<void> {
  try {
    await db.query(`SELECT 1 FROM ${table} LIMIT 0`);
  } catch (error) {
    if ((error as SourceError).problem.code !== 'no-tables') throw error;
  }
}
