import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Relay {
  apiUrl: string;
  /** Each call but a GET, as its method and the end of its path. */
  writes: string[];
  /** Sees each of those first, and may change its form or hold it up. */
  onWrite: (call: string, form: URLSearchParams) => void | Promise<void>;
  close(): void;
}

/** Passes the command's calls to the real server, so that a test can count and disturb them. */
export async function startRelay(apiUrl: string): Promise<Relay> {
  const server = createServer(async (request, response) => {
    const { method = 'GET', url = '', headers } = request;
    const form = new URLSearchParams(await text(request));
    if (method !== 'GET') {
      const call = `${method} ${url.split('/').at(-1)}`;
      relay.writes.push(call);
      await relay.onWrite(call, form);
    }
    const reply = await fetch(apiUrl + url, {
      method,
      headers: { token: String(headers.token) },
      body: method === 'GET' ? undefined : form,
    });
    response.writeHead(reply.status).end(await reply.text());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const relay: Relay = {
    apiUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    writes: [],
    onWrite: () => {},
    close: () => void server.close(),
  };
  return relay;
}
