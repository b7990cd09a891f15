import { once } from 'node:events';
import { PassThrough, type Readable } from 'node:stream';
import { ZipFile } from 'yazl';
import { entryOf } from '../model/collections';
import { batchesOf, type Cell, type Row, type Sheet } from './sheet';
import {
  cellPieces,
  otherParts,
  rowXml,
  WORKSHEET_END,
  worksheetPath,
  worksheetStart,
} from './xlsx-parts';

/** Excel's limit, header included. Longer exports go on in a further worksheet. */
const WORKSHEET_ROWS = 1_048_576;

async function write(sheet: Sheet<Row>, zip: ZipFile, signal: AbortSignal): Promise<void> {
  const texts = new Map<string, number>();
  const encode = (cells: Cell[], firstColumn = 0): string[] =>
    cellPieces(cells, firstColumn, (text) => entryOf(texts, text, () => texts.size));
  const header = rowXml([encode(sheet.columns.map(({ header }) => header))], 1);

  let worksheets = 0;
  function addWorksheet(): PassThrough {
    const stream = new PassThrough();
    zip.addReadStream(stream, worksheetPath(++worksheets), { compressionLevel: 1 });
    stream.write(worksheetStart(sheet.columns) + header);
    return stream;
  }

  let [worksheet, number] = [addWorksheet(), 1];
  for await (const batch of batchesOf(sheet, encode)) {
    let xml = '';
    for (const parts of batch) {
      if (number === WORKSHEET_ROWS) {
        worksheet.end(xml + WORKSHEET_END);
        [worksheet, number, xml] = [addWorksheet(), 1, ''];
      }
      xml += rowXml(parts, ++number);
    }
    // The next batch is made while this one is being compressed.
    if (worksheet.writableNeedDrain) await once(worksheet, 'drain', { signal });
    worksheet.write(xml);
  }
  worksheet.end(WORKSHEET_END);
  for (const [path, xml] of otherParts(worksheets, texts.keys()))
    zip.addBuffer(Buffer.from(xml), path);
  zip.end();
}

/** Strings are written as text cells, so none is taken for a formula or a number. */
export function xlsxStream(sheet: Sheet<Row>): Readable {
  const zip = new ZipFile();
  const stream = zip.outputStream as Readable;
  const closed = new AbortController();
  stream.once('close', () => closed.abort());
  write(sheet, zip, closed.signal).catch((error) => stream.destroy(error));
  return stream;
}
