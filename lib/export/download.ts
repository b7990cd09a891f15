import { Readable } from 'node:stream';
import contentDisposition from 'content-disposition';
import { csvStream } from './csv';
import type { Row, Sheet } from './sheet';
import { xlsxStream } from './xlsx';

const FORMATS = {
  csv: { stream: csvStream, type: 'text/csv; charset=utf-8' },
  xlsx: {
    stream: xlsxStream,
    type: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
  },
};

/** A response that the browser saves as a file. The name may be anything a person typed. */
export function download(body: BodyInit, fileName: string, type: string): Response {
  const name = fileName.replace(/[\\/]/g, '-');
  return new Response(body, {
    headers: {
      'Content-Type': type,
      'Content-Disposition': contentDisposition(name, { fallback: name.replace(/[^ -~]/g, '_') }),
      'Cache-Control': 'no-store',
    },
  });
}

export function sheetDownload(sheet: Sheet<Row>, format: keyof typeof FORMATS): Response {
  const { stream, type } = FORMATS[format];
  return download(Readable.toWeb(stream(sheet)) as ReadableStream, `${sheet.name}.${format}`, type);
}
