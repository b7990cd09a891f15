import { SECOND } from '../model/time';

const HANDSHAKE_FAILURE = /CERT|^UNABLE_TO_|^ERR_SSL_WRONG_VERSION|^UND_ERR_CONNECT_TIMEOUT$/;

type NetworkError = NodeJS.ErrnoException & { errors?: NetworkError[] };

/** `unreachable`: the request never left this machine. `unknown`: it may have arrived. */
export interface NoReply {
  kind: 'unreachable' | 'unknown';
  message: string;
}

function neverConnected({ errors, syscall, code = '' }: NetworkError): boolean {
  if (errors) return errors.every(neverConnected);
  return syscall === 'connect' || syscall === 'getaddrinfo' || HANDSHAKE_FAILURE.test(code);
}

/** One call to a scheduler's API, never repeated or redirected. `name` is for messages. */
export async function exchange(
  name: string,
  url: string,
  init: RequestInit & { headers?: Record<string, string> },
  timeoutMs: number,
): Promise<{ status: number; body: string } | NoReply> {
  let request: Request;
  try {
    // On a kept connection that has gone dead, nobody could tell whether a request arrived.
    const headers = { ...init.headers, connection: 'close' };
    request = new Request(url, { ...init, headers, redirect: 'manual', cache: 'no-store' });
  } catch {
    // The error itself would quote them.
    const why = 'the address holds a password, or the token holds characters that no token has';
    return { kind: 'unreachable', message: `Cannot call ${name}: ${why}.` };
  }
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(request, { signal });
    return { status: response.status, body: await response.text() };
  } catch (error) {
    const cause = ((error as Error).cause ?? error) as NetworkError;
    if (!signal.aborted && neverConnected(cause))
      return { kind: 'unreachable', message: `Cannot reach ${name} (${cause.code}).` };
    const what = signal.aborted
      ? `did not answer within ${timeoutMs / SECOND} s`
      : 'closed the connection without an answer';
    return { kind: 'unknown', message: `${name} ${what}.` };
  }
}
