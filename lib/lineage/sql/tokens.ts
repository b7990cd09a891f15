import { checkNesting } from '../limits';
import { SYMBOL } from '../symbols';

export interface Token {
  /** `name` is a quoted identifier. */
  kind: 'word' | 'name' | 'string' | 'number' | 'mark';
  /** As written. */
  text: string;
  /** Without quotes. */
  value: string;
  /** A bare word in lower case, or a mark; empty for what cannot be a keyword. */
  key: string;
  /** Brackets around it. A bracket itself is at the outer level. */
  depth: number;
  spaced: boolean;
}

export interface Piece {
  text: string;
  blank: boolean;
}

const WORD = String.raw`(?:[\w$@\u00A1-\u2FFF\u3001-\uFFFF]|(?<=\$)\{[^{}\n]{0,200}\}|\{\{[^{}\n]{0,200}\}\}|#?\{ ?\w{0,60} ?\})+`;
const NUMBER = String.raw`\d+(?:\.\d+)?(?:[eE][+-]?\d+)?(?![\w$\u00A1-\u2FFF\u3001-\uFFFF])`;

function tokenPattern(comment: string, string: string, name: string): RegExp {
  const skipped = String.raw`\s+|--[^\n]*|/\*[^]*?(?:\*/|$)${comment}`;
  const mark = String.raw`<=>|->>|[<>!=:]=|<>|::|\|\||&&|->|=>|[^]`;
  return new RegExp(`(${skipped})|(${string})|(${name})|(${NUMBER})|(${WORD})|${mark}`, 'y');
}

const BACKTICKED = '`[^`]*`';
const ESCAPED_STRING = String.raw`'[^'\\]*(?:(?:\\[^]|'')[^'\\]*)*'|"[^"\\]*(?:\\[^][^"\\]*)*"`;
const HIVE_AND_MYSQL = tokenPattern(String.raw`|#(?!\{)[^\n]*`, ESCAPED_STRING, BACKTICKED);
const STANDARD = tokenPattern(
  '',
  String.raw`[eE]'(?:[^'\\]|\\[^]|'')*'|'[^']*(?:''[^']*)*'|\$\$[^]*?\$\$|\$(?:body|BODY|function|procedure)\$[^]*?\$(?:body|BODY|function|procedure)\$`,
  String.raw`"[^"]*"|${BACKTICKED}|(?<![\w\])])\[[A-Za-z_][\w ]*\]`,
);
const BACKSLASH_ENGINES = new Set(['hive', 'mysql', 'doris', 'clickhouse', 'oceanbase', 'odps']);

function patternOf(engine: string): RegExp {
  return BACKSLASH_ENGINES.has(engine) ? HIVE_AND_MYSQL : STANDARD;
}

/** Hive's commands take bare paths, where a wildcard or the `#` of an alias starts no comment. */
const COMMAND =
  /(?:^|;)[ \t]*(?:add[ \t]+(?:jar|file|archive)|dfs[ \t]|set[ \t]+\w+[.:])[^;\n]*/gim;
const IN_PATH = /(?<=\S)(?:#|\/\*)/g;

/** The same text at the same offsets, with nothing in a path that looks like a comment. */
function withPlainPaths(sql: string, engine: string): string {
  if (engine !== 'hive') return sql;
  return sql.replace(COMMAND, (command) =>
    command.replace(IN_PATH, (mark) => '_'.repeat(mark.length)),
  );
}

/** All of the text, cut where `splitStatements` cuts it. A blank is white space or a comment. */
export function piecesOf(sql: string, engine: string): Piece[] {
  const matches = withPlainPaths(sql, engine).matchAll(new RegExp(patternOf(engine), 'gy'));
  return Array.from(matches, ({ 0: text, 1: skipped, index }) => ({
    text: sql.slice(index, index + text.length),
    blank: Boolean(skipped),
  }));
}

/** The tokens of each statement. Comments go; a semicolon in a string or comment ends nothing. */
export function splitStatements(written: string, engine: string): Token[][] {
  const sql = withPlainPaths(written, engine);
  const pattern = patternOf(engine);
  const statements: Token[][] = [];
  let tokens: Token[] = [];
  let depth = 0;
  let spaced = false;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(sql); match; match = pattern.exec(sql)) {
    const [text, skipped, string, name, number, word] = match;
    if (text === ';') {
      if (tokens.length > 0) statements.push(tokens);
      tokens = [];
      depth = 0;
    } else if (!skipped) {
      if (text === ')') depth--;
      const kind = string ? 'string' : name ? 'name' : number ? 'number' : word ? 'word' : 'mark';
      const quoted = kind === 'string' || kind === 'name';
      const isKey = kind === 'mark' || (kind === 'word' && tokens.at(-1)?.key !== '.');
      const value = quoted ? text.slice(1, -1) : text;
      tokens.push({ kind, text, value, key: isKey ? text.toLowerCase() : '', depth, spaced });
      if (text === '(') checkNesting(++depth);
    }
    spaced = Boolean(skipped);
  }
  return tokens.length > 0 ? [...statements, tokens] : statements;
}

/** Tokens for joining the pieces of a statement into a query. */
export function phrase(sql: string): Token[] {
  return (splitStatements(sql, 'hive')[0] ?? []).map((token) => ({ ...token, spaced: true }));
}

export function textOf(tokens: Token[]): string {
  return tokens.map((token, at) => (token.spaced && at > 0 ? ' ' : '') + token.text).join('');
}

/** A date, a time, a date format, or nothing but what the script fills in at run time. */
const HARMLESS_STRING =
  /^(?:(?:19|20)\d\d[-/]?\d\d[-/]?\d\d|9999-\d\d-\d\d|\d\d:\d\d(?::\d\d)?|yyyy|MM|dd|%[a-zA-Z]|\d{1,3} days?|[-/:. ])*$|^.?$/;

/** The text with its strings hidden, as any of them may be a key that nothing marks as one. */
export function evidenceOf(tokens: Token[]): string {
  const isShown = ({ kind, value }: Token): boolean =>
    kind !== 'string' || HARMLESS_STRING.test(value.replace(SYMBOL, '').slice(0, 40));
  return textOf(tokens.map((token) => (isShown(token) ? token : { ...token, text: "'…'" })));
}

/** Where one of the keywords first stands outside all brackets, or else the length. */
export function findKey(tokens: Token[], keys: string[], from = 0): number {
  for (let at = from; at < tokens.length; at++) {
    const token = tokens[at];
    if (token?.depth === 0 && keys.includes(token.key)) return at;
  }
  return tokens.length;
}

export function splitAtCommas(tokens: Token[]): Token[][] {
  const items: Token[][] = [[]];
  for (const token of tokens) {
    if (token.key === ',' && token.depth === tokens[0]?.depth) items.push([]);
    else items.at(-1)?.push(token);
  }
  return items;
}

/** The outermost bracketed statements that start with one of the keywords, moved to depth 0. */
export function subqueriesIn(tokens: Token[], starts = ['select']): Token[][] {
  const found: Token[][] = [];
  for (const cursor = new Cursor(tokens); cursor.at < tokens.length;) {
    const inner = starts.includes(cursor.peek(1)) ? cursor.group() : null;
    const base = inner?.[0]?.depth ?? 0;
    if (inner) found.push(inner.map((token) => ({ ...token, depth: token.depth - base })));
    else cursor.at++;
  }
  return found;
}

/** Reads the head of a statement, where the dialects differ too much for any one parser. */
export class Cursor {
  constructor(
    readonly tokens: Token[],
    public at = 0,
  ) {}

  peek(ahead = 0): string {
    return this.tokens[this.at + ahead]?.key ?? '';
  }

  /** Steps over the keywords if they come next, in this order. */
  take(...keys: string[]): boolean {
    const found = keys.every((key, ahead) => this.peek(ahead) === key);
    if (found) this.at += keys.length;
    return found;
  }

  /** Steps over any of the keywords, in any order, and tells which were there. */
  takeAll(keys: string[]): string[] {
    const start = this.at;
    while (keys.includes(this.peek())) this.at++;
    return this.tokens.slice(start, this.at).map((token) => token.key);
  }

  /** The parts of a dotted name; none if no name comes next. */
  name(): string[] {
    const parts: string[] = [];
    do {
      const token = this.tokens[this.at];
      if (!token || token.kind === 'mark') return parts.length > 0 ? [...parts, ''] : [];
      parts.push(token.value);
      this.at++;
    } while (this.take('.'));
    return parts;
  }

  /** What is inside the brackets that come next. */
  group(): Token[] | null {
    const open = this.tokens[this.at];
    if (open?.key !== '(') return null;
    const start = ++this.at;
    while ((this.tokens[this.at]?.depth ?? -Infinity) > open.depth) this.at++;
    return this.tokens.slice(start, this.at++);
  }

  rest(): Token[] {
    return this.tokens.slice(this.at);
  }
}
