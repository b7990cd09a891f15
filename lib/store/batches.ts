import { Prisma } from '../generated/store-sqlite/client';
import { chunked } from '../model/collections';

/** Well under the number of values that one statement may bind on either engine. */
const BATCH_SIZE = 500;

export function batches<T>(items: readonly T[]): T[][] {
  return chunked(items, BATCH_SIZE);
}

function columnList(columns: string[]): Prisma.Sql {
  return Prisma.raw(columns.map((column) => `"${column}"`).join(', '));
}

/** Prisma upserts one row a statement; this does thousands, in SQL that both engines accept. */
export async function upsertMany<Row extends Record<string, string | number>>(
  db: Prisma.TransactionClient,
  table: Prisma.ModelName,
  key: (keyof Row & string)[],
  rows: Row[],
): Promise<void> {
  const columns = Object.keys(rows[0] ?? {});
  const updates = columns.map((column) => `"${column}" = excluded."${column}"`).join(', ');
  for (const batch of batches(rows)) {
    const values = batch.map((row) => Prisma.sql`(${Prisma.join(columns.map((c) => row[c]))})`);
    await db.$executeRaw`
      INSERT INTO ${columnList([table])} (${columnList(columns)}) VALUES ${Prisma.join(values)}
      ON CONFLICT (${columnList(key)}) DO UPDATE SET ${Prisma.raw(updates)}`;
  }
}
