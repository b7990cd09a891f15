import { entryOf } from '../model/collections';

export interface Column {
  header: string;
  /** In characters, for xlsx. */
  width?: number;
}

/** Give codes as strings: spreadsheets round numbers past 15 digits. */
export type Cell = string | number | null;

/** Its cells, or its cells in parts. A part that many rows share, in the same columns, is encoded once. */
export type Row = Cell[] | Cell[][];

export interface Sheet<R extends Row = Cell[]> {
  /** The file's name, without its ending. */
  name: string;
  columns: readonly Column[];
  /** Read once, as the download proceeds: a generator keeps a large sheet out of memory. */
  rows: Iterable<R>;
}

const BATCH_ROWS = 500;

const isInParts = (row: Row): row is Cell[][] => Array.isArray(row[0]);

/** The rows as encoded parts, in batches, letting other requests through between them. */
export async function* batchesOf<T>(
  sheet: Sheet<Row>,
  encode: (cells: Cell[], firstColumn: number) => T,
): AsyncGenerator<T[][]> {
  const known = new WeakMap<Cell[], T>();
  let batch: T[][] = [];
  for (const row of sheet.rows) {
    let column = 0;
    const parts = isInParts(row)
      ? row.map((part) => {
          const encoded = entryOf(known, part, () => encode(part, column));
          column += part.length;
          return encoded;
        })
      : [encode(row, 0)];
    if (batch.push(parts) < BATCH_ROWS) continue;
    yield batch;
    batch = [];
    await new Promise(setImmediate);
  }
  if (batch.length > 0) yield batch;
}
