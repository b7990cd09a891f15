import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isoInstant, MINUTE } from '../../model/time';
import { testEngines } from '../../testing/databases';
import type { Order } from '../commander';
import { runsOf } from './testing/expected';
import { Site, VERSIONS } from './testing/site';

const PASSWORD = 'canary-pass';

/** The recorded outage, with a stand-in for the API. The live test sends the same calls to real ones. */
async function outage(version: string, engine: Parameters<typeof Site.open>[0]) {
  const calls: { url?: string; authorization?: string; body: unknown }[] = [];
  const api = { answer: (response: ServerResponse): unknown => response.end('{}') };
  const server = createServer(async (request, response) => {
    const body: unknown = JSON.parse(await text(request));
    if (request.url === '/auth/token') return void response.end('{"access_token":"a.b.c"}');
    calls.push({ url: request.url, authorization: request.headers.authorization, body });
    api.answer(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const site = await Site.open(engine, version);
  const watcher = await site.watchOutage({
    api: `http://127.0.0.1:${(server.address() as AddressInfo).port}/api/v1/`,
    ...{ username: 'ops', password: PASSWORD },
  });
  const order = (action: Order['action'], dagId: string): Order => {
    const { workflowCode, slot, instance } = runsOf(watcher.snapshot, dagId)[0]!;
    return { id: 'x', action, workflowCode, slot, instanceId: instance?.id ?? null };
  };
  return { site, calls, api, server, order, commander: watcher.monitor.commanderOf('af~report')! };
}

const cases = testEngines().flatMap((engine) => VERSIONS.map((it) => [it, engine] as const));

describe.each(cases)('orders for Airflow %s, on %s', (version, engine) => {
  const is3 = version >= '3';

  test('each is one call that leaves nothing to a default', async () => {
    const { site, calls, order, commander } = await outage(version, engine);
    const { gap } = site.recording;
    const orders = [
      order('recover', 'load_orders'),
      order('rerun', 'report'),
      order('backfill', 'skips_ahead'),
    ];
    for (const it of orders) expect(await commander.send(it)).toEqual({ kind: 'accepted' });
    const clear = {
      dag_run_id: expect.stringMatching(/^scheduled__/),
      dry_run: false,
      reset_dag_runs: true,
      ...(is3 && { run_on_latest_version: true }),
    };
    const [from, to] = [gap - MINUTE, gap].map(isoInstant);
    const authorization = is3 ? 'Bearer a.b.c' : `Basic ${btoa(`ops:${PASSWORD}`)}`;
    const call = (path: string, body: object): object => ({
      url: `/api/v${is3 ? 2 : 1}/dags/${path}`,
      authorization,
      body,
    });
    expect(calls).toEqual([
      call('load_orders/clearTaskInstances', { ...clear, only_failed: true }),
      call('report/clearTaskInstances', { ...clear, only_failed: false }),
      call('skips_ahead/dagRuns', {
        dag_run_id: 'rerunway__x',
        logical_date: from,
        data_interval_start: from,
        data_interval_end: to,
        ...(is3 && { run_after: to }),
      }),
    ]);

    await site.db.run(
      "UPDATE task_instance SET state = 'skipped', end_date = NULL WHERE task_id IN ('write', 'done', 'marker')",
    );
    await commander.send(orders[0]!);
    expect(calls[3]!.body).toEqual({
      ...clear,
      only_failed: false,
      task_ids: expect.toSatisfy((ids: string[]) => String(ids.sort()) === 'done,marker,write'),
    });
  });

  test('the database tells what stands in the way, and what became of an order', async () => {
    const { site, order, commander } = await outage(version, engine);
    const [recover, create] = [order('recover', 'load_orders'), order('backfill', 'skips_ahead')];
    const inspected = (...orders: Order[]): Promise<unknown[]> =>
      Promise.all(orders.map(async (it) => Object.values(await commander.inspect(it))[0]));
    expect(await inspected(recover, create)).toEqual(['0', '-1']);
    expect([await commander.trace(recover, '0'), await commander.trace(create, '-1')]).toEqual([
      'absent',
      'absent',
    ]);
    expect(
      await inspected(
        order('recover', 'report'),
        { ...recover, lastEndedAt: 1 },
        { ...recover, instanceId: 999 },
        { ...create, workflowCode: 'af~paused' },
        { ...create, workflowCode: "af~x' OR 1" },
      ),
    ).toEqual(['changed', 'changed', 'gone', 'offline', 'gone']);

    await site.replay('repaired');
    expect([await commander.trace(recover, '0'), await commander.trace(create, '-1')]).toEqual([
      'started',
      'started',
    ]);
    expect(await inspected(create)).toEqual(['changed']);
    await site.replay('down');
    expect(await inspected({ ...create, workflowCode: 'af~catches_up' })).toEqual(['under-way']);
  });

  test('a reply says whether it may have started, and holds no secret', async () => {
    const { calls, api, server, order, commander } = await outage(version, engine);
    const rerun = order('rerun', 'report');
    const replies = [];
    for (const [status, detail] of [
      [400, `bad ${PASSWORD}`],
      [409, { statement: 'INSERT' }],
      [401, ''],
      [429, ''],
      [502, ''],
    ] as const) {
      api.answer = (response) => response.writeHead(status).end(JSON.stringify({ detail }));
      replies.push(await commander.send(rerun));
    }
    api.answer = (response) => response.destroy();
    replies.push(await commander.send(rerun), await commander.send(rerun, () => false));
    expect(calls).toHaveLength(6);
    await once(server.close(), 'close');
    replies.push(await commander.send(rerun));
    expect(replies.map(({ kind }) => kind).join(' ')).toBe(
      'refused refused refused unreachable unknown unknown unreachable unreachable',
    );
    expect(JSON.stringify(replies)).not.toMatch(/canary|INSERT/);
  });
});
