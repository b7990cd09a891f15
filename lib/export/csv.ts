import { Readable } from 'node:stream';
import { stringify } from 'csv-stringify/sync';
import { batchesOf, type Cell, type Row, type Sheet } from './sheet';

const OPTIONS = { eof: false, quoted_match: /[\r\n]/, escape_formulas: true };

const [COMMA, LINE_END] = [Buffer.from(','), Buffer.from('\r\n')];
/** Without it, Excel reads Chinese text in the system's legacy encoding. */
const BYTE_ORDER_MARK = Buffer.from('\ufeff');

const encode = (cells: Cell[]): Buffer => Buffer.from(stringify([cells], OPTIONS));

async function* chunksOf(sheet: Sheet<Row>): AsyncGenerator<Buffer> {
  yield Buffer.concat([
    BYTE_ORDER_MARK,
    encode(sheet.columns.map(({ header }) => header)),
    LINE_END,
  ]);
  for await (const batch of batchesOf(sheet, encode)) {
    const pieces: Buffer[] = [];
    for (const parts of batch) {
      for (const part of parts) pieces.push(part, COMMA);
      pieces[pieces.length - 1] = LINE_END;
    }
    yield Buffer.concat(pieces);
  }
}

export function csvStream(sheet: Sheet<Row>): Readable {
  return Readable.from(chunksOf(sheet), { objectMode: false });
}
