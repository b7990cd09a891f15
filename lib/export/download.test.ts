import ExcelJS from 'exceljs';
import { expect, test } from 'vitest';
import { download, sheetDownload } from './download';
import type { Cell, Row, Sheet } from './sheet';

function sheetOf(rows: Iterable<Row>): Sheet<Row> {
  return {
    name: 'runs',
    columns: [{ header: 'code' }, { header: 'name' }, { header: 'hour' }],
    rows,
  };
}

async function readBack(rows: Row[]): Promise<Cell[][] | undefined> {
  const workbook = new ExcelJS.Workbook();
  await workbook.xlsx.load(await sheetDownload(sheetOf(rows), 'xlsx').arrayBuffer());
  return workbook.worksheets[0]
    ?.getSheetValues()
    .slice(1)
    .map((row) => Array.from(row as Cell[], (cell) => cell ?? null).slice(1));
}

test('a CSV starts with a byte-order mark and keeps commas, quotes and line breaks in their cell', async () => {
  const response = sheetDownload(
    sheetOf([
      ['9007199254740993', '订单, "日"', 2],
      ['2', 'a\nb', null],
    ]),
    'csv',
  );
  expect(Buffer.from(await response.arrayBuffer()).toString()).toBe(
    '\ufeffcode,name,hour\r\n9007199254740993,"订单, ""日""",2\r\n2,"a\nb",\r\n',
  );
});

test.each(['=1+1', '+1', '-1', '@SUM(A1)'])('%s stays text in a CSV', async (text) => {
  expect(await sheetDownload(sheetOf([['1', text, 0]]), 'csv').text()).toContain(`1,'${text},0`);
});

test('an xlsx keeps long codes and formulas as text, and numbers as numbers', async () => {
  const rows = [
    ['9007199254740993', '=1+1', 2],
    ['2', '订单 <&> 🙂\u0001', 0],
  ];
  expect(await readBack(rows)).toEqual([
    ['code', 'name', 'hour'],
    ['9007199254740993', '=1+1', 2],
    ['2', '订单 <&> 🙂', 0],
  ]);
});

test('an xlsx keeps spaces, line breaks and what looks like its own escapes, in any column', async () => {
  const wide = Array.from({ length: 60 }, (_, column) => column);
  const rows = [[' a\r\nb ', null, 'x_x0041_y'], wide];
  expect((await readBack(rows))?.slice(1)).toEqual(rows);
});

test('rows in shared parts come out as whole rows do', async () => {
  const [names, hours] = [
    [
      ['1', 'a,b'],
      ['2', null],
    ],
    [[3], [4]],
  ];
  const inParts = hours.flatMap((hour) => names.map((name) => [name, hour]));
  const whole = inParts.map((parts) => parts.flat());
  expect((await readBack(inParts))?.slice(1)).toEqual(whole);
  expect(await sheetDownload(sheetOf(inParts), 'csv').text()).toBe(
    await sheetDownload(sheetOf(whole), 'csv').text(),
  );
});

test.each(['csv', 'xlsx'] as const)(
  '%s is sent while rows are still being made, and stops when cancelled',
  async (format) => {
    let closed = false;
    function* endless(): Generator<Cell[]> {
      try {
        for (let row = 0; ; row++) yield [String(row), 'name', row];
      } finally {
        closed = true;
      }
    }
    const reader = sheetDownload(sheetOf(endless()), format).body!.getReader();
    for (let bytes = 0; bytes < 50_000;) bytes += (await reader.read()).value!.length;
    await reader.cancel();
    await expect.poll(() => closed, { timeout: 30_000 }).toBe(true);
  },
);

test('any name makes a safe header', () => {
  const header = download('', '故障/"复盘"\r\n.md', 'text/markdown').headers.get(
    'Content-Disposition',
  );
  expect(header).toBe(
    `attachment; filename="__-\\"__\\"__.md"; filename*=UTF-8''%E6%95%85%E9%9A%9C-%22%E5%A4%8D%E7%9B%98%22%0D%0A.md`,
  );
});
