import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as bodyOf } from 'node:stream/consumers';
import { DateTime } from 'luxon';
import { openDsDatabase, type DsDatabase } from '../demo/ds-database';
import type { DsVersion } from '../demo/ds-schema';
import type { Repair } from '../demo/simulation';

export interface StandInUser {
  name: string;
  password?: string;
  token?: string;
  admin?: boolean;
  disabled?: boolean;
  timeZone?: string;
  /** By project name. */
  projects?: Record<string, 'read' | 'write'>;
}

export interface StandInOptions {
  /** The simulated scheduler's database. The users and their grants are added to it. */
  url: string;
  version?: DsVersion;
  /** Of the scheduler's JVM. */
  zone?: string;
  users: StandInUser[];
  /** Hands a start to the simulated scheduler. It throws if the instance is in the wrong state. */
  perform?(repair: Repair): Promise<void> | void;
}

/** A request to start work that passed the API's checks. */
export interface Start extends Repair {
  user: string;
  fields: Record<string, string>;
}

/** `hang-up` closes the connection. A status comes with a proxy's page, a code inside HTTP 200. */
export type Answer =
  'hang-up' | { status: number } | { code: number; msg?: string; data?: unknown };

/** Stands between a request and the scheduler: `take` may be called at once, later or never. */
export type Fault = (start: Start, take: () => Promise<Answer>) => Promise<Answer> | Answer;

type User = StandInUser & { id: number };
type Fields = Start['fields'];

const BASE = '/dolphinscheduler';
const FIRST_USER_ID = 101;
const ACTIONS: Record<string, Repair['action']> = {
  REPEAT_RUNNING: 'rerun',
  START_FAILURE_TASK_PROCESS: 'recover',
  RECOVER_SUSPENDED_PROCESS: 'resume',
};

/**
 * A stand-in for DolphinScheduler's HTTP API, on loopback, over the simulated scheduler. It spells
 * paths, fields and codes by itself, so that it checks the product's spelling and does not share it.
 */
export class StandInApi {
  /** Every start that reached the scheduler, in order, whether or not it could be carried out. */
  readonly starts: Start[] = [];
  /** `METHOD /path` of every request. */
  readonly requests: string[] = [];
  fault: Fault | null = null;
  private readonly sessions = new Map<string, User>();
  private readonly users: User[];
  private readonly server = createServer((request, response) => {
    this.answer(request).then(
      (answer) => reply(response, answer),
      (error: Error) => reply(response, { code: 10000, msg: error.message }),
    );
  });
  private port = 0;

  private constructor(
    private readonly db: DsDatabase,
    private readonly options: StandInOptions,
  ) {
    this.users = options.users.map((user, index) => ({ ...user, id: FIRST_USER_ID + index }));
  }

  static async start(options: StandInOptions): Promise<StandInApi> {
    const db = await openDsDatabase(options.url, options.version ?? '3.2', options.zone);
    const api = new StandInApi(db, options);
    await api.writeUsers();
    await api.up();
    return api;
  }

  get url(): string {
    return `http://127.0.0.1:${this.port}${BASE}`;
  }

  /** Listens again, on the same port. */
  async up(): Promise<void> {
    await once(this.server.listen(this.port, '127.0.0.1'), 'listening');
    this.port = (this.server.address() as AddressInfo).port;
  }

  down(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  async close(): Promise<void> {
    this.down();
    await this.db.close();
  }

  private async writeUsers(): Promise<void> {
    const projects = await this.db.query('SELECT id, name FROM t_ds_project');
    for (const { id, name, admin, disabled, projects: grants = {} } of this.users) {
      await this.db.insert('t_ds_user', [
        { id, user_name: name, user_type: admin ? 0 : 1, state: disabled ? 0 : 1 },
      ]);
      const rows = Object.entries(grants).map(([projectName, right]) => {
        const project = projects.find((it) => it.name === projectName);
        if (!project) throw new Error(`There is no project named ${projectName}`);
        return { user_id: id, project_id: Number(project.id), perm: right === 'write' ? 7 : 2 };
      });
      await this.db.insert('t_ds_relation_project_user', rows);
    }
  }

  private async answer(request: IncomingMessage): Promise<Answer> {
    const { pathname, search } = new URL(request.url ?? '', this.url);
    const fields = Object.fromEntries(new URLSearchParams((await bodyOf(request)) || search));
    if (!pathname.startsWith(BASE)) return { status: 404 };
    const route = `${request.method} ${pathname.slice(BASE.length)}`;
    this.requests.push(route);
    if (route === 'POST /login') return this.logIn(fields);

    const { token, sessionid } = request.headers;
    const user = token
      ? this.users.find((it) => it.token === token)
      : this.sessions.get(String(sessionid));
    if (!user || user.disabled) return { status: 401 };
    if (route === 'GET /users/get-user-info') {
      const { id, name: userName, admin, timeZone = null, password: userPassword } = user;
      const userType = admin ? 'ADMIN_USER' : 'GENERAL_USER';
      return { code: 0, data: { id, userName, userType, timeZone, userPassword } };
    }
    const [, projectCode = '', call] =
      /^POST \/projects\/(\d+)\/executors\/(.+)$/.exec(route) ?? [];
    const flow = this.db.version < '3.3' ? 'process' : 'workflow';
    const backfills = call === `start-${flow}-instance`;
    if (!backfills && call !== 'execute') return { status: 404 };
    const repair = backfills
      ? this.backfillIn(fields, flow, user)
      : await this.repeatIn(fields, flow);
    if (!repair) return { code: backfills ? 50014 : 50001, msg: 'nothing to start' };
    const start = { ...repair, user: user.name, fields };
    const refusal = await this.refusalOf(start, projectCode, user);
    return refusal ?? this.fault?.(start, () => this.take(start)) ?? this.take(start);
  }

  private logIn({ userName, userPassword }: Fields): Answer {
    const user = this.users.find((it) => it.name === userName && it.password === userPassword);
    if (!user?.password) return { code: 10013, msg: 'user name or password error' };
    if (user.disabled) return { code: 10148, msg: 'The current user is disabled' };
    const sessionId = randomUUID();
    this.sessions.set(sessionId, user);
    return { code: 0, data: { sessionId } };
  }

  private async repeatIn(fields: Fields, flow: string): Promise<Repair | null> {
    const instanceId = Number(fields[`${flow}InstanceId`] ?? 0);
    const action = ACTIONS[fields.executeType ?? ''];
    const [row] = await this.db.query(
      `SELECT ${flow}_definition_code AS code FROM t_ds_${flow}_instance WHERE id = ${instanceId}`,
    );
    return row && action
      ? { action, workflowCode: String(row.code), slot: null, instanceId }
      : null;
  }

  private backfillIn(fields: Fields, flow: string, user: User): Repair | null {
    const { version, zone } = this.db;
    const { scheduleTime = '', execType, [`${flow}DefinitionCode`]: workflowCode } = fields;
    const range = version < '3.1' ? null : JSON.parse(scheduleTime);
    const [from, to] = range
      ? [range.complementStartDate, range.complementEndDate]
      : scheduleTime.split(',');
    if (!workflowCode || execType !== 'COMPLEMENT_DATA' || from !== to) return null;
    const readIn = (version >= '3.2' && user.timeZone) || zone;
    const readings = DateTime.fromSQL(from, { zone: readIn }).getPossibleOffsets();
    const slot = Math.min(...readings.map((it) => it.toMillis()));
    return { action: 'backfill', workflowCode, slot, instanceId: null };
  }

  private async refusalOf(start: Start, projectCode: string, user: User): Promise<Answer | null> {
    const { db } = this;
    const [row] = await db.query(`SELECT p.name, w.release_state + 0 AS online
      FROM ${db.nameOf('t_ds_workflow_definition')} w JOIN t_ds_project p ON p.code = w.project_code
      WHERE w.code = ${BigInt(start.workflowCode)} AND p.code = ${projectCode}`);
    if (!row) return { code: 50003, msg: 'process definition does not exist' };
    const backfills = start.action === 'backfill';
    // From 3.2 the start call does not check permission.
    const checks = !backfills || db.version < '3.2';
    if (checks && !user.admin && !user.projects?.[String(row.name)]) {
      return { code: 30002, msg: `user ${user.name} has no permission on the project` };
    }
    const needsOnline = backfills || db.version < '3.1';
    return needsOnline && !Number(row.online) ? { code: 50004, msg: 'not online' } : null;
  }

  private async take(start: Start): Promise<Answer> {
    this.starts.push(start);
    try {
      await this.options.perform?.(start);
      return { code: 0 };
    } catch (error) {
      const { version } = this.db;
      const code = version < '3.2' ? 50006 : version === '3.2' ? 50015 : 10000;
      return { code, msg: (error as Error).message };
    }
  }
}

function reply(response: ServerResponse, answer: Answer): void {
  if (answer === 'hang-up') response.destroy();
  else if ('status' in answer) response.writeHead(answer.status).end('<html></html>');
  else response.setHeader('content-type', 'application/json').end(JSON.stringify(answer));
}
