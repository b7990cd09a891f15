import { chunked } from '../model/collections';
import type { Instant } from '../model/time';
import { wallTime, wallToInstant } from '../schedule/zone-offsets';
import type { Database, Row } from './database';

const IDS_PER_QUERY = 2000;

/** Codes and times are read as text: drivers round big numbers and give zone-less times a zone. */
export function asText(db: Database, column: string): string {
  return `CAST(${column} AS ${db.engine === 'mysql' ? 'CHAR' : 'TEXT'})`;
}

export function text(value: unknown): string {
  return value === null || value === undefined ? '' : String(value);
}

/** A wall-clock column's digits read as UTC; null for NULL and for MySQL's zero date. */
export function wallClock(value: unknown): number | null {
  if (typeof value !== 'string') return null;
  const wall = Date.parse(`${value.slice(0, 10)}T${value.slice(11, 19)}Z`);
  return Number.isNaN(wall) ? null : wall;
}

export function instantIn(zone: string, value: unknown): Instant | null {
  const wall = wallClock(value);
  return wall === null ? null : wallToInstant(zone, wall);
}

export function timeLiteral(zone: string, instant: Instant): string {
  return `'${wallTime(zone, instant)}'`;
}

/** Parenthesised lists of a few thousand ids each. */
export function idLists(ids: Iterable<number | string>): string[] {
  const integers = [...new Set(ids)].map((id) => BigInt(id));
  return chunked(integers, IDS_PER_QUERY).map((some) => `(${some})`);
}

/** Runs `statement` for each of the `idLists`. */
export async function queryByIds(
  db: Database,
  ids: Iterable<number | string>,
  statement: (list: string) => string,
): Promise<Row[]> {
  const pages: Row[][] = [];
  for (const list of idLists(ids)) pages.push(await db.query(statement(list)));
  return pages.flat();
}
