import { parseDatabaseUrl } from '../lib/sources/database-url';
import { type DsDatabase, openDsDatabase } from '../lib/sources/dolphinscheduler/demo/ds-database';
import type { TableName } from '../lib/sources/dolphinscheduler/demo/ds-schema';
import { DEFAULTS, fillDatabase } from '../lib/sources/dolphinscheduler/demo/fill';
import { startMariadb, startPostgresql, type Stop } from '../lib/testing/database-servers';
import { createTestDatabase, SERVER_VARIABLES } from '../lib/testing/databases';

/** Where the generated history ends, on the morning after an outage. */
export const MORNING = Date.parse('2026-06-02T07:30:00+08:00');
export const TODAY = '2026-06-02';

export const ENGINES = { mysql: 'MariaDB', postgresql: 'PostgreSQL' };
export type ServerEngine = keyof typeof ENGINES;

/** Memory as a scheduler's server would have it, and no care for surviving a crash. */
const SERVERS = {
  mysql: (stops: Stop[]) =>
    startMariadb(stops, [
      ...['--innodb-buffer-pool-size=3G', '--innodb-log-file-size=1G'],
      ...['--innodb-doublewrite=0', '--innodb-sort-buffer-size=64M'],
    ]),
  postgresql: (stops: Stop[]) =>
    startPostgresql(stops, [
      ...['--shared-buffers=2GB', '--maintenance-work-mem=256MB', '--max-wal-size=4GB'],
      ...['--full-page-writes=off', '--synchronous-commit=off'],
    ]),
};

export const openWarehouse = (url: string): Promise<DsDatabase> =>
  openDsDatabase(url, DEFAULTS.version, DEFAULTS.storageZone);

export function engineOf(url: string): ServerEngine {
  const { engine } = parseDatabaseUrl(url);
  if (engine === 'sqlite') throw new Error('--url needs a mysql:// or postgresql:// URL.');
  return engine;
}

/** Starts a throw-away server, and gives the URL of a filled database for each size. */
export async function generate(
  engine: ServerEngine,
  { sizes, seed, days }: { sizes: number[]; seed: number; days: number },
  stops: Stop[],
): Promise<string[]> {
  process.env[SERVER_VARIABLES[engine]] = await SERVERS[engine](stops);
  return Promise.all(
    sizes.map(async (size) => {
      const { url } = await createTestDatabase(engine);
      await fillDatabase({ url, size, seed, days, now: MORNING });
      // Or the server would be at this in the background of the first measurements.
      const db = await openWarehouse(url);
      if (engine === 'postgresql') await db.execute('VACUUM');
      await db.close();
      return url;
    }),
  );
}

export async function numberFrom(db: DsDatabase, select: string): Promise<number> {
  const [row] = await db.query(select);
  return Number(Object.values(row ?? {})[0]);
}

/** The generator numbers rows from 1, so this is also how many it wrote. */
export const lastId = (db: DsDatabase, table: TableName): Promise<number> =>
  numberFrom(db, `SELECT MAX(id) FROM ${db.nameOf(table)}`);
