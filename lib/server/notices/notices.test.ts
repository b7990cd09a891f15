import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { daySpan, HOUR, MINUTE } from '../../model/time';
import { addNotices } from '../../store/notices';
import { emptyStoreUrl, STORE_TEST_ENGINES, testStore } from '../../testing/stores';
import { chainWorld } from '../../testing/worked-plan';
import { at, TODAY } from '../../testing/world';
import { log } from '../log';
import { Ledger } from '../plans/ledger';
import { savePlan } from '../plans/plans';
import { handleRequest } from '../plans/requests';
import { Room } from '../plans/room';
import { planNotices } from './events';
import { Notifier } from './notifier';
import { deliverDue } from './outbox';
import { post } from './post';
import { parseWebhook } from './settings';
import { compose } from './wording';

const ZONE = 'Asia/Shanghai';
const VOICE = { language: 'zh', zone: ZONE, publicUrl: new URL('https://r.example'), mode: 'live' };
const failure = (workflow) => ({
  ...{ event: 'step-failed', planId: 'p', workflow, project: '数仓' },
  ...{ slot: at('02:00'), cause: 'failed' },
});

/** A local receiver that answers with each of `replies` in turn, and then with success. */
async function receiver(kind, { replies = [], environment = {} } = {}) {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ url: new URL(request.url, 'http://here'), body: await json(request) });
    const reply = replies.shift() ?? { status: 200, body: { errcode: 0 } };
    if (reply === 'drop') return void request.socket.destroy();
    response.writeHead(reply.status, reply.headers).end(JSON.stringify(reply.body ?? {}));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}/hook?key=canary-key`;
  const variables = { RERUNWAY_WEBHOOK: url, RERUNWAY_WEBHOOK_KIND: kind, ...environment };
  return { received, webhook: parseWebhook(variables) };
}

test.each([
  ['wecom', { msgtype: 'text', text: { content: '＜!channel＞ & co' } }],
  ['dingtalk', { msgtype: 'text', text: { content: '＜!channel＞ & co' } }],
  ['feishu', { msg_type: 'text', content: { text: '＜!channel＞ & co' } }],
  ['slack', { text: '&lt;!channel&gt; &amp; co', mrkdwn: false }],
  ['json', { event: 'any', text: '<!channel> & co' }],
])('%s gets its own form, in which a name stays text', async (kind, body) => {
  const { received, webhook } = await receiver(kind);
  const message = { text: '<!channel> & co', data: { event: 'any' } };
  expect(await post(webhook, message, 0)).toEqual({ kind: 'sent' });
  expect(received.map((it) => it.body)).toEqual([body]);
});

test('DingTalk and Feishu are signed each in its own way', async () => {
  const environment = { RERUNWAY_WEBHOOK_SECRET: 'SECabc' };
  const [ding, feishu] = [
    await receiver('dingtalk', { environment }),
    await receiver('feishu', { environment }),
  ];
  for (const { webhook } of [ding, feishu])
    await post(webhook, { text: 'x', data: {} }, 1700000000500);

  expect(Object.fromEntries(ding.received[0].url.searchParams)).toEqual({
    key: 'canary-key',
    timestamp: '1700000000500',
    sign: createHmac('sha256', 'SECabc').update('1700000000500\nSECabc').digest('base64'),
  });
  expect(feishu.received[0].body).toMatchObject({
    timestamp: '1700000000',
    sign: createHmac('sha256', '1700000000\nSECabc').update('').digest('base64'),
  });
});

test('the kind and language follow from a known address', () => {
  const of = (url) => parseWebhook({ RERUNWAY_WEBHOOK: url });
  expect(of('https://qyapi.weixin.qq.com/send?key=1')).toMatchObject({
    kind: 'wecom',
    language: 'zh',
  });
  expect(of('https://other.example/')).toMatchObject({ kind: 'json', language: 'en' });
  expect(of('')).toBeNull();
  expect(() => of('https://:canary@other.example/')).toThrow(/^(?!.*canary).*password/);
  expect(() => of('canary')).toThrow(/^(?!.*canary).*RERUNWAY_WEBHOOK/);
});

test('a flood of failures is one message that fits WeCom, with the plan’s end on top', () => {
  const end = { event: 'plan-finished', planId: 'p', dates: [TODAY, TODAY], steps: 300, done: 100 };
  const events = Array.from({ length: 199 }, (_, i) => failure(`订单明细${'表'.repeat(i)}`));
  const { text } = compose([...events, { ...end, allClear: false }], VOICE);

  expect(Buffer.byteLength(text)).toBeLessThan(2048);
  expect(text).toMatch(
    /^Rerunway\n尚未解除警报.*100\/300.*\n运行失败：订单明细（数仓，\d\d-\d\d 02:00 UTC\+8）/,
  );
  expect(text).toMatch(/另有 1\d\d 条。\nhttps:\/\/r.example\/plans\/p$/);
});

test('a run’s end is not told as unfinished by a server that cannot judge the plan', () => {
  const told = (verified, fresh, closed = null) => {
    const tally = { total: 2, verified, ticked: 0, skipped: 0, contradicted: 0 };
    const details = { closed, caveats: { lacks: [] }, title: { dates: [TODAY, TODAY] } };
    const outlook = fresh ? { additions: { count: 0 }, unknownSlots: 0 } : null;
    const entries = [{ kind: 'run-end', revision: 5 }];
    const notices = planNotices({ plan: { id: 'p', tally, details } }, entries, { fresh, outlook });
    return notices.map(({ event }) => event.allClear);
  };
  expect([told(2, true), told(1, false)]).toEqual([[true], [false]]);
  expect([told(2, false), told(2, false, { by: 'Ops', at: 0 })]).toEqual([[], []]);
});

describe.each(STORE_TEST_ENGINES)('%s', (engine) => {
  async function outbox(replies) {
    const store = await testStore(await emptyStoreUrl(engine));
    const { received, webhook } = await receiver('wecom', { replies });
    await addNotices(store, [{ key: 'one', event: failure('a') }], 0);
    const deliver = (time) =>
      deliverDue({ store, webhook, compose: (it) => compose(it, VOICE) }, time);
    return { received, deliver };
  }

  test('a refusal, also inside HTTP 200, is tried again later, and the address is not logged', async () => {
    const logged = vi.spyOn(log, 'error').mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    const { received, deliver } = await outbox([
      { status: 200, body: { errcode: 45009, errmsg: 'canary-key' } },
      { status: 307, headers: { Location: '/elsewhere' } },
    ]);
    const counts = [];
    for (const time of [0, 1000, MINUTE, HOUR, 2 * HOUR]) {
      await deliver(time);
      counts.push(received.length);
    }
    expect(counts).toEqual([1, 1, 2, 3, 3]);
    expect(JSON.stringify(logged.mock.calls)).toMatch(/^(?!.*canary).*45009.*307/);
  });

  test('a message whose reply was lost is not sent again', async () => {
    const { received, deliver } = await outbox(['drop']);
    await deliver(0);
    await deliver(HOUR);
    expect(received).toHaveLength(1);
  });

  /** Two servers on a real store, with a stand-in monitor that reads the world. */
  async function servers(world) {
    const store = await testStore(await emptyStoreUrl(engine));
    const status = { ready: true, fresh: true };
    const monitor = {
      ...{ sourceId: 'one', status: () => status, statusOf: () => status, demo: () => null },
      ...{ snapshot: async () => world.snapshot(), reloadDecisions: async () => {} },
      ...{ subscribe: () => () => {}, linkTo: () => null, commanderOf: () => null },
    };
    const around = { store, monitor, now: () => world.now };
    const { received, webhook } = await receiver('json');
    const notifiers = [0, 1].map(() => new Notifier(around, webhook, VOICE));
    onTestFinished(() => Promise.all(notifiers.map((it) => it.stop())));
    const id = await savePlan(around, world.snapshot(), { span: daySpan(TODAY, ZONE) }, null);
    const room = new Room(await Ledger.load(store, 'one', id), around, () => {});
    onTestFinished(() => room.close());
    async function told() {
      await room.enter();
      await Promise.all(notifiers.map((it) => it.flush()));
      return received.splice(0).map(({ body }) => body);
    }
    return { id, room, status, told };
  }

  test('a failed rerun and a finished plan are each told once', async () => {
    const world = chainWorld().fail('a', '01:00');
    const { id, room, status, told } = await servers(world);
    expect(await told()).toEqual([]);

    world.rerun('a', '01:00', { state: 'failed', start: '08:05', end: '08:10' }).now = at('08:15');
    expect(await told()).toMatchObject([
      {
        event: 'step-failed',
        workflow: 'a',
        slot: new Date(at('01:00')).toISOString().replace('.000', ''),
      },
    ]);
    expect(await told()).toEqual([]);

    const command = { kind: 'tick', stepIds: room.ledger.steps.map((step) => step.id) };
    await handleRequest(
      room,
      { id: randomUUID(), seen: room.ledger.plan.revision, command },
      'Ops',
    );
    expect(await told()).toEqual([]);

    status.fresh = false;
    world.rerun('a', '01:00', { start: '08:20', end: '08:25' });
    world.rerun('b', '02:00', { start: '08:30', end: '08:35' });
    world.rerun('c', '03:00', { start: '08:40', end: '08:45' }).now = at('08:50');
    expect(await told()).toEqual([]);
    status.fresh = true;
    expect(await told()).toMatchObject([
      { event: 'plan-finished', allClear: true, url: `https://r.example/plans/${id}` },
    ]);
    expect(await told()).toEqual([]);
  });

  test('a deadline is told once when it is at risk, and not on an ordinary day', async () => {
    const world = chainWorld().decide({
      policies: new Map([['c', { rerun: 'normal', deadline: '12:00' }]]),
    });
    const { told } = await servers(world);
    expect(await told()).toEqual([]);

    world.fail('a', '01:00').now += MINUTE;
    expect(await told()).toMatchObject([
      { event: 'deadline-at-risk', workflow: 'c', needsRepair: true },
    ]);
    world.now += MINUTE;
    expect(await told()).toEqual([]);
  });
});
