import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { expect, it, vi } from 'vitest';
import { DAY, daySpan, MINUTE } from '../model/time';
import { draftPlan } from '../plan/draft';
import { at, Site, TODAY, YESTERDAY, ZONE } from '../sources/azkaban/testing/site';
import { ALL_RIGHTS, type Rights } from './access/rights';
import { changeRule } from './follow-on-changes';
import { evidenceIn, FollowOnRunner, type RuleSurroundings } from './follow-on-runner';
import { ruleViews, showsRules, unstartedToday } from './follow-on-views';

const [LOAD, REPORT] = ['az~1.load', 'az~2.report'];
const ADMIN = { ...ALL_RIGHTS, name: 'on-call' };
const RULE = { verb: 'add', target: REPORT, upstreams: [LOAD], notBefore: '', limit: '12:00' };

function limited(read: string[], write: string[]): Rights & { name: string } {
  return {
    ...{ admin: false, administers: [], key: 'limited', name: 'analyst' },
    canRead: (code) => read.includes(code),
    canWrite: (code) => write.includes(code),
    disguise: { workflow: 'hidden', project: '', person: '', alias: () => '' },
  };
}

/** `load` is due at 02:00. The rule for `report` is made at 01:00, and is off. */
async function ruled(environment = {}) {
  const site = await Site.create('4', { dateParameter: { name: 'dt' } });
  await site.azkaban.upload('ods', { load: [{ id: 'a', command: 'echo' }] });
  await site.azkaban.upload('ads', { report: [{ id: 'a', command: 'echo' }] });
  await site.azkaban.schedule('ods', 'load', {
    cron: '0 0 2 * * ?',
    since: at('00:00', YESTERDAY),
  });
  await site.azkaban.fire('ods', 'load', at('02:00', YESTERDAY));
  site.now = at('01:00');
  await site.open(environment);
  expect(await changeRule(site.around, ADMIN, RULE)).toBeNull();

  const change = (verb: string, person = ADMIN as Parameters<typeof changeRule>[1]) =>
    changeRule(site.around, person, { verb, target: REPORT, at: at('01:00') });
  const views = async (rights: Rights = ADMIN) =>
    ruleViews(site.around, (await evidenceIn(site.around))!, rights);
  /** A round of each server at once, by runners that remember nothing. Gives today's state. */
  const round = async (now: number, servers: RuleSurroundings[] = [site.around]) => {
    site.now = now;
    for (const { monitor } of servers) await monitor.settle();
    await Promise.all(servers.map((around) => new FollowOnRunner(around).round()));
    return (await views())[0]!.today;
  };
  return { site, azkaban: site.azkaban, api: site.api, change, views, round };
}

it('starts nothing until switched on, then once a day across replicas and restarts', async () => {
  const { site, azkaban, api, change, views, round } = await ruled();
  const replicas = [site.around, await site.open()];
  expect(await round(at('01:30'), replicas)).toMatchObject({
    kind: 'waiting',
    blockers: [{ workflow: { name: 'load' }, why: 'upcoming', at: at('02:00') }],
  });
  await azkaban.fire('ods', 'load', at('02:00'));
  expect([(await round(at('02:05'), replicas)).kind, api.starts]).toEqual(['ready', []]);

  await change('on');
  await round(at('02:06'), replicas);
  await azkaban.finish([...azkaban.live.keys()][0]!);
  await site.open();
  expect(await round(at('02:10'))).toMatchObject({ kind: 'started', status: 'succeeded' });
  // Not even when the scheduler has lost all record of it.
  await azkaban.db.run('DELETE FROM execution_flows WHERE project_id = 2');
  await site.open();
  await change('retry');
  await round(at('02:20'));
  expect(api.starts).toMatchObject([{ flow: 'report', 'flowOverride[dt]': YESTERDAY }]);

  // It is down for all of the next day, and does not make up for that.
  for (const days of [1, 2]) await azkaban.fire('ods', 'load', at('02:00') + days * DAY);
  await round(at('03:00') + 2 * DAY);
  expect(api.starts.map((it) => it['flowOverride[dt]'])).toEqual([YESTERDAY, '2026-06-03']);
  expect((await views())[0]!.recent.map(({ kind }) => kind)).toEqual(['unwatched', 'started']);
});

it('links the run that it starts, so that a plan puts it after its upstream', async () => {
  const { site, azkaban, change, round } = await ruled();
  await change('on');
  await azkaban.fire('ods', 'load', at('02:00'));
  await round(at('02:05'));
  await azkaban.finish([...azkaban.live.keys()][0]!);
  site.now = at('06:00');
  expect((await site.snapshot()).findings.size).toBe(0);

  await azkaban.run('ods', 'load', at('05:00'), {}, ['a']);
  const { steps } = draftPlan(await site.snapshot(), { span: daySpan(TODAY, ZONE) });
  expect(steps).toMatchObject([
    { workflow: 'load', reason: 'failed' },
    { workflow: 'report', reason: 'stale', slot: at('02:05'), after: [steps[0]!.id] },
  ]);
});

it('ends the day when an upstream fails, and goes on after the repair only when asked', async () => {
  const { site, azkaban, api, change, views, round } = await ruled();
  await change('on');
  await azkaban.fire('ods', 'load', at('02:00'), ['a']);
  const ended = { kind: 'upstream-failed', at: at('02:05'), blockers: [{ why: 'failed' }] };
  expect(await round(at('02:05'))).toMatchObject(ended);
  expect((await views())[0]!.mayRetry).toBe(false);

  await azkaban.run('ods', 'load', at('08:00'));
  expect([await round(at('08:05')), api.starts]).toMatchObject([ended, []]);
  expect((await views())[0]!.mayRetry).toBe(true);
  expect(await unstartedToday(site.around, ADMIN)).toEqual(['report']);
  expect(await unstartedToday(site.around, limited(['az~1'], []))).toEqual([]);
  await change('retry');
  expect((await round(at('08:06'))).kind).toBe('started');
  expect(await unstartedToday(site.around, ADMIN)).toEqual([]);
});

it('waits while the source cannot be read, and gives up at the limit', async () => {
  const { azkaban, api, change, round } = await ruled();
  await change('on');
  await azkaban.fire('ods', 'load', at('02:00'));
  await azkaban.db.run('ALTER TABLE triggers RENAME TO away');
  const blockers = [{ why: 'unread' }, { why: 'unread' }];
  expect(await round(at('02:05'))).toMatchObject({ kind: 'waiting', blockers });
  expect(await round(at('12:00'))).toMatchObject({ kind: 'timed-out', blockers });
  await azkaban.db.run('ALTER TABLE away RENAME TO triggers');
  expect([(await round(at('12:01'))).kind, api.starts]).toEqual(['timed-out', []]);
});

it('neither starts nor ends a day while the source that gives the zone is unread', async () => {
  const { site, azkaban, api, change, round } = await ruled();
  await change('on');
  await azkaban.fire('ods', 'load', at('02:00'));
  site.others = [
    { id: 'first', kind: 'airflow', url: `file:${tmpdir()}/${randomUUID()}.db`, execute: false },
  ];
  await site.open();
  expect([(await round(at('02:05'))).kind, api.starts]).toEqual(['waiting', []]);
  await round(at('12:00'));

  await site.open({ RERUNWAY_ZONE: ZONE });
  expect((await round(at('02:06'))).kind).toBe('started');
});

it('waits while any source is still loading', async () => {
  const { site, azkaban, api, change, round } = await ruled();
  await change('on');
  await azkaban.fire('ods', 'load', at('02:00'));
  const { monitor } = site.around;
  vi.spyOn(monitor, 'status').mockReturnValue({ ...monitor.status(), ready: false });
  expect([(await round(at('02:05'))).kind, api.starts]).toEqual(['waiting', []]);
});

it('names an upstream that has been deleted', async () => {
  const { azkaban, change, round } = await ruled();
  await change('on');
  await azkaban.db.run('UPDATE projects SET active = 0 WHERE id = 1');
  expect(await round(at('01:05'))).toMatchObject({
    kind: 'missing',
    blockers: [{ workflow: { name: 'load', code: null } }],
  });
});

it('sees a start by hand that its last reading had missed', async () => {
  const { site, azkaban, api, change, round } = await ruled();
  await azkaban.fire('ods', 'load', at('02:00'));
  await round(at('02:05'));
  await change('on');
  await azkaban.submit('ads', 'report', site.now);
  await new FollowOnRunner(site.around).round();
  expect([(await round(at('02:06'))).kind, api.starts]).toEqual(['already-ran', []]);
});

it('tries again after a delay, but after a refusal only when asked, and never after a doubt', async () => {
  const { site, azkaban, api, change, round } = await ruled();
  await change('on');
  await azkaban.fire('ods', 'load', at('02:00'));
  const calls = (): number => api.requests.filter((it) => it.endsWith('/executor')).length;
  const next = () => round(Math.max(site.now, at('02:04')) + MINUTE);

  api.fault = () => ({ execid: -1, message: 'overrun its webserver queue capacity' });
  expect((await next()).kind).toBe('ready');
  api.fault = () => ({ error: 'No permission' });
  await next();
  const refused = { kind: 'refused', message: expect.stringContaining('No permission') };
  expect([await next(), calls()]).toMatchObject([refused, 2]);

  api.fault = () => null;
  await change('retry');
  await next();
  api.fault = null;
  await change('off');
  await change('on');
  await next();
  expect([calls(), api.starts]).toEqual([3, []]);
});

it('cannot be switched on while execution is off, yet is an edge', async () => {
  const { site, change } = await ruled({ RERUNWAY_EXECUTE: 'off' });
  expect(await change('on')).toEqual({ why: 'execution-off' });
  expect((await site.snapshot()).graph.into.get(REPORT)).toMatchObject([{ upstream: LOAD }]);
  await change('delete');
  expect((await site.snapshot()).graph.into.get(REPORT)).toBeUndefined();
  expect(await showsRules(site.around, ADMIN)).toBe(false);
});

it('refuses a rule that is unsound, naming the cause', async () => {
  const { site } = await ruled();
  const refusal = (more: object) => changeRule(site.around, ADMIN, { ...RULE, ...more });
  expect(await refusal({ target: LOAD, upstreams: [REPORT] })).toEqual({
    why: 'loop',
    loop: ['load', 'report', 'load'],
  });
  const cases = {
    'has-rule': { limit: '９：００' },
    itself: { target: LOAD },
    gone: { upstreams: ['az~1.nothing'] },
    incomplete: { upstreams: [] },
    'bad-time': { limit: '25:00' },
    'bad-window': { notBefore: '13:00' },
    invalid: { verb: 'start' },
  };
  for (const [why, more] of Object.entries(cases)) expect(await refusal(more)).toEqual({ why });
  expect(await refusal({ verb: 'on', at: 1 })).toEqual({ why: 'gone' });
});

it('shows and allows only what the viewer’s projects do', async () => {
  const { site, change, views } = await ruled();
  const [reader, writer] = [limited(['az~2'], []), limited(['az~2'], ['az~2'])];
  for (const verb of ['on', 'off', 'retry', 'delete'])
    expect(await change(verb, reader)).toEqual({ why: 'forbidden' });
  expect(await changeRule(site.around, writer, RULE)).toEqual({ why: 'forbidden' });

  const seen = await views(reader);
  expect(seen).toMatchObject([{ upstreams: [{ name: 'hidden' }], mayChange: false }]);
  expect(JSON.stringify(seen)).not.toMatch(/load|az\/ods/);
  expect(await views(limited(['az~1'], ['az~1']))).toEqual([]);
  expect(await showsRules(site.around, limited(['az~1'], []))).toBe(false);
  expect(await change('on', writer)).toBeNull();
});
