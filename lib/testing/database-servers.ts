// Vitest's global set-up in `--mode servers`: throw-away MariaDB and PostgreSQL on loopback.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import getPort from 'get-port';
import which from 'which';
import { connect } from '../sources/dolphinscheduler/demo/connection';
import { ServerProcess } from './child-process';
import { SERVER_VARIABLES } from './databases';

export type Stop = () => Promise<void>;

const run = promisify(execFile);
const HOST = '127.0.0.1';
const USER = 'tester';
const PASSWORD = randomUUID();
const DEBIAN_POSTGRESQL = '/usr/lib/postgresql';
/** Neither server will run as root, so root runs them as `nobody`. */
const OWNER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : null;

/** Debian keeps the servers off an ordinary user's PATH. */
function program(name: string, debianPackage: string): string {
  const releases = existsSync(DEBIAN_POSTGRESQL) ? readdirSync(DEBIAN_POSTGRESQL).reverse() : [];
  const folders = releases.map((release) => path.join(DEBIAN_POSTGRESQL, release, 'bin'));
  const searched = [process.env.PATH, '/usr/sbin', ...folders].join(path.delimiter);
  const found = which.sync(name, { path: searched, nothrow: true });
  if (found) return found;
  throw new Error(`These tests need ${name}. Install it (on Debian: ${debianPackage}).`);
}

function scratchFolder(stops: Stop[]): string {
  const folder = mkdtempSync(path.join(tmpdir(), 'rerunway-server-'));
  stops.push(async () => rmSync(folder, { recursive: true, force: true }));
  if (OWNER) chownSync(folder, OWNER.uid, OWNER.gid);
  return folder;
}

async function answering(server: ServerProcess, url: string): Promise<string> {
  await server.waitUntil(async () => (await connect(url)).close());
  return url;
}

export async function startMariadb(stops: Stop[], more: string[] = []): Promise<string> {
  const install = program('mariadb-install-db', 'mariadb-server');
  const mariadbd = program('mariadbd', 'mariadb-server');
  const cwd = scratchFolder(stops);
  const common = ['--no-defaults', `--datadir=${cwd}/data`, '--skip-name-resolve'];
  await run(install, [...common, '--skip-test-db'], { cwd, ...OWNER });
  const grant = `GRANT ALL ON *.* TO ${USER}@'${HOST}' IDENTIFIED BY '${PASSWORD}' WITH GRANT OPTION;`;
  writeFileSync(`${cwd}/init.sql`, grant);
  const port = await getPort({ host: HOST });
  const settings = [
    ...[`--bind-address=${HOST}`, `--port=${port}`, `--socket=${cwd}/socket`],
    ...[`--init-file=${cwd}/init.sql`, '--innodb-flush-log-at-trx-commit=0', '--debug-no-sync'],
  ];
  const server = new ServerProcess(mariadbd, [...common, ...settings, ...more], { cwd, ...OWNER });
  stops.push(() => server.stop('SIGKILL'));
  return answering(server, `mysql://${USER}:${PASSWORD}@${HOST}:${port}/mysql`);
}

export async function startPostgresql(stops: Stop[], more: string[] = []): Promise<string> {
  const initdb = program('initdb', 'postgresql');
  const postgres = program('postgres', 'postgresql');
  const cwd = scratchFolder(stops);
  writeFileSync(`${cwd}/password`, PASSWORD);
  const account = ['-U', USER, '--pwfile=password', '--auth=scram-sha-256'];
  const encoding = ['--encoding=UTF8', '--no-locale'];
  await run(initdb, ['-D', 'data', '--no-sync', ...account, ...encoding], { cwd, ...OWNER });
  const port = await getPort({ host: HOST });
  const settings = ['-D', 'data', '-h', HOST, '-p', String(port), '-k', cwd, '-c', 'fsync=off'];
  const server = new ServerProcess(postgres, [...settings, ...more], { cwd, ...OWNER });
  stops.push(() => server.stop('SIGQUIT'));
  return answering(server, `postgresql://${USER}:${PASSWORD}@${HOST}:${port}/postgres`);
}

export default async function startServers(): Promise<Stop> {
  const stops: Stop[] = [];
  const stopAll = async (): Promise<void> => {
    for (const stop of stops.toReversed()) await stop();
  };
  try {
    process.env[SERVER_VARIABLES.mysql] = await startMariadb(stops);
    process.env[SERVER_VARIABLES.postgresql] = await startPostgresql(stops);
  } catch (error) {
    await stopAll();
    throw error;
  }
  return stopAll;
}
