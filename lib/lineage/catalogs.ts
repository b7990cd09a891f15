import { dayIn, hasClock, hasSymbol, hasUnknown, replaceDates } from './symbols';
import type { DataSource, DayRange, TableName } from './types';

export const PATH_CATALOG = 'path';

/** Where SQL runs, and so what its short names mean. */
export interface Connection {
  /** Decides the dialect. */
  engine: string;
  catalog: string;
  /** For names without one. It starts with `@` when only the data source or host is known. */
  database: string;
  via: string | null;
  /** The catalog is an external one whose engine is not known. */
  vague?: boolean;
  maybeDoris?: boolean;
}

export interface Table extends TableName {
  via: string | null;
  vague: boolean;
  maybeDoris: boolean;
  /** Some of the name is only known at run time. */
  unresolved: boolean;
  /** Set when the name or folder holds a date or a partition. */
  slice: { days: DayRange | null; fromClock: boolean } | null;
}

const SAME_ENGINE = new Map(
  Object.entries({
    hive: ['hive2', 'spark', 'kyuubi', 'impala', 'hms'],
    doris: ['starrocks', 'selectdb'],
    mysql: ['mariadb'],
    postgresql: ['postgres', 'greenplum', 'pivotal'],
  }).flatMap(([engine, names]) => names.map((name) => [name, engine] as const)),
);
const DEFAULT_SCHEMAS = new Map([
  ['hive', 'default'],
  ['clickhouse', 'default'],
  ['postgresql', 'public'],
  ['sqlserver', 'dbo'],
]);
/** Their three-part names start with a database of their own, not with another system. */
const SCHEMA_ENGINES = new Set(['postgresql', 'sqlserver', 'oracle', 'db2', 'redshift']);
const FEDERATED_ENGINES = new Set(['presto', 'trino']);
const OWN_CATALOGS = new Set(['internal', 'default_catalog', 'spark_catalog']);
const HIVE_CATALOG = /(^|_)(hive|hms)(\d|_|catalog|$)/;
const DORIS_QUERY_PORT = '9030';
/** Elsewhere, a folder called `x.db` is only somebody's habit, and need not be the database `x`. */
const WAREHOUSE_PATH =
  /(?:warehouse|hive)[^.]{0,200}\/([^/.]+)\.db\/([^/]+)|\/hive\/warehouse\/([^/.]+)$/;

function engineNamed(name: string): string {
  return SAME_ENGINE.get(name.toLowerCase()) ?? name.toLowerCase();
}

/** Gives tables their full names, by the catalog rules and the configured aliases. */
export class Catalogs {
  private readonly aliases: Map<string, string>;

  constructor(aliases: Record<string, string>) {
    this.aliases = new Map(
      Object.entries(aliases).map(([from, to]) => [from.toLowerCase(), to.toLowerCase()]),
    );
  }

  /** `CREATE CATALOG` tells what is behind a name, unless the config does. */
  declare(catalog: string, engine: string): void {
    if (!this.aliases.has(catalog)) this.aliases.set(catalog, engineNamed(engine));
  }

  /** With no data source, SQL is taken to run on Hive. */
  ofDataSource(source: DataSource | undefined): Connection {
    if (!source) return this.ofServer('hive', {});
    const { name, engine, database = null } = source;
    const connection = this.connect(engine || name, [name], database, `@${name.toLowerCase()}`);
    return engine ? connection : { ...connection, vague: !this.aliases.has(name.toLowerCase()) };
  }

  ofServer(name: string, at: { host?: string; port?: string; database?: string }): Connection {
    const speaksMysql = engineNamed(name) === 'mysql';
    const engine = speaksMysql && at.port === DORIS_QUERY_PORT ? 'doris' : engineNamed(name);
    const host = at.host && !hasSymbol(at.host) ? at.host.toLowerCase() : null;
    const names = host ? [host, `${host}:${at.port ?? ''}`] : [];
    const database = SCHEMA_ENGINES.has(engine) ? null : at.database || null;
    const otherwise = DEFAULT_SCHEMAS.get(engine) ?? `@${host ?? engine}`;
    return this.connect(engine, names, database, otherwise);
  }

  ofJdbcUrl(url: string, engineIfUnreadable: string): Connection {
    const [, engine = engineIfUnreadable] = /^jdbc:(\w+):/i.exec(url.trim()) ?? [];
    const address =
      /(?:@\/\/|@(?![^/?;]*@)|\/\/(?:[^/?;]*@)?)([^/:;?,@]*)(?::([^/:;?,]*))?[^/;?]*(?:\/([^;?]*))?/.exec(
        url,
      );
    const [, host, port, database] = address ?? [];
    // A URL from an unknown variable may well name a database.
    const hidden = hasUnknown(url) && engineNamed(engine) === 'hive' && !address ? url : undefined;
    const connection = this.ofServer(engine, { host, port, database: database ?? hidden });
    const [, schema] = /[?&;]currentSchema=([^&;,]+)/i.exec(url) ?? [];
    return schema ? { ...connection, database: schema } : connection;
  }

  /** The connection as it is after switching to a named catalog. */
  inCatalog(connection: Connection, given: string): Connection {
    const name = given.toLowerCase();
    const [alias] = this.aliases.get(name)?.split('.') ?? [];
    if (alias) return { ...connection, catalog: alias, vague: false };
    if (SCHEMA_ENGINES.has(connection.engine)) return connection;
    if (OWN_CATALOGS.has(name)) {
      return { ...connection, catalog: this.ofServer(connection.engine, {}).catalog, vague: false };
    }
    if (!HIVE_CATALOG.test(name)) return { ...connection, catalog: name, vague: true };
    return { ...connection, catalog: this.ofServer('hive', {}).catalog, vague: false };
  }

  table(parts: string[], connection: Connection): Table {
    const [table = '', database, catalog] = parts.flatMap((part) => part.split('.')).reverse();
    const place = catalog === undefined ? connection : this.inCatalog(connection, catalog);
    const written = `${database ?? place.database}.${table}`;
    return {
      catalog: place.catalog,
      name: replaceDates(written, '{date}').toLowerCase(),
      via: connection.via,
      vague: place.vague === true || written.startsWith('@'),
      maybeDoris: place.maybeDoris === true && place.catalog === 'mysql',
      unresolved: hasSymbol(place.catalog) || !isResolved(written) || !table || database === '',
      slice: hasSymbol(written) ? { days: dayIn(written), fromClock: hasClock(written) } : null,
    };
  }

  /** A name as a command line or a job file gives it, perhaps quoted. */
  tableNamed(name: string, connection: Connection): Table {
    return this.table([name.trim().replace(/[`"[\]]/g, '')], connection);
  }

  /** The Hive table in a warehouse folder, or else the folder itself. */
  atPath(url: string): Table {
    const segments = url
      .trim()
      // A key before the @ may itself hold slashes.
      .replace(/^\w+:\/\/(?:[^/:]*:[^@]*@)?[^/]*/, '')
      .split('/')
      .filter(Boolean);
    const tableAt = segments.findIndex((segment) => segment.endsWith('.db')) + 1;
    // Any folder below a table's is only a part of it.
    const isInTable = tableAt > 0 && WAREHOUSE_PATH.test(segments.join('/'));
    const cut = segments.findIndex(
      (segment, at) => at > tableAt && (isSlice(segment) || isInTable),
    );
    const folder = `/${(cut < 0 ? segments : segments.slice(0, cut)).join('/')}`;
    const rest =
      cut < 0
        ? ''
        : segments
            .slice(cut)
            .join('/')
            .replace(/^\*[^/]*$/, '');
    const parts = this.warehouseName(folder);
    const named = this.table(parts ?? ['', folder], this.ofServer('hive', {}));
    const table = parts
      ? named
      : {
          ...named,
          catalog: PATH_CATALOG,
          name: replaceDates(folder, '{date}'),
          vague: false,
          unresolved: !isResolved(folder),
        };
    return rest ? { ...table, slice: { days: dayIn(rest), fromClock: hasClock(rest) } } : table;
  }

  private warehouseName(folder: string): string[] | null {
    const cut = folder.lastIndexOf('/');
    const alias = this.aliases.get(folder.slice(0, cut).toLowerCase());
    if (alias?.includes('.')) return [alias.slice(alias.indexOf('.') + 1), folder.slice(cut + 1)];
    const [, database = 'default', table, inDefault] = WAREHOUSE_PATH.exec(folder) ?? [];
    const name = table ?? inDefault;
    return name ? [database, name] : null;
  }

  /** `names` go from the widest to the most exact. */
  private connect(
    given: string,
    names: string[],
    database: string | null,
    otherwise: string,
  ): Connection {
    const engine = engineNamed(given);
    const alias = [engine, given, ...names]
      .map((name) => this.aliases.get(name.toLowerCase()))
      .findLast(Boolean);
    const [catalog = engine, aliasDatabase] = alias?.split('.') ?? [];
    return {
      engine: catalog === 'doris' ? catalog : engine,
      catalog,
      database: database ?? aliasDatabase ?? otherwise,
      via: names[0] ?? null,
      vague: !alias && FEDERATED_ENGINES.has(engine),
      maybeDoris: !alias && engine === 'mysql',
    };
  }
}

function isResolved(name: string): boolean {
  return !hasUnknown(name) && !/[${}*?<>%]|\[/.test(name.replace(/^@.*\./, ''));
}

/** A partition, a date or a file pattern below a table's folder. */
function isSlice(segment: string): boolean {
  return /[=*]|^[\d_-]+$/.test(replaceDates(segment, '0'));
}
