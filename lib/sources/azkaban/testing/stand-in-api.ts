import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as bodyOf } from 'node:stream/consumers';
import type { Instant } from '../../../model/time';
import { STATUS, type StandInAzkaban } from './stand-in';

export const ACCOUNT = { username: 'rerunway', password: 'canary-pass&word' };

type Fields = Record<string, string>;
/** An object is JSON and a string a page, both inside HTTP 200. A number is a proxy's status. */
export type Answer = object | string | number | null;

/** A stand-in for Azkaban's web server, on loopback. A null answer closes the connection. */
export class StandInAzkabanApi {
  /** The fields of every start that was accepted. */
  readonly starts: Fields[] = [];
  /** `METHOD /path?query` of every request. */
  readonly requests: string[] = [];
  readonly sessions = new Set<string>();
  /** Stands between a call and the scheduler: `take` may be called or not. */
  fault: ((take: () => Promise<Answer>) => Promise<Answer> | Answer) | null = null;
  /** As behind a proxy that drops the header which asks for JSON. */
  showsLoginPage = false;
  url = '';
  private readonly server = createServer(async (request, response) => {
    const answer = await this.answer(request);
    if (answer === null) response.destroy();
    else if (typeof answer === 'number') response.writeHead(answer).end();
    else response.end(typeof answer === 'string' ? answer : JSON.stringify(answer));
  });

  constructor(
    private readonly azkaban: StandInAzkaban,
    private readonly now: () => Instant,
  ) {}

  async listen(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async answer(request: IncomingMessage): Promise<Answer> {
    this.requests.push(`${request.method} ${request.url}`);
    const fields = Object.fromEntries(new URLSearchParams(await bodyOf(request)));
    if (fields.action === 'login') {
      if (fields.username !== ACCOUNT.username || fields.password !== ACCOUNT.password)
        return { error: 'Incorrect Login. Username/Password not found.' };
      const id = randomUUID();
      this.sessions.add(id);
      return { status: 'success', 'session.id': id };
    }
    if (!this.sessions.has(fields['session.id'] ?? '')) {
      return request.headers['x-requested-with'] === 'XMLHttpRequest' && !this.showsLoginPage
        ? { status: 'error', message: 'Invalid Session. Need to re-login', action: 'login' }
        : '<html><form id="login-form" role="form"></form></html>';
    }
    const take = (): Promise<Answer> => this.perform(fields);
    return this.fault ? this.fault(take) : take();
  }

  private async perform(fields: Fields): Promise<Answer> {
    const { azkaban } = this;
    const { ajax, project = '', flow = '', concurrentOption = 'skip' } = fields;
    if (ajax === 'resumeFlow') {
      await azkaban.update(Number(fields.execid), `status = ${STATUS.running}`);
      return {};
    }
    if (ajax !== 'executeFlow') return {};
    const known = azkaban.projects.get(project);
    if (!known) return { error: `Project '${project}' doesn't exist.` };
    if (azkaban.locked.has(`${project}/${flow}`))
      return { execid: -1, message: `Flow ${flow} for project ${project} is locked.` };
    const going = [...azkaban.live.values()].some(
      (it) => it.project.id === known.id && it.flow === flow,
    );
    if (going && concurrentOption === 'skip')
      return { execid: -1, error: `Flow ${flow} is already running. Skipping execution.` };

    const overrides = Object.entries(fields).flatMap(([field, value]) => {
      const name = /^flowOverride\[(.*)\]$/.exec(field)?.[1];
      return name ? [[name, value]] : [];
    });
    const options = {
      flowParameters: Object.fromEntries(overrides),
      disabled: JSON.parse(fields.disabled ?? '[]'),
      concurrentOption,
    };
    this.starts.push(fields);
    const start = { user: ACCOUNT.username, options };
    const execid = await azkaban.submit(project, flow, this.now(), start);
    return {
      project,
      flow,
      execid,
      message: `Execution queued successfully with exec id ${execid}`,
    };
  }
}
