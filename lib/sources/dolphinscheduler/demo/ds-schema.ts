import type { Engine } from '../../database-url';
import TABLES from './ds-tables.json' with { type: 'json' };

export const DS_VERSIONS = ['2.0', '3.0', '3.1', '3.2', '3.3', '3.4'] as const;
export type DsVersion = (typeof DS_VERSIONS)[number];

/** Lower case and with `workflow` for `process`, as 3.3 spells it on PostgreSQL. */
export type TableName = keyof typeof TABLES;

export interface Column {
  /** As this version and engine spell it. */
  name: string;
  type: string;
  kind: 'number' | 'time' | 'text';
  generated: boolean;
  required: boolean;
  /** SQL. */
  fallback: string | null;
}

export interface Table {
  name: string;
  columns: Map<string, Column>;
  indexes: { kind: string; columns: string[] }[];
}

/**
 * A line of ds-tables.json is `name mysql postgresql [first-last version]`, with `-` where an engine
 * lacks it. In a column's type `!` is NOT NULL, `++` a generated id and `=` the default.
 * SQLite follows MySQL.
 */
function linesFor(lines: string[], version: DsVersion, engine: Engine): [string, string][] {
  return lines.flatMap((line): [string, string][] => {
    const [name = '', mysql = '-', postgresql = '-', versions] = line.split(' ');
    const [first = version, last = version] = versions?.split('-') ?? [];
    const declaration = engine === 'postgresql' ? postgresql : mysql;
    return declaration !== '-' && first <= version && version <= last ? [[name, declaration]] : [];
  });
}

function columnOf(name: string, declaration: string): Column {
  const [, type = '', mark, fallback] = /^([^!+=]+)(!|\+\+)?(?:=(.*))?$/.exec(declaration) ?? [];
  const kind = /int/.test(type) ? 'number' : /time/.test(type) ? 'time' : 'text';
  return {
    name,
    type,
    kind,
    generated: mark === '++',
    required: mark === '!',
    fallback: fallback === undefined ? null : kind === 'text' ? `'${fallback}'` : fallback,
  };
}

/** The tables that a version has. */
export function tablesOf(version: DsVersion, engine: Engine): Map<TableName, Table> {
  const tables = new Map<TableName, Table>();
  for (const [key, { columns, indexes }] of Object.entries(TABLES)) {
    const spell = (name: string): string => {
      if (key.startsWith('qrtz_')) return engine === 'postgresql' ? name : name.toUpperCase();
      return version < '3.3' ? name.replaceAll('workflow', 'process') : name;
    };
    const table: Table = {
      name: spell(key),
      columns: new Map(
        linesFor(columns, version, engine).map(([name, type]) => [
          name,
          columnOf(spell(name), type),
        ]),
      ),
      indexes: linesFor(indexes, version, engine).map(([names, kind]) => ({
        kind,
        columns: names.split(',').map(spell),
      })),
    };
    if (table.columns.size > 0) tables.set(key as TableName, table);
  }
  return tables;
}

export function inSomeVersion(table: TableName, column: string): boolean {
  return TABLES[table].columns.some((line) => line.startsWith(`${column} `));
}

function columnSql(column: Column, engine: Engine): string {
  const type = engine !== 'sqlite' ? column.type : column.kind === 'number' ? 'INTEGER' : 'TEXT';
  if (column.generated) {
    const generated = {
      sqlite: 'INTEGER PRIMARY KEY',
      mysql: `${type} NOT NULL AUTO_INCREMENT`,
      postgresql: type === 'bigint' ? 'bigserial' : 'serial',
    };
    return `${column.name} ${generated[engine]}`;
  }
  const fallback = column.fallback === null ? '' : ` DEFAULT ${column.fallback}`;
  return `${column.name} ${type} ${column.required ? 'NOT NULL' : 'NULL'}${fallback}`;
}

/** The table's statement, and then its indexes'. */
export function createTableSql(table: Table, engine: Engine): string[] {
  const parts = [...table.columns.values()].map((column) => columnSql(column, engine));
  const keyed = engine === 'sqlite' && table.columns.get('id')?.generated;
  const indexes: string[] = [];
  for (const { kind, columns } of table.indexes) {
    if (kind !== 'primary') {
      const create = kind === 'unique' ? 'CREATE UNIQUE INDEX' : 'CREATE INDEX';
      indexes.push(`${create} ${table.name}_${indexes.length} ON ${table.name} (${columns})`);
    } else if (!keyed) {
      parts.push(`PRIMARY KEY (${columns})`);
    }
  }
  const options = engine === 'mysql' ? ' ENGINE=InnoDB DEFAULT CHARSET=utf8' : '';
  return [`CREATE TABLE ${table.name} (${parts.join(', ')})${options}`, ...indexes];
}
