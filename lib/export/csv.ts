import { Readable } from 'node:stream';
import { stringify } from 'csv-stringify/sync';
import { batchesOf, type Cell, type Row, type Sheet } from './sheet';

const OPTIONS = { eof: false, quoted_match: /[\r\n]/, escape_formulas: true };

const encode = (cells: Cell[]): string => stringify([cells], OPTIONS);

async function* chunksOf(sheet: Sheet<Row>): AsyncGenerator<Buffer> {
  // Without the byte-order mark, Excel reads Chinese text in the system's legacy encoding.
  yield Buffer.from(`\ufeff${encode(sheet.columns.map(({ header }) => header))}\r\n`);
  for await (const batch of batchesOf(sheet, encode)) {
    yield Buffer.from(batch.map((parts) => `${parts.join()}\r\n`).join(''));
  }
}

export function csvStream(sheet: Sheet<Row>): Readable {
  return Readable.from(chunksOf(sheet), { objectMode: false });
}
