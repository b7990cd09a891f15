import { z } from 'zod';
import { maskCredentials } from '../../../lineage/mask';
import { SECOND } from '../../../model/time';
import { exchange } from '../../http';

export type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';
/** Sent as a form. A field that is null or undefined is left out. */
export type Fields = Record<string, string | number | null | undefined>;
export type Credential = { token: string } | { sessionId: string };

export interface ApiProblem {
  kind:
    /** The request never left this machine. */
    | 'unreachable'
    /** It may have arrived, but no whole reply came back in time. */
    | 'no-reply'
    /** HTTP 401: the token or session is unknown or has expired, or its user is disabled. */
    | 'unauthorised'
    /** Any other status but 2xx. Redirects are not followed. */
    | 'http'
    /** A 2xx reply that is not the one expected of DolphinScheduler. */
    | 'malformed'
    /** DolphinScheduler's own error, which comes inside HTTP 200. */
    | 'error';
  /** The status for `http`, DolphinScheduler's code for `error`. */
  code?: number;
}

/** Its message is for people, and holds no password, token or session id. */
export class DsApiError extends Error {
  constructor(
    readonly problem: ApiProblem,
    message: string,
  ) {
    super(message);
  }
}

const envelope = z.object({
  code: z.number(),
  msg: z.string().nullish(),
  data: z.unknown().optional(),
});

export type ApiReply = z.infer<typeof envelope> & { status: number };

const TIMEOUT_MS = 30 * SECOND;
const LONGEST_MESSAGE = 300;

/** Form-encoded calls to DolphinScheduler's REST API. Nothing is ever sent twice. */
export class DsApi {
  // A true private field, so that logging the client cannot show it.
  readonly #credential: Credential | null;
  private readonly name: string;

  constructor(
    readonly apiUrl: string,
    credential: Credential | null = null,
    private readonly timeoutMs = TIMEOUT_MS,
  ) {
    this.#credential = credential;
    this.name = `DolphinScheduler's API at ${new URL(apiUrl).host}`;
  }

  /** The reply's data, checked against `shape`. Anything but `code` 0 throws a `DsApiError`. */
  async call<T>(method: Method, path: string, fields: Fields, shape: z.ZodType<T>): Promise<T> {
    const parsed = shape.safeParse(accepted(await this.send(method, path, fields)).data);
    if (!parsed.success) throw this.malformed();
    return parsed.data;
  }

  /** The reply whatever its `code`. Throws a `DsApiError` when there is none. */
  async send(method: Method, path: string, fields: Fields = {}): Promise<ApiReply> {
    const { status, body } = await this.request(method, path, fields);
    if (status === 401) {
      const message = `${this.name} refused the token or session. It may have expired, or its user may be disabled.`;
      throw new DsApiError({ kind: 'unauthorised' }, message);
    }
    if (status >= 300) {
      throw new DsApiError({ kind: 'http', code: status }, `${this.name} answered HTTP ${status}.`);
    }
    let reply: z.infer<typeof envelope>;
    try {
      reply = envelope.parse(JSON.parse(body));
    } catch {
      throw this.malformed();
    }
    // Its messages can quote the request.
    const secrets = [...Object.values(this.#credential ?? {}), fields.userPassword];
    const msg = secrets
      .filter(Boolean)
      .reduce<string>((text, secret) => text.replaceAll(String(secret), '***'), reply.msg ?? '');
    return { status, ...reply, msg: maskCredentials(msg.slice(0, LONGEST_MESSAGE)) };
  }

  private async request(
    method: Method,
    path: string,
    fields: Fields,
  ): Promise<{ status: number; body: string }> {
    const given = Object.entries(fields).filter(([, it]) => it !== null && it !== undefined);
    const form = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
    const url = this.apiUrl.replace(/\/+$/, '') + path;
    const inBody = method === 'POST' || method === 'PUT';
    const init = { method, headers: { ...this.#credential }, body: inBody ? form : undefined };
    const outcome = await exchange(
      this.name,
      inBody ? url : `${url}?${form}`,
      init,
      this.timeoutMs,
    );
    if ('status' in outcome) return outcome;
    const kind = outcome.kind === 'unknown' ? 'no-reply' : outcome.kind;
    throw new DsApiError({ kind }, outcome.message);
  }

  private malformed(): DsApiError {
    const message = `${this.name} did not answer as DolphinScheduler does. Its address usually ends in /dolphinscheduler.`;
    return new DsApiError({ kind: 'malformed' }, message);
  }
}

/** DolphinScheduler refuses with HTTP 200, so only the code in the body tells. */
export function accepted(reply: ApiReply): ApiReply {
  if (reply.code === 0) return reply;
  const message = `DolphinScheduler answered ${reply.code}: ${reply.msg}`;
  throw new DsApiError({ kind: 'error', code: reply.code }, message);
}
