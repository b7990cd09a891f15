import { expect, test } from 'vitest';
import { clientAddress, foreignPart, returnPath } from './requests';

const SERVERS = {
  loopback: { listensOn: '127.0.0.1', publicUrl: null },
  network: { listensOn: '0.0.0.0', publicUrl: null },
  proxied: { listensOn: '0.0.0.0', publicUrl: new URL('https://plan.example.com') },
};

test.each<[keyof typeof SERVERS, string, string | null, string | null]>([
  ['loopback', '127.0.0.1:3000', null, null],
  ['loopback', 'LOCALHOST:8080', 'http://localhost:8080', null],
  ['loopback', '[::1]:3000', 'http://[::1]:3000', null],
  ['loopback', 'other.example:3000', null, 'host'],
  ['loopback', 'localhost.other.example', null, 'host'],
  ['loopback', 'other.example@localhost', null, 'host'],
  ['loopback', '10.1.2.3:3000', null, 'host'],
  ['loopback', '', null, 'host'],
  ['loopback', 'localhost:3000', 'http://localhost:4000', 'origin'],
  ['loopback', 'localhost:3000', 'null', 'origin'],
  ['network', '10.1.2.3:3000', 'http://10.1.2.3:3000', null],
  ['network', '10.1.2.3:3000', 'http://10.1.2.4:3000', 'origin'],
  ['network', 'other.example:3000', 'http://other.example:3000', 'host'],
  ['proxied', 'plan.example.com', 'https://plan.example.com', null],
  ['proxied', '127.0.0.1:3000', 'https://plan.example.com', null],
  ['proxied', 'plan.example.com', 'http://plan.example.com', 'origin'],
  ['proxied', 'plan.example.com', 'https://wiki.example.com', 'origin'],
  ['proxied', '10.1.2.3:3000', null, 'host'],
])('%s server, Host %j, Origin %j: foreign is %s', (server, host, origin, foreign) => {
  const headers = new Headers({ host, ...(origin && { origin }) });
  expect(foreignPart(headers, SERVERS[server])).toBe(foreign);
});

test('a forwarded address counts only as far as there are proxies', () => {
  const headers = new Headers({ 'x-forwarded-for': 'made-up, 192.0.2.7, 10.0.0.1' });
  expect([0, 1].map((proxies) => clientAddress(headers, proxies))).toEqual([
    '10.0.0.1',
    '192.0.2.7',
  ]);
});

test('after signing in, people return only to a page of ours', () => {
  expect(returnPath('/plans/new?from=2026-06-01')).toBe('/plans/new?from=2026-06-01');
  const others = [
    'https://other.example/',
    '//other.example',
    '/\\other.example',
    '/.//other.example',
  ];
  for (const asked of [...others, '/\t/other.example', 'javascript:1', '/sign-in', ['/a'], null])
    expect(returnPath(asked)).toBe('/');
});
