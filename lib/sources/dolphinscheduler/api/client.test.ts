import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { inspect } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { logIn, whoAmI } from './account';
import { DsApi, type DsApiError } from './client';

const token = 'canary-3f9a';

async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/dolphinscheduler/`;
}

function answering(body: object): Promise<string> {
  return serve((_, response) => response.end(JSON.stringify(body)));
}

function failureOf(call: Promise<unknown>): Promise<DsApiError> {
  return call.then(
    () => Promise.reject(new Error('It succeeded')),
    (error) => error,
  );
}

it('gives up on a silent server without asking again', async () => {
  let requests = 0;
  const url = await serve(() => requests++);
  const error = await failureOf(new DsApi(url, { token }, 300).send('POST', '/x'));
  expect(error.problem).toEqual({ kind: 'no-reply' });
  expect(requests).toBeLessThanOrEqual(1);
});

it('does not carry the token through a redirect', async () => {
  const paths: unknown[] = [];
  const url = await serve((request, response) => {
    paths.push(request.url);
    response.writeHead(307, { location: '/elsewhere' }).end();
  });
  const error = await failureOf(new DsApi(url, { token }).send('POST', '/x'));
  expect(error.problem).toEqual({ kind: 'http', code: 307 });
  expect(paths).toEqual(['/dolphinscheduler/x']);
});

it('keeps secrets out of errors, even when the scheduler quotes them', async () => {
  const url = await answering({
    code: 10000,
    msg: `bad ${token}; jdbc:mysql://db?password=canary-2`,
  });
  const api = new DsApi(url, { token });
  const errors = [
    await failureOf(whoAmI(api)),
    await failureOf(logIn(url, 'li', token)),
    await failureOf(whoAmI(new DsApi(url, { token: `${token}\n密码` }))),
    await failureOf(whoAmI(new DsApi(url.replace('//', `//li:${token}@`)))),
  ];
  expect(errors.map(({ problem }) => problem.kind)).toEqual([
    'error',
    'error',
    'unreachable',
    'unreachable',
  ]);
  expect(inspect([errors, api], { depth: null })).not.toContain('canary');
});

it('leaves the password’s hash out of an account', async () => {
  const account = { id: 1, userName: 'li', userType: 'GENERAL_USER' };
  const url = await answering({ code: 0, data: { ...account, userPassword: 'hash' } });
  expect(await whoAmI(new DsApi(url, { token }))).toEqual(account);
});
