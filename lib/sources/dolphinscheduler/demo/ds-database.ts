import type { Engine } from '../../database-url';
import { connect, type Connection } from './connection';
import {
  type Column,
  createTableSql,
  type DsVersion,
  inSomeVersion,
  type Table,
  type TableName,
  tablesOf,
} from './ds-schema';
import { wallText } from './wall-text';

/** A time is `yyyy-MM-dd HH:mm:ss` as stored, or an instant. A code may be a string or a bigint. */
export type Value = string | number | bigint | null | undefined;
export type Row = Record<string, Value>;

const BLANK = { number: '0', time: "'2024-01-01 00:00:00'", text: "''" };
/** Keeps a statement well under MySQL's packet limit. */
const STATEMENT_LENGTH = 500_000;

/**
 * Writes DolphinScheduler's tables. Names are spelt as in 3.3, in lower case, whatever the version.
 * Tables and columns that the version lacks are dropped, and NOT NULL columns are filled.
 */
export class DsDatabase {
  readonly engine: Engine;
  private readonly tables: Map<TableName, Table>;
  private held: string[] | null = null;
  private bulk: { indexes: string[]; sent: Promise<unknown> } | null = null;

  constructor(
    private readonly connection: Connection,
    readonly version: DsVersion,
    /** The zone in which instants are written. */
    readonly zone: string,
  ) {
    this.engine = connection.engine;
    this.tables = tablesOf(version, this.engine);
  }

  /** A table's or a column's real name, for hand-written SQL. */
  nameOf(table: TableName, column?: string): string {
    const found = this.tables.get(table);
    const name = (column ? found?.columns.get(column) : found)?.name;
    if (!name) throw new Error(`DolphinScheduler ${this.version} has no ${column ?? table}`);
    return name;
  }

  async hasDsTables(): Promise<boolean> {
    const listed = 'SELECT table_name AS name FROM information_schema.tables WHERE table_schema =';
    const sql = {
      sqlite: 'SELECT name FROM sqlite_master',
      mysql: `${listed} DATABASE()`,
      postgresql: `${listed} current_schema()`,
    };
    const tables = await this.query(sql[this.engine]);
    return tables.some(({ name }) => /^(t_ds_|qrtz_)/i.test(String(name)));
  }

  /** All of them, or only those named, as in a backup copy. */
  async createTables(only: TableName[] = [...this.tables.keys()]): Promise<void> {
    // The reader has a connection of its own, and must not lock the writer out.
    if (this.engine === 'sqlite') {
      await this.execute('PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF');
    }
    const wanted = [...this.tables].filter(([name]) => only.includes(name));
    const statements = wanted.map(([, table]) => createTableSql(table, this.engine));
    this.bulk?.indexes.push(...statements.flatMap(([, ...indexes]) => indexes));
    await this.execute(statements.flatMap((all) => (this.bulk ? all[0] : all)).join(';'));
  }

  /** For filling a new database: indexes are built last, and rows are made while others are stored. */
  async inBulk(fill: () => Promise<void>): Promise<void> {
    const bulk = (this.bulk = { indexes: [], sent: Promise.resolve() });
    try {
      await fill();
    } finally {
      this.bulk = null;
      await bulk.sent;
    }
    if (bulk.indexes.length > 0) await this.execute(bulk.indexes.join(';'));
  }

  async insert(name: TableName, rows: readonly Row[]): Promise<void> {
    const table = this.tables.get(name);
    if (!table || rows.length === 0) return;
    const given = this.keysOf(name, rows);
    const columns = [...table.columns].filter(
      ([key, column]) => given.has(key) || (column.required && column.fallback === null),
    );
    const head = `INSERT INTO ${table.name} (${columns.map(([, column]) => column.name)}) VALUES `;
    let tuples: string[] = [];
    let length = 0;
    // Most values are those of the row before.
    const literals = columns.map(([, column]) => this.literal(undefined, column));
    const values: Value[] = columns.map(() => undefined);
    for (const [index, row] of rows.entries()) {
      columns.forEach(([key, column], at) => {
        if (row[key] !== values[at]) literals[at] = this.literal((values[at] = row[key]), column);
      });
      const tuple = `(${literals.join()})`;
      tuples.push(tuple);
      length += tuple.length;
      if (length < STATEMENT_LENGTH && index < rows.length - 1) continue;
      await this.execute(head + tuples.join());
      tuples = [];
      length = 0;
    }
    if (this.engine === 'postgresql' && given.has('id') && table.columns.get('id')?.generated) {
      await this.execute(`SELECT setval('${table.name}_id_seq', MAX(id)) FROM ${table.name}`);
    }
  }

  async update(name: TableName, id: number, values: Row): Promise<void> {
    const given = this.keysOf(name, [values]);
    const assignments = [...(this.tables.get(name)?.columns ?? [])]
      .filter(([key]) => given.has(key))
      .map(([key, column]) => `${column.name} = ${this.literal(values[key], column)}`);
    if (assignments.length === 0) return;
    await this.execute(`UPDATE ${this.nameOf(name)} SET ${assignments} WHERE id = ${id}`);
  }

  async delete(name: TableName, key: string, values: readonly Value[]): Promise<void> {
    const column = this.tables.get(name)?.columns.get(key);
    if (!column || values.length === 0) return;
    const list = values.map((value) => this.literal(value, column));
    await this.execute(`DELETE FROM ${this.nameOf(name)} WHERE ${column.name} IN (${list})`);
  }

  /** Holds back what `write` writes and sends it at once, so that no reader sees half of it. */
  async atomically(write: () => Promise<void>): Promise<void> {
    const held: string[] = (this.held = []);
    try {
      await write();
    } finally {
      this.held = null;
    }
    if (held.length > 0) await this.execute(`BEGIN; ${held.join(';')}; COMMIT`);
  }

  async execute(sql: string): Promise<void> {
    const { held, bulk } = this;
    if (held) return void held.push(sql);
    if (!bulk) return void (await this.connection.run(sql));
    await bulk.sent;
    bulk.sent = this.connection.run(sql);
    // A failure is thrown by the next wait. The pause lets the driver send the statement.
    await Promise.race([bulk.sent, new Promise(setImmediate)]);
  }

  query(sql: string): Promise<Record<string, unknown>[]> {
    return this.connection.query(sql);
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  private keysOf(table: TableName, rows: readonly Row[]): Set<string> {
    const keys = new Set<string>();
    for (const row of rows) for (const key in row) keys.add(key);
    for (const key of keys) {
      if (!inSomeVersion(table, key)) throw new Error(`No version has ${table}.${key}`);
    }
    return keys;
  }

  private literal(value: Value, column: Column): string {
    if (value === null) return 'NULL';
    if (value === undefined) {
      if (column.generated && this.engine === 'postgresql') return 'DEFAULT';
      return column.fallback ?? (column.required ? BLANK[column.kind] : 'NULL');
    }
    if (column.kind === 'number') return String(typeof value === 'string' ? BigInt(value) : value);
    if (column.kind === 'time' && typeof value === 'number') {
      return `'${wallText(value, this.zone)}'`;
    }
    return this.connection.quote(String(value));
  }
}

export async function openDsDatabase(
  url: string,
  version: DsVersion,
  zone = 'UTC',
): Promise<DsDatabase> {
  return new DsDatabase(await connect(url), version, zone);
}
