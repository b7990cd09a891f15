import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Validator } from '@seriousme/openapi-schema-validator';
import { z } from 'zod';
import { CALLS, type Call } from '../lib/openapi/calls';
import { errorReply } from '../lib/openapi/replies';
import { expect, test } from './support/server';

const ROUTES = path.join(import.meta.dirname, '../app/api/v1');
const DESCRIPTION = '/api/v1/openapi.json';

test('the description is valid OpenAPI, and has every route and method', async ({ request }) => {
  const document = await (await request.get(DESCRIPTION)).json();
  expect(await new Validator().validate(document)).toEqual({ valid: true });

  const served = readdirSync(ROUTES, { recursive: true, encoding: 'utf8' })
    .filter((file) => path.basename(file) === 'route.ts' && !file.includes('...unknown'))
    .flatMap((file) => {
      const source = readFileSync(path.join(ROUTES, file), 'utf8');
      const route = path.dirname(file).replace(/\[(\w+)\]/g, '{$1}');
      const methods = new Set(source.match(/\b(GET|POST|PUT|PATCH|DELETE)\b/g));
      return [...methods].map((method) => `${method.toLowerCase()} /${route}`);
    });
  const described = Object.entries(document.paths).flatMap(([route, item]) =>
    Object.keys(item as object).map((method) => `${method} ${route}`),
  );
  expect(described.sort(), 'Describe it in lib/openapi/calls.ts').toEqual(served.sort());
});

test('its parameters are those that the calls validate', async ({ request }) => {
  const { paths } = await (await request.get(DESCRIPTION)).json();
  expect(paths['/runs'].get.parameters).toMatchObject([
    { name: 'date', in: 'query', required: false },
    { name: 'project', required: false, schema: { type: 'array', items: { type: 'string' } } },
    { name: 'status', schema: { items: { enum: expect.arrayContaining(['missed']) } } },
    { name: 'limit', required: false, schema: { type: 'integer', minimum: 1, default: 1000 } },
    { name: 'cursor', required: false },
  ]);
  expect(paths['/cron'].get.parameters[0]).toMatchObject({ name: 'expr', required: true });
  expect(paths['/plans/{id}/log'].get.parameters[0]).toMatchObject({ name: 'id', in: 'path' });
  const { schema } = paths['/lineage'].post.requestBody.content['application/json'];
  expect(schema.required).toEqual(['taskType', 'script']);
});

test('every call replies as described', async ({ ownServer }) => {
  const { url } = await ownServer();
  const read = async (route: string, init?: RequestInit) =>
    (await fetch(`${url}/api/v1${route}`, init)).json();
  const { paths } = await read('/openapi.json');
  const { id } = await read('/plans', { method: 'POST', body: '{}' });
  const { revision, steps } = await read(`/plans/${id}`);
  const stepId = steps[0].id;
  const queries: Record<string, string> = {
    '/cron': 'expr=0 0 2 * * ? * ignored',
    '/parameters': 'input=$[yyyyMMdd-1]&scheduleTime=2026-06-01 02:00:00&zone=UTC',
    '/plans/choices': 'kind=workflow&q=orders',
  };
  const script = 'hive -e "insert overwrite table dw.a select * from ods.a"; java -jar a.jar';
  const bodies: Record<string, object> = {
    '/lineage': { taskType: 'SHELL', script },
    '/plans/{id}/commands': {
      by: 'Ada',
      seen: revision,
      command: { kind: 'tick', stepIds: [stepId] },
    },
  };

  for (const [route, { method, reply }] of Object.entries<Call>(CALLS)) {
    const filled = route.replace('{id}', id).replace('{stepId}', encodeURIComponent(stepId));
    const response = await fetch(`${url}/api/v1${filled}?${queries[route] ?? ''}`, {
      method,
      body: method === 'POST' ? JSON.stringify(bodies[route] ?? {}) : undefined,
    });
    expect(response.status, route).toBe(200);
    const { content } = paths[route][method.toLowerCase()].responses[200];
    const [type = ''] = response.headers.get('content-type')!.split(';');
    expect(Object.keys(content), route).toContain(type);
    if (Array.isArray(reply)) {
      await response.body?.cancel();
      continue;
    }
    const body = await response.json();
    expect(z.fromJSONSchema(content[type].schema).safeParse(body).error, route).toBeUndefined();
    // Parsing drops any field that is not described.
    expect(reply.parse(body), route).toEqual(body);
  }
});

test('a wrong method gets the one error shape, and the right one’s name', async ({ request }) => {
  for (const [method, route, allow] of [
    ['POST', '/runs', 'GET, HEAD, OPTIONS'],
    ['DELETE', '/plans/abc/log', 'GET, HEAD, OPTIONS'],
    ['GET', '/lineage', 'POST, OPTIONS'],
  ]) {
    const response = await request.fetch(`/api/v1${route}`, { method });
    expect([response.status(), response.headers().allow]).toEqual([405, allow]);
    expect(errorReply.parse(await response.json()).error.code).toBe('wrong-method');
  }
  expect((await request.head('/api/v1/health')).status()).toBe(200);
});

test('an unknown project is refused, not answered with no runs', async ({ request }) => {
  for (const route of ['runs', 'export']) {
    const response = await request.get(`/api/v1/${route}?project=intraday&project=intrady`);
    expect(response.status()).toBe(422);
    expect((await response.json()).error).toEqual({
      code: 'unknown-name',
      message: expect.stringContaining('"intrady"'),
    });
  }
});
