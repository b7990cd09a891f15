import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import getPort from 'get-port';
import { checkApi } from '@/lib/sources/airflow/check-api';
import { documentedGrants } from '@/lib/sources/airflow/testing/recording';
import { connect, type Connection } from '@/lib/sources/dolphinscheduler/demo/connection';
import { ServerProcess } from '@/lib/testing/child-process';
import { startPostgresql, type Stop } from '@/lib/testing/database-servers';

const HOST = '127.0.0.1';

/** A throw-away Airflow on PostgreSQL, on loopback. Its scheduler is started apart. */
export class LiveAirflow {
  readonly home = mkdtempSync(path.join(tmpdir(), 'rerunway-airflow-'));
  readonly account = { username: 'admin', password: randomUUID() };
  version = '';
  apiUrl = '';
  /** For an account with the manual's grants and no more. */
  readerUrl = '';
  db!: Connection;
  private readonly stops: Stop[] = [
    async () => rmSync(this.home, { recursive: true, force: true }),
  ];
  private readonly env: NodeJS.ProcessEnv;

  constructor(private readonly program: string) {
    const PATH = [path.dirname(program), process.env.PATH].join(path.delimiter);
    this.env = { ...process.env, PATH, AIRFLOW_HOME: this.home, no_proxy: HOST };
  }

  get is3(): boolean {
    return !this.version.startsWith('2.');
  }

  async start(): Promise<void> {
    const { username, password } = this.account;
    const url = await startPostgresql(this.stops, ['-c', 'timezone=Asia/Kolkata']);
    const port = await getPort({ host: HOST });
    this.apiUrl = `http://${HOST}:${port}`;
    mkdirSync(this.file('dags'));
    writeFileSync(this.file('passwords.json'), JSON.stringify({ [username]: password }));
    this.configure({
      DATABASE__SQL_ALCHEMY_CONN: url.replace('postgresql:', 'postgresql+psycopg2:'),
      CORE__EXECUTOR: 'LocalExecutor',
      CORE__PARALLELISM: '3',
      CORE__LOAD_EXAMPLES: 'False',
      CORE__DAGS_ARE_PAUSED_AT_CREATION: 'False',
      CORE__DAGBAG_IMPORT_TIMEOUT: '120',
      USAGE_DATA_COLLECTION__ENABLED: 'False',
    });
    this.version = (await this.cli('version')).trim().split('\n').at(-1)!;
    this.configure(
      this.is3
        ? {
            API__BASE_URL: this.apiUrl,
            API_AUTH__JWT_SECRET: randomUUID() + randomUUID(),
            CORE__EXECUTION_API_SERVER_URL: `${this.apiUrl}/execution/`,
            CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: this.file('passwords.json'),
            // The first task's call loads that part of the server, which takes longer than the default.
            WORKERS__EXECUTION_API_TIMEOUT: '120',
            CORE__SIMPLE_AUTH_MANAGER_USERS: `${username}:user`,
          }
        : {
            API__AUTH_BACKENDS: 'airflow.api.auth.backend.basic_auth',
            CORE__COMPRESS_SERIALIZED_DAGS: 'True',
          },
    );
    await this.cli('db', 'migrate');
    await this.addAccounts(url);
    const listening = ['-H', HOST, '-p', String(port), '-w', '1'];
    const options = { ...this.account, url: this.readerUrl, zone: null, apiUrl: this.apiUrl };
    await this.spawn(this.is3 ? 'api-server' : 'webserver', ...listening).waitUntil(() =>
      checkApi(options),
    );
  }

  startScheduler(): void {
    if (this.is3) this.spawn('dag-processor');
    this.spawn('scheduler', '--skip-serve-logs');
  }

  file(name: string): string {
    return path.join(this.home, name);
  }

  async cli(...args: string[]): Promise<string> {
    return (await promisify(execFile)(this.program, args, { env: this.env })).stdout;
  }

  async stop(): Promise<void> {
    for (const stop of this.stops.toReversed()) await stop();
  }

  private configure(settings: Record<string, string>): void {
    for (const [name, value] of Object.entries(settings)) this.env[`AIRFLOW__${name}`] = value;
  }

  private async addAccounts(url: string): Promise<void> {
    const { username, password } = this.account;
    this.db = await connect(url);
    this.stops.push(() => this.db.close());
    await this.db.run(`SET timezone = 'UTC'; CREATE USER rerunway PASSWORD '${password}';
      ${documentedGrants(this.version, 'rerunway').join(';')};
      INSERT INTO connection (conn_id, conn_type, password) VALUES ('warehouse', 'hiveserver2', 'canary-never-select')`);
    this.readerUrl = Object.assign(new URL(url), { username: 'rerunway', password }).href;
    const person = ['-f', 'On', '-l', 'Call', '-e', 'on-call@example.com', '-r', 'User'];
    if (this.is3) return;
    await this.cli('sync-perm');
    await this.cli('users', 'create', '-u', username, '-p', password, ...person);
  }

  private spawn(...args: string[]): ServerProcess {
    const server = new ServerProcess(this.program, args, { env: this.env });
    this.stops.push(() => server.stop('SIGTERM'));
    return server;
  }
}
