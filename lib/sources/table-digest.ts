import type { Database } from './database';

/**
 * Text that changes when any row's value of one of the expressions does, worked out by the database.
 * Decoding ten thousand unchanged rows at each refresh would hold up replies. The table has an `id`.
 */
export async function digestOf(
  db: Database,
  table: string,
  expressions: string[],
): Promise<string> {
  const digests = expressions.map((value, index) => {
    const digest = {
      mysql: `SUM(CRC32(CONCAT(id, ':', ${value})))`,
      postgresql: `SUM(HASHTEXT(id || ':' || (${value})))`,
      sqlite: `GROUP_CONCAT(id || ':' || (${value}))`,
    }[db.engine];
    return `${digest} AS digest${index}`;
  });
  const [row] = await db.query(`SELECT COUNT(*) AS total, ${digests.join(', ')} FROM ${table}`);
  return Object.values(row ?? {}).join('\n');
}
