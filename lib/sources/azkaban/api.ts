import { z } from 'zod';
import { maskCredentials } from '../../lineage/mask';
import { SECOND } from '../../model/time';
import type { Reply } from '../commander';
import { exchange } from '../http';
import type { SourceOptions } from '../source';

const TIMEOUT_MS = 30 * SECOND;
const LONGEST_MESSAGE = 300;

const answerSchema = z.object({
  status: z.string().optional(),
  error: z.string().optional(),
  message: z.string().optional(),
  execid: z.number().optional(),
  'session.id': z.string().optional(),
});

/** Azkaban reports failures in HTTP 200, in any of these fields. */
export type Answer = z.infer<typeof answerSchema>;
export type Failure = Exclude<Reply, { kind: 'accepted' }>;

const EXPIRED = 'expired';

/** Azkaban's ajax API. Everything is a POST, because it logs query strings. */
export class AzkabanApi {
  // True private fields, so that logging the client cannot show them.
  readonly #account: { username: string; password: string };
  #session: Promise<string | Failure> | null = null;
  private readonly base: string;
  private readonly name: string;

  constructor(
    { apiUrl, username = '', password = '' }: SourceOptions,
    private readonly timeoutMs = TIMEOUT_MS,
  ) {
    this.#account = { username, password };
    this.base = (apiUrl ?? '').replace(/\/+$/, '');
    this.name = `Azkaban at ${new URL(this.base).host}`;
  }

  /** Null when the account can log in. */
  async loginFailure(): Promise<Failure | null> {
    const session = await this.session();
    return typeof session === 'string' ? null : session;
  }

  /** It is sent again only when Azkaban turned it away unread, for want of a session. */
  async call(fields: Record<string, string>, inTime?: () => boolean): Promise<Answer | Failure> {
    for (let tries = 0; tries < 2; tries++) {
      const pending = this.session();
      const session = await pending;
      if (typeof session !== 'string') return session;
      if (inTime?.() === false)
        return { kind: 'unreachable', message: 'It was held up for too long to be sent.' };
      const answer = await this.post('/executor', { ...fields, 'session.id': session });
      if (answer !== EXPIRED) return answer;
      if (this.#session === pending) this.#session = null;
    }
    return { kind: 'unreachable', message: `${this.name} forgot the session as soon as it began.` };
  }

  /** One is shared, since Azkaban can cap the sessions of a user. */
  private session(): Promise<string | Failure> {
    this.#session ??= this.logIn().then((session) => {
      if (typeof session !== 'string') this.#session = null;
      return session;
    });
    return this.#session;
  }

  private async logIn(): Promise<string | Failure> {
    const reply = await this.post('/', { action: 'login', ...this.#account });
    const answer: Answer | Failure = reply === EXPIRED ? {} : reply;
    // However a login fails, nothing has been started.
    if ('kind' in answer) return { ...answer, kind: 'unreachable' };
    const why = answer.error ?? answer.message ?? 'no reason given';
    const message = `${this.name} refused the login of ${this.#account.username}: ${why}`;
    return answer['session.id'] ?? { kind: 'refused', message };
  }

  private async post(
    path: string,
    fields: Record<string, string>,
  ): Promise<Answer | Failure | typeof EXPIRED> {
    const reply = await exchange(
      this.name,
      this.base + path,
      {
        method: 'POST',
        headers: { 'x-requested-with': 'XMLHttpRequest' },
        body: new URLSearchParams(fields),
      },
      this.timeoutMs,
    );
    if ('kind' in reply) return reply;
    const { status, body } = reply;
    if (status !== 200) {
      const kind = status >= 400 && status < 500 ? 'refused' : 'unknown';
      return { kind, message: `${this.name} answered HTTP ${status}.` };
    }
    // The login page is the answer where a proxy drops the header above.
    if (body.includes('id="login-form"')) return EXPIRED;
    let answer: Answer;
    try {
      answer = answerSchema.parse(JSON.parse(body));
    } catch {
      return { kind: 'unknown', message: `${this.name} did not answer as Azkaban does.` };
    }
    if (answer.error === 'session' || answer.message?.startsWith('Invalid Session')) return EXPIRED;
    const secrets = [fields.password, fields['session.id']];
    const shown = (text?: string): string | undefined =>
      text &&
      maskCredentials(
        secrets.reduce<string>((it, secret) => (secret ? it.replaceAll(secret, '***') : it), text),
      ).slice(0, LONGEST_MESSAGE);
    return { ...answer, error: shown(answer.error), message: shown(answer.message) };
  }
}
