import { EventEmitter, once } from 'node:events';
import type { ServerResponse } from 'node:http';
import getPort from 'get-port';
import { expect, it, onTestFinished } from 'vitest';
import { listeningAddress } from './address';
import { listen } from './listener';

const host = '127.0.0.1';

it('listens on loopback unless told otherwise, and refuses what is not a port', () => {
  expect(listeningAddress({ HOST: '' })).toEqual({ host, port: 3000 });
  for (const PORT of ['http', '0', '80.5', '70000']) {
    expect(() => listeningAddress({ PORT })).toThrow('PORT must be a number from 1 to 65535');
  }
});

it('says that a port is in use', async () => {
  const address = { host, port: await getPort({ host }) };
  onTestFinished((await listen(address, () => {})).close);
  await expect(listen(address, () => {})).rejects.toThrow(`${address.port}: the port is in use`);
});

it('on closing ends event streams, refuses new requests, and finishes one under way', async () => {
  const arrivals = new EventEmitter();
  const listener = await listen({ host, port: await getPort({ host }) }, (request, reply) => {
    if (request.url === '/tick') return void arrivals.emit('tick', reply);
    reply.setHeader('Content-Type', 'text/event-stream; charset=utf-8').write('data: 1\n\n');
  });
  const events = await fetch(`${listener.url}/events`);
  const tick = fetch(`${listener.url}/tick`);
  const [reply] = (await once(arrivals, 'tick')) as [ServerResponse];

  const closed = listener.close();
  await expect(events.text()).rejects.toThrow();
  await expect(fetch(listener.url)).rejects.toMatchObject({ cause: { code: 'ECONNREFUSED' } });
  reply.end('saved');

  expect(await (await tick).text()).toBe('saved');
  await closed;
});
