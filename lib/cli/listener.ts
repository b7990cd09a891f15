import { once } from 'node:events';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import { isIPv6 } from 'node:net';
import { SECOND } from '../model/time';
import type { Address } from './address';

/** Longer than a proxy's usual minute, or the proxy would reuse a connection that is being closed. */
const KEEP_ALIVE = 65 * SECOND;
const DRAIN = 5 * SECOND;
const SWEEP = 50;

const CAUSES: Record<string, string> = {
  EADDRINUSE: 'the port is in use. Stop what is using it, or set PORT to another.',
  EACCES: 'this user may not open that port. Set PORT to 1024 or above.',
  EADDRNOTAVAIL: 'HOST is not an address of this machine.',
  ENOTFOUND: 'HOST is not a known name.',
};

export interface Listener {
  url: string;
  /** Takes no more requests, ends event streams, and gives other replies a few seconds to finish. */
  close(): Promise<void>;
}

export async function listen({ host, port }: Address, handle: RequestListener): Promise<Listener> {
  const replies = new Set<ServerResponse>();
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE }, (request, reply) => {
    replies.add(reply);
    reply.once('close', () => replies.delete(reply));
    // As a proxy would. Next keeps a header that came with the request, which anyone can send.
    const hops = [request.headers['x-forwarded-for'], request.socket.remoteAddress];
    request.headers['x-forwarded-for'] = hops.filter(Boolean).join(', ');
    handle(request, reply);
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new Error(`Cannot listen on ${host}:${port}: ${CAUSES[code] ?? message}`);
  }

  function sweep(): void {
    for (const reply of replies) {
      if (String(reply.getHeader('content-type')).startsWith('text/event-stream')) reply.destroy();
    }
    server.closeIdleConnections();
  }

  // A wildcard is not an address to visit.
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
  return {
    url: `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`,
    async close(): Promise<void> {
      const sweeping = setInterval(sweep, SWEEP);
      const deadline = setTimeout(() => server.closeAllConnections(), DRAIN);
      await once(server.close(), 'close');
      clearInterval(sweeping);
      clearTimeout(deadline);
    },
  };
}
