import { Catalogs } from '../lineage/catalogs';
import { excerpt } from '../lineage/mask';
import { piecesOf, type Piece } from '../lineage/sql/tokens';
import { ownVariable, parameterTraps } from './parameter-traps';
import type { Finding, ScriptFile, Statement } from './types';

const COMMENT = /^(--|\/\*(?![+!]))/;
const HINT = /^\/\*[+!]/;
/** The scheduler and its drivers act on these even inside a comment. */
const LIVE_IN_COMMENT = /[;$?'"]|!\{/;
const NESTS_COMMENTS = ['postgresql', 'redshift', 'sqlserver', 'spark', 'kyuubi'];
const QUERY = /^(\(|select|with|from|values|table|show|desc|describe|explain)$/;
const CHANGE = /^(insert|update|delete|merge|into)$/;
const ROUTINE = /^(procedure|function|trigger|event|package)$/;
const TRANSACTION = /^(transaction|work|isolation|read|with)$/;
/** A dollar quote that this dialect's tokens do not close. */
const OPEN_QUOTE = /^(\$\w*\$)(?![^]*\1$|\{)/;
const PARAMETER = /[$!]\{([^${}\s]{1,200})\}/g;

/** The words outside all brackets, in lower case. */
function outerWords(pieces: Piece[]): string[] {
  const words: string[] = [];
  let depth = 0;
  for (const { text, blank } of pieces) {
    if (text === ')') depth--;
    if (depth === 0 && !blank) words.push(text.toLowerCase());
    if (text === '(') depth++;
  }
  return words;
}

function returnsRows(words: string[]): boolean {
  if (words.includes('returning')) return true;
  const [verb = ''] = words;
  return QUERY.test(verb) && (verb === 'explain' || !words.some((word) => CHANGE.test(word)));
}

/** A body with semicolons of its own, whose end cannot be told. */
function hasLooseBody(words: string[]): boolean {
  const [verb, second] = words;
  if (verb === 'delimiter') return true;
  if (verb === 'begin') return words.length > 2 && !TRANSACTION.test(second!);
  const definesRoutine = verb === 'create' && words.slice(1, 9).some((word) => ROUTINE.test(word));
  return definesRoutine && words.includes('begin');
}

/** A comment that never ends, or may end later than it seems to. */
function isLooseComment({ text, blank }: Piece, engine: string): boolean {
  if (!blank || !text.startsWith('/*')) return false;
  return !text.endsWith('*/') || (NESTS_COMMENTS.includes(engine) && text.includes('/*', 2));
}

function splitAtSemicolons(script: Piece[]): Piece[][] {
  const statements: Piece[][] = [[]];
  for (const piece of script) {
    const current = statements.at(-1)!;
    const { text, blank } = piece;
    if (text === ';') statements.push([]);
    // DolphinScheduler 3.2.0 silently skips a statement that starts with a comment.
    else if (blank && current.length === 0 && !HINT.test(text)) continue;
    // Hive's client takes `#` for a comment, but its server does not.
    else if (blank && (text.startsWith('#') || (COMMENT.test(text) && LIVE_IN_COMMENT.test(text))))
      current.push({ text: ' ', blank });
    // Databases do not take a no-break or full-width space for a space.
    else if (blank && !text.trim()) current.push({ text: text.replace(/[^\t\n]/g, ' '), blank });
    else current.push(piece);
  }
  return statements.filter((pieces) => pieces.length > 0);
}

export interface SplitScript {
  statements: Statement[];
  /** The names in `${...}` and `!{...}`. */
  parameters: string[];
  findings: Finding[];
}

/** A script as the statements that JDBC takes one at a time, with what would trip the scheduler. */
export function splitScript({ path, text }: ScriptFile, engine: string): SplitScript {
  const findings = new Map<Finding['kind'], Finding>();
  const note = (kind: Finding['kind'], detail: string): void => {
    if (!findings.has(kind)) findings.set(kind, { kind, files: [path], detail: excerpt(detail) });
  };
  // Spark speaks as Hive does, and StarRocks as Doris.
  const dialect = new Catalogs({}).ofDataSource({ name: engine, engine }).engine;
  const script = piecesOf(text, dialect);
  if (script.some((piece) => isLooseComment(piece, engine))) note('loose-comment', '');
  const statements = splitAtSemicolons(script).map((pieces): Statement => {
    const words = outerWords(pieces);
    if (hasLooseBody(words) || pieces.some((piece) => OPEN_QUOTE.test(piece.text)))
      note('unsplittable', words[0] ?? '');
    for (const [kind, detail] of parameterTraps(pieces)) note(kind, detail);
    const whole = pieces.map((piece) => piece.text).join('');
    return { text: whole.trimEnd(), returnsRows: returnsRows(words) };
  });
  // Hive's driver is the one that lets a query be run as an update.
  const queries = statements.filter((statement) => statement.returnsRows).length;
  if (queries > 1 && dialect !== 'hive') note('many-queries', '');
  if (statements.length === 0) note('empty', '');
  const parameters = statements.flatMap((statement) =>
    [...statement.text.matchAll(PARAMETER)].map(([, name = '']) => name),
  );
  const texts = statements.map((statement) => statement.text);
  const variable = dialect === 'hive' && ownVariable(texts, parameters);
  if (variable) note('own-variable', variable);
  return { statements, parameters, findings: [...findings.values()] };
}
