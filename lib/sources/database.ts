import { existsSync } from 'node:fs';
import { PrismaLibSql } from '@prisma/adapter-libsql';
import { PrismaMariaDb } from '@prisma/adapter-mariadb';
import { PrismaPg } from '@prisma/adapter-pg';
import { PrismaClient as MysqlClient } from '../generated/source-mysql/client';
import { PrismaClient as PostgresClient } from '../generated/source-postgresql/client';
import { PrismaClient as SqliteClient } from '../generated/source-sqlite/client';
import { explainDriverError } from './database-errors';
import { parseDatabaseUrl, type DatabaseUrl, type Engine } from './database-url';
import { isLoopback } from './loopback';
import { SourceError } from './source-error';

export type Row = Record<string, unknown>;

/** A read-only session. Statements are built from fixed names, integers and times: never from text. */
export interface Database {
  engine: Engine;
  query(sql: string): Promise<Row[]>;
  close(): Promise<void>;
}

interface Client {
  $queryRawUnsafe<T>(sql: string): Promise<T>;
  $disconnect(): Promise<void>;
}

const CONNECT_TIMEOUT_MS = 4000;
const QUERY_TIMEOUT_MS = 60_000;
const CONNECTIONS = 2;

function mysqlClient(url: DatabaseUrl): Client {
  const { host, port, user, password, database, options } = url;
  const pool = {
    ...{ host, port, user, password, database },
    ssl: options.get('ssl') === 'true',
    // Taking the server's word for its key is safe only where nobody can sit in between.
    allowPublicKeyRetrieval: isLoopback(host) || options.get('allowPublicKeyRetrieval') === 'true',
    initSql: ['SET SESSION TRANSACTION READ ONLY', 'SET SESSION group_concat_max_len = 1048576'],
    connectionLimit: CONNECTIONS,
    connectTimeout: CONNECT_TIMEOUT_MS - 1000,
    acquireTimeout: CONNECT_TIMEOUT_MS,
    // Resetting a released connection would undo the read-only setting.
    noControlAfterUse: true,
  };
  return new MysqlClient({ adapter: new PrismaMariaDb(pool, { useTextProtocol: true }) });
}

function postgresClient(url: DatabaseUrl): Client {
  const connection = new URL(url.href);
  const schema = url.options.get('schema') ?? url.options.get('currentSchema');
  const quoted = schema && `"${schema.replaceAll('"', '""')}"`.replace(/[\s\\]/g, '\\$&');
  // Set last, inside the URL, because the URL's own options would replace any given beside it.
  const options = [
    url.options.get('options'),
    quoted && `-c search_path=${quoted}`,
    `-c default_transaction_read_only=on -c datestyle=ISO -c statement_timeout=${QUERY_TIMEOUT_MS}`,
  ];
  connection.searchParams.set('options', options.filter(Boolean).join(' '));
  const pool = {
    connectionString: connection.href,
    max: CONNECTIONS,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    idleTimeoutMillis: QUERY_TIMEOUT_MS,
    application_name: 'rerunway',
  };
  return new PostgresClient({ adapter: new PrismaPg(pool) });
}

async function sqliteClient(url: DatabaseUrl): Promise<Client> {
  // Opening a missing file would create it.
  const file = decodeURIComponent(url.href.replace(/^file:(\/\/)?/, ''));
  if (!existsSync(file)) throw new SourceError('no-database', file);
  const client = new SqliteClient({
    adapter: new PrismaLibSql({ url: url.href, intMode: 'bigint' }),
  });
  await client.$queryRawUnsafe('PRAGMA query_only = ON');
  return client;
}

const CLIENTS = { mysql: mysqlClient, postgresql: postgresClient, sqlite: sqliteClient };

export async function openDatabase(href: string): Promise<Database> {
  const url = parseDatabaseUrl(href);
  const client = await CLIENTS[url.engine](url);
  return {
    engine: url.engine,
    async query(sql) {
      let timer: NodeJS.Timeout | undefined;
      const timeout = new Promise<never>((_, reject) => {
        timer = setTimeout(() => reject(new Error('timed out')), QUERY_TIMEOUT_MS);
      });
      try {
        return await Promise.race([client.$queryRawUnsafe<Row[]>(sql), timeout]);
      } catch (error) {
        throw explainDriverError(error, url, sql);
      } finally {
        clearTimeout(timer);
      }
    },
    close: () => client.$disconnect(),
  };
}
