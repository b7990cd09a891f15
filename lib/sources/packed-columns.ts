import type { Instant } from '../model/time';
import { wallToInstant } from '../schedule/zone-offsets';
import type { Database } from './database';
import { text } from './sql';

// A driver's cost is for each cell, and history has tens of millions of them. So the database joins a
// row's integers into one JSON array, which is read in a third of the time.

const MYSQL_SECONDS_TO_1970 = 62_167_219_200;

/** An integer, or `otherwise` for NULL. */
export function integer(expression: string, otherwise = -1): string {
  return `COALESCE(${expression}, ${otherwise})`;
}

/** An integer that may be too long for a JavaScript number, and so is read as text. */
export function code(expression: string): string[] {
  return [`'"'`, integer(expression), `'"'`];
}

/** A wall-clock column's digits as seconds since 1970; -1 for NULL and for MySQL's zero date. */
export function wallSeconds({ engine }: Database, expression: string): string {
  return integer(
    {
      mysql: `TO_SECONDS(${expression}) - ${MYSQL_SECONDS_TO_1970}`,
      postgresql: `CAST(FLOOR(DATE_PART('epoch', ${expression})) AS BIGINT)`,
      sqlite: `UNIXEPOCH(SUBSTR(${expression}, 1, 19))`,
    }[engine],
  );
}

export function instantOfWall(zone: string, seconds: number): Instant | null {
  return seconds === -1 ? null : wallToInstant(zone, seconds * 1000);
}

/** An expression for the cells as a JSON array. */
export function packed({ engine }: Database, cells: (string | string[])[]): string {
  const parts = cells.flatMap((cell, index) => [index === 0 ? `'['` : `','`, cell].flat());
  parts.push(`']'`);
  return engine === 'sqlite' ? parts.join(' || ') : `CONCAT(${parts.join(', ')})`;
}

/** The `packed` cells of rows with an `id`, in any order. Thousands come as one cell, quicker still. */
export async function packedRows<Cells>(
  db: Database,
  cells: string,
  from: string,
): Promise<Cells[]> {
  const joined =
    db.engine === 'postgresql' ? `STRING_AGG(${cells}, ',')` : `GROUP_CONCAT(${cells})`;
  const groups = await db.query(`SELECT COUNT(*) AS total, ${joined} AS page FROM ${from}
    GROUP BY id >> 12`);
  return groups.flatMap((group) => {
    const page = text(group.page);
    const rows = page.endsWith(']') ? (JSON.parse(`[${page}]`) as Cells[]) : [];
    // MySQL cuts a long result short without an error, should a proxy drop the session's limit.
    if (rows.length === Number(group.total)) return rows;
    throw new Error('A result was cut short. Set group_concat_max_len to 1048576 or more.');
  });
}
