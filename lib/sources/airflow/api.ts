import { z } from 'zod';
import { maskCredentials } from '../../lineage/mask';
import { SECOND } from '../../model/time';
import type { Reply } from '../commander';
import { exchange } from '../http';
import type { SourceOptions } from '../source';

type Failure = Exclude<Reply, { kind: 'accepted' }>;

const TIMEOUT_MS = 30 * SECOND;
const LONGEST_MESSAGE = 300;
const JSON_BODY = { 'content-type': 'application/json', accept: 'application/json' };

/** Of a conflict, Airflow 3 gives an object full of SQL, which is passed over. */
const answerSchema = z.object({
  access_token: z
    .string()
    .regex(/^[\w.=+/-]+$/)
    .optional(),
  detail: z.string().optional().catch(undefined),
});
type Answer = z.infer<typeof answerSchema>;

/** Airflow's REST API: HTTP Basic for version 2, a token for version 3. Nothing is sent twice. */
export class AirflowApi {
  // A true private field, so that logging the client cannot show it.
  readonly #account: { username: string; password: string };
  private readonly base: string;
  private readonly name: string;

  constructor(
    { apiUrl, username = '', password = '' }: SourceOptions,
    private readonly is3: boolean,
  ) {
    this.#account = { username, password };
    this.base = siteOf(apiUrl ?? '');
    this.name = `Airflow at ${new URL(this.base).host}`;
  }

  /** A POST when there is a body. */
  async call(path: string, body?: object, inTime?: () => boolean): Promise<Reply> {
    const authorization = await this.authorization();
    if (typeof authorization !== 'string') return authorization;
    if (inTime?.() === false)
      return { kind: 'unreachable', message: 'It was held up for too long to be sent.' };
    const answer = await this.request(`/api/v${this.is3 ? 2 : 1}${path}`, body, { authorization });
    return 'kind' in answer ? answer : { kind: 'accepted' };
  }

  /** A token is fetched for each call, so none is ever found expired. */
  private async authorization(): Promise<string | Failure> {
    const { username, password } = this.#account;
    if (!this.is3) return `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
    const answer = await this.request('/auth/token', this.#account);
    // However a login fails, nothing has been started.
    if ('kind' in answer)
      return answer.kind === 'unknown' ? { ...answer, kind: 'unreachable' } : answer;
    const message = `${this.name} gave no token.`;
    return answer.access_token ? `Bearer ${answer.access_token}` : { kind: 'refused', message };
  }

  private async request(path: string, body?: object, headers = {}): Promise<Answer | Failure> {
    const reply = await exchange(
      this.name,
      this.base + path,
      {
        method: body ? 'POST' : 'GET',
        headers: { ...JSON_BODY, ...headers },
        body: JSON.stringify(body),
      },
      TIMEOUT_MS,
    );
    if ('kind' in reply) return reply;
    const { status } = reply;
    const answer = answerIn(reply.body);
    if (status < 300)
      return answer ?? { kind: 'unknown', message: `${this.name} did not answer as Airflow does.` };
    const kind = status === 429 ? 'unreachable' : status < 500 ? 'refused' : 'unknown';
    return {
      kind,
      message: `${this.name} answered HTTP ${status}. ${this.reason(status, answer)}`.trim(),
    };
  }

  private reason(status: number, answer: Answer | null): string {
    const { username, password } = this.#account;
    if (status === 409) return 'A run with that logical date exists already.';
    if (status === 401 || status === 403) {
      const backend = this.is3 ? '' : ', and that [api] auth_backends has basic_auth';
      return `Check the password and the role of ${username}${backend}.`;
    }
    const detail = status < 500 ? (answer?.detail ?? '') : '';
    return maskCredentials(detail.replaceAll(password, '***')).slice(0, LONGEST_MESSAGE);
  }
}

function answerIn(body: string): Answer | null {
  try {
    return answerSchema.parse(JSON.parse(body));
  } catch {
    return null;
  }
}

/** People give the address of the pages, or that of the API below it. */
export function siteOf(apiUrl: string): string {
  return apiUrl.replace(/(\/api\/v[12])?\/*$/, '');
}
