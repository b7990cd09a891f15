import { readFileSync } from 'node:fs';
import path from 'node:path';
import { connect } from '../database';

export interface ScratchDatabase {
  url: URL;
  dialect: 'mysql' | 'postgresql';
  drop(): Promise<void>;
}

async function run(url: string, sql: string): Promise<void> {
  const database = await connect(url);
  await database.query(sql).finally(() => database.close());
}

/** DolphinScheduler's DDL drops tables, so it only ever runs in a database made for the purpose. */
export async function createScratchDatabase(
  serverUrl: string,
  ddlFolder?: string,
): Promise<ScratchDatabase> {
  const name = `rerunway_live_${Date.now().toString(36)}`;
  const url = new URL(`/${name}`, serverUrl);
  const dialect = url.protocol.startsWith('postgres') ? 'postgresql' : 'mysql';
  const isMysql = dialect === 'mysql';
  const ddl =
    ddlFolder && readFileSync(path.join(ddlFolder, `dolphinscheduler_${dialect}.sql`), 'utf8');
  await run(serverUrl, `create database ${name} ${isMysql ? 'character set utf8' : ''}`);
  if (ddl) await run(url.href, ddl);
  const drop = (): Promise<void> =>
    run(serverUrl, `drop database ${name} ${isMysql ? '' : 'with (force)'}`);
  return { url, dialect, drop };
}
