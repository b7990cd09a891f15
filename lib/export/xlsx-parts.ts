// The XML of a workbook. Spreadsheet libraries build an object for every cell, which for a large
// day's seven million takes ten times as long as all the rest.
import type { Cell, Column } from './sheet';

const HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATION = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

/** Excel takes a file with a longer text for a damaged one. */
const LONGEST_TEXT = 32_767;
const NOT_IN_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

function escaped(text: string): string {
  return (
    text
      .slice(0, LONGEST_TEXT)
      .replace(NOT_IN_XML, '')
      .replace(/[&<>\r]/g, (character) => `&#${character.charCodeAt(0)};`)
      // Excel would read `_x0041_` as `A`.
      .replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_')
  );
}

function lettersOf(column: number): string {
  const last = String.fromCharCode(65 + (column % 26));
  return column < 26 ? last : lettersOf(Math.floor(column / 26) - 1) + last;
}

/** Cells' XML, cut wherever the row's number goes. Texts are given by their index in the workbook. */
export function cellPieces(
  cells: Cell[],
  firstColumn: number,
  indexOf: (text: string) => number,
): string[] {
  const pieces = [''];
  cells.forEach((cell, index) => {
    if (cell === null) return;
    pieces[pieces.length - 1] += `<c r="${lettersOf(firstColumn + index)}`;
    pieces.push(
      typeof cell === 'number' ? `"><v>${cell}</v></c>` : `" t="s"><v>${indexOf(cell)}</v></c>`,
    );
  });
  return pieces;
}

export function rowXml(parts: string[][], number: number): string {
  const text = String(number);
  let xml = `<row r="${text}">`;
  for (const pieces of parts) xml += pieces.join(text);
  return `${xml}</row>`;
}

/** Up to the first row, which stays in view. */
export function worksheetStart(columns: readonly Column[]): string {
  const widths = columns.map(
    ({ header, width = header.length + 4 }, index) =>
      `<col min="${index + 1}" max="${index + 1}" width="${width}" customWidth="1"/>`,
  );
  const pane = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';
  const view = `<sheetViews><sheetView workbookViewId="0">${pane}</sheetView></sheetViews>`;
  return `${HEAD}<worksheet ${MAIN}>${view}<cols>${widths.join('')}</cols><sheetData>`;
}

export const WORKSHEET_END = '</sheetData></worksheet>';

export const worksheetPath = (number: number): string => `xl/worksheets/sheet${number}.xml`;

function relationsXml(targets: [kind: string, target: string][]): string {
  const relations = targets.map(
    ([kind, target], index) =>
      `<Relationship Id="rId${index + 1}" Type="${RELATION}/${kind}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${relations.join('')}</Relationships>`;
}

/** Every file of the workbook but its worksheets, by path. */
export function otherParts(worksheets: number, texts: Iterable<string>): [string, string][] {
  const numbers = Array.from({ length: worksheets }, (_, index) => index + 1);
  const linked: [kind: string, path: string][] = [
    ...numbers.map((number): [string, string] => ['worksheet', worksheetPath(number)]),
    ['sharedStrings', 'xl/sharedStrings.xml'],
  ];
  const types = [['sheet.main', 'xl/workbook.xml'], ...linked].map(
    ([kind, path]) => `<Override PartName="/${path}" ContentType="${TYPE}.${kind}+xml"/>`,
  );
  const sheets = numbers.map((n) => `<sheet name="Sheet${n}" sheetId="${n}" r:id="rId${n}"/>`);
  const items = Array.from(
    texts,
    (text) => `<si><t xml:space="preserve">${escaped(text)}</t></si>`,
  );
  return Object.entries({
    'xl/sharedStrings.xml': `<sst ${MAIN}>${items.join('')}</sst>`,
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATION}"><bookViews><workbookView/></bookViews><sheets>${sheets.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relationsXml(
      linked.map(([kind, path]) => [kind, path.replace('xl/', '')]),
    ),
    '_rels/.rels': relationsXml([['officeDocument', 'xl/workbook.xml']]),
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${types.join('')}</Types>`,
  }).map(([path, xml]) => [path, HEAD + xml]);
}
