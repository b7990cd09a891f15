import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { createClient } from '@libsql/client';
import type { Client, Config, InStatement, Transaction } from '@libsql/client';
import { PrismaLibSql } from '@prisma/adapter-libsql';
import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { PrismaClient as PostgresqlClient } from '../generated/store-postgresql/client';
import { PrismaClient } from '../generated/store-sqlite/client';
import { settings } from '../server/settings';
import { shared } from '../model/shared';
import { migratePostgresql, migrateSqlite, PATIENCE_MS } from './migrate';

/** Rerunway's own data. Only lib/store touches `db`. */
export interface Store {
  db: PrismaClient;
  close(): Promise<void>;
}

const transactionOptions = { maxWait: 3 * PATIENCE_MS, timeout: 3 * PATIENCE_MS };

/**
 * libsql abandons its connection after each transaction, and thousands of file handles then wait for
 * the garbage collector. Prisma sends nothing else during a transaction, so one connection will do.
 */
class OneConnectionLibSql extends PrismaLibSql {
  createClient(config: Config): Client {
    const client = createClient(config);
    client.transaction = async () => {
      await client.execute('BEGIN IMMEDIATE');
      return {
        execute: (statement: InStatement) => client.execute(statement),
        commit: () => client.executeMultiple('COMMIT'),
        rollback: () => client.executeMultiple('ROLLBACK'),
      } as Transaction;
    };
    return client;
  }
}

export function sqliteFileOf(url: string): string {
  return decodeURIComponent(url.slice('file:'.length));
}

export function schemaOf(url: string): string {
  return new URL(url).searchParams.get('schema') ?? 'public';
}

async function openSqlite(url: string): Promise<PrismaClient> {
  mkdirSync(path.dirname(sqliteFileOf(url)), { recursive: true });
  await migrateSqlite(url);
  const adapter = new OneConnectionLibSql({ url, intMode: 'bigint', timeout: PATIENCE_MS });
  return new PrismaClient({ adapter, transactionOptions });
}

async function openPostgresql(url: string): Promise<PrismaClient> {
  const schema = schemaOf(url);
  await migratePostgresql(url, schema);
  const adapter = new PrismaPg(
    {
      connectionString: url,
      connectionTimeoutMillis: PATIENCE_MS,
      options: `-c search_path=${pg.escapeIdentifier(schema)}`,
    },
    { schema },
  );
  // Both clients are generated from the same models.
  return new PostgresqlClient({ adapter, transactionOptions }) as unknown as PrismaClient;
}

/** Opens a `file:` or `postgresql://` store and brings its tables up to date. */
export async function openStore(url: string): Promise<Store> {
  try {
    const inFile = url.startsWith('file:');
    const db = await (inFile ? openSqlite(url) : openPostgresql(url));
    async function close(): Promise<void> {
      // libsql leaves its -wal file behind, and a copy of the store without it would lack data.
      if (inFile) await db.$queryRaw`PRAGMA wal_checkpoint(PASSIVE)`.catch(() => {});
      await db.$disconnect();
    }
    return { db, close };
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    throw new Error(`Cannot open RERUNWAY_STORE: ${message || code}`);
  }
}

export function store(): Promise<Store> {
  return shared('store', () => openStore(settings().storeUrl));
}
