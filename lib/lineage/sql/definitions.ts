import { PATH_CATALOG, type Table } from '../catalogs';
import { Ledger } from '../ledger';
import { tableKey } from '../types';
import { partitionDates, takePartition } from './loads';
import { defineProcedure } from './procedures';
import type { Session } from './session';
import { Cursor, evidenceOf, findKey, textOf, type Token } from './tokens';

const CREATE_WORDS =
  'or replace temporary temp global local external transactional managed unlogged materialized foreign force'.split(
    ' ',
  );

/** The value after a quoted or bare key, as in `"type" = "hms"` or `LOCATION '/a'`. */
function property(tokens: Token[], key: string): string | undefined {
  const valueAt = (at: number): Token | undefined =>
    tokens[tokens[at + 1]?.key === '=' ? at + 2 : at + 1];
  const at = tokens.findIndex(
    (token, index) => token.value.toLowerCase() === key && valueAt(index)?.kind === 'string',
  );
  return at < 0 ? undefined : valueAt(at)?.value;
}

/** Where the query of a CREATE starts; MySQL lets AS be left out. */
function queryStart(tokens: Token[], from: number): number {
  for (let at = from; at < tokens.length; at++) {
    const { key = '', depth } = tokens[at] ?? {};
    const next = tokens[at + 1]?.key ?? '';
    if (depth !== 0) continue;
    if (key === 'select' || (key === '(' && next === 'select')) return at;
    if (key === 'as' && ['select', 'with', '(', 'from', 'values', 'table'].includes(next))
      return at + 1;
  }
  return tokens.length;
}

function defineView(session: Session, view: Table, query: Token[]): void {
  const own = new Ledger();
  session.readQuery(query, own);
  const { reads, unread, approximate } = own.summary();
  if (view.unresolved) return session.ledger.unread('unresolved-name', view.name);
  session.ledger.definitions.views.push({
    catalog: view.catalog,
    name: view.name,
    reads,
    unread,
    approximate,
  });
}

function noteStorage(session: Session, table: Table, options: Token[]): void {
  if (table.unresolved) return;
  const name = { catalog: table.catalog, name: table.name };
  const { definitions } = session.ledger;
  const location = property(options, 'location');
  const folder = location === undefined ? null : session.reading.catalogs.atPath(location);
  if (folder?.catalog === PATH_CATALOG && !folder.unresolved) {
    definitions.locations.push({ path: folder.name, table: name });
  }
  const keyAt = findKey(options, ['unique', 'primary']);
  if (options[keyAt + 1]?.key === 'key') definitions.keyed.push(name);
  if (findKey(options, ['partitioned']) < options.length) definitions.partitioned.push(name);
}

export function readCreate(session: Session, tokens: Token[]): void {
  const cursor = new Cursor(tokens, 1);
  const caches = tokens[0]?.key === 'cache';
  const words = cursor.takeAll([...CREATE_WORDS, 'lazy']);
  // MySQL puts ALGORITHM and DEFINER before VIEW.
  if (['algorithm', 'definer'].includes(cursor.peek())) cursor.at = findKey(tokens, ['view']);
  if (cursor.take('procedure')) return defineProcedure(session, cursor);
  const [kind] = cursor.takeAll(['table', 'view', 'catalog']);
  if (!kind) return;
  const certain = !cursor.take('if', 'not', 'exists');
  const parts = cursor.name();
  const evidence = textOf(tokens.slice(0, cursor.at));
  const start = queryStart(tokens, cursor.at);
  const [options, query] = [tokens.slice(cursor.at, start), tokens.slice(start)];
  if (kind === 'catalog') {
    const type = property(options, 'type') ?? '';
    const engine = type === 'jdbc' ? /jdbc:(\w+)/.exec(textOf(options))?.[1] : type;
    if (engine) session.reading.catalogs.declare(parts.join('.').toLowerCase(), engine);
    return;
  }
  // Flink and Spark can declare a table that stands for one in another system.
  const connector = property(options, 'connector') ?? property(options, 'dbtable');
  if (connector) session.ledger.unread('opaque-program', `${evidence} (${connector})`);
  if (caches || words.includes('temporary') || words.includes('temp')) {
    if (query.length > 0) session.readQuery(query);
    const path = query.length > 0 ? undefined : property(options, 'path');
    if (path) session.ledger.read(session.reading.catalogs.atPath(path), evidence);
    if (query.length > 0 || !caches) session.declareTemporary(parts);
    return;
  }
  const table = session.table(parts);
  if (!table) return;
  if (kind === 'view') return defineView(session, table, query);
  noteStorage(session, table, options);
  session.ledger.fates.set(tableKey(table), { table, fate: 'created' });
  if (query.length > 0) session.readQuery(query);
  // An external table keeps its files through a drop.
  if (words.includes('external') && query.length === 0) return;
  const fresh = session.ledger.create(table, evidence, certain);
  if (query.length === 0) return;
  session.ledger.write(table, `${evidence} AS …`, {
    mode: fresh ? 'append' : 'upsert',
    extent: 'part',
  });
}

export function readDrop(session: Session, tokens: Token[]): void {
  const cursor = new Cursor(tokens, 1);
  if (!cursor.take('table')) return;
  cursor.take('if', 'exists');
  do {
    const table = session.table(cursor.name());
    if (table) session.ledger.drop(table);
  } while (cursor.take(','));
}

export function readTruncate(session: Session, tokens: Token[]): void {
  const cursor = new Cursor(tokens, 1);
  cursor.takeAll(['table', 'only', 'if', 'exists']);
  do {
    const parts = cursor.name();
    const partition = takePartition(cursor);
    session.clear(parts, textOf(tokens), {
      extent: partition ? 'part' : 'table',
      ...partitionDates(partition),
    });
  } while (cursor.take(','));
}

function rename(session: Session, fromParts: string[], toParts: string[], evidence: string): void {
  const [from, to] = [session.table(fromParts), session.table(toParts)];
  if (from && to) session.ledger.rename(from, to, evidence);
}

export function readRename(session: Session, tokens: Token[]): void {
  const cursor = new Cursor(tokens, 1);
  if (!cursor.take('table')) return;
  do {
    const from = cursor.name();
    cursor.take('to');
    rename(session, from, cursor.name(), textOf(tokens));
  } while (cursor.take(','));
}

function register(
  session: Session,
  parts: string[],
  evidence: string,
  partition: Token[] | null,
): void {
  const table = session.table(parts);
  if (table) session.ledger.register(table, evidence, partitionDates(partition));
}

/** `MSCK REPAIR TABLE t` makes visible the partitions that something else has filled. */
export function readRepair(session: Session, tokens: Token[]): void {
  const cursor = new Cursor(tokens, findKey(tokens, ['table']) + 1);
  register(session, cursor.name(), textOf(tokens), null);
}

/** Refreshing a materialized view loads it from the tables in its definition. */
export function readRefresh(session: Session, tokens: Token[]): void {
  const cursor = new Cursor(tokens, 1);
  if (!cursor.take('materialized', 'view')) return;
  cursor.take('concurrently');
  const view = session.table(cursor.name());
  if (!view) return;
  const evidence = evidenceOf(tokens.slice(0, 12));
  session.ledger.read(view, evidence, { refreshes: true });
  session.ledger.write(view, evidence, { mode: 'upsert', extent: 'part' });
}

export function readAlter(session: Session, tokens: Token[]): void {
  const cursor = new Cursor(tokens, 1);
  if (tokens.at(-1)?.key === 'rebuild') return readRefresh(session, tokens);
  if (cursor.peek() === 'view' && queryStart(tokens, 2) < tokens.length)
    return readCreate(session, tokens);
  if (!cursor.take('table')) return;
  cursor.take('if', 'exists');
  const parts = cursor.name();
  const evidence = evidenceOf(tokens.slice(0, 30));
  const onHive = session.connection.engine === 'hive';
  // Doris and PostgreSQL keep a renamed table in its database; Hive and MySQL use the current one.
  const staysPut = ['doris', 'postgresql'].includes(session.connection.engine);
  const sibling = (name: string[], beside = true): string[] =>
    name.length === 1 && beside ? [...parts.slice(0, -1), ...name] : name;
  if (cursor.take('rename')) {
    if (['column', 'partition', 'index', 'key', 'rollup', 'constraint'].includes(cursor.peek()))
      return;
    const saysTo = cursor.takeAll(['to', 'as']).length > 0;
    const to = cursor.name();
    if (cursor.peek() !== 'to') rename(session, parts, sibling(to, staysPut || !saysTo), evidence);
  } else if (cursor.take('replace', 'with', 'table') || cursor.take('swap', 'with')) {
    rename(session, sibling(cursor.name()), parts, evidence);
  } else if (
    cursor.take('exchange') ||
    (cursor.peek(1) === 'partition' && cursor.take('replace'))
  ) {
    const dates = partitionDates(takePartition(cursor));
    if (cursor.take('with', 'table') || cursor.take('from')) {
      session.read([{ parts: cursor.name(), alias: '', evidence, ...dates }]);
    }
    session.write(parts, evidence, { mode: 'overwrite', extent: 'part', ...dates });
  } else if (cursor.take('drop') || cursor.take('truncate')) {
    cursor.take('if', 'exists');
    if (cursor.take('partition', 'if', 'exists') || cursor.take('partition')) {
      session.clear(parts, evidence, {
        extent: 'part',
        ...partitionDates(cursor.group() ?? cursor.rest().slice(0, 1)),
      });
    }
  } else if (cursor.take('delete')) {
    session.clear(parts, evidence, { extent: 'part' });
  } else if (cursor.take('update')) {
    session.write(parts, evidence, { mode: 'upsert', extent: 'part' });
  } else if (
    onHive &&
    tokens.some(({ key }, at) => key === 'set' && tokens[at + 1]?.key === 'location')
  ) {
    register(session, parts, evidence, takePartition(cursor));
  } else if (onHive && cursor.takeAll(['add', 'recover', 'if', 'not', 'exists']).length > 0) {
    if (cursor.peek().startsWith('partition'))
      register(session, parts, evidence, takePartition(cursor));
  }
}
