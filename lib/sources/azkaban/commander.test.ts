import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { ask, confirmRun } from '../../executor/testing/confirm';
import { MINUTE } from '../../model/time';
import { outcomeOf } from '../../plan/progress';
import { stepDates } from '../../plan/step-dates';
import type { Commander, Order } from '../commander';
import { checkApi } from './check-api';
import { at, Site, YESTERDAY } from './testing/site';
import { STATUS, type ExecutionOptions } from './testing/stand-in';
import { ACCOUNT, type Answer } from './testing/stand-in-api';

const SINCE = at('00:00', YESTERDAY);
const SLOT = at('02:00');
const BY_DATE = { dateParameter: { name: 'dt' } };
const copy = (from: string, to: string): string =>
  `hive -e "insert overwrite table ${to} partition (dt='\${dt}') select * from ${from} where dt='\${dt}'"`;

async function commanding(options: ExecutionOptions = {}, entry = {}) {
  const site = await Site.create('4', entry);
  const { azkaban } = site;
  await azkaban.upload('数仓', {
    load: [{ id: 'pull' }, { id: 'sub', embeds: 'inner' }, { id: 'mail' }],
    inner: [{ id: 'a' }, { id: 'b' }],
  });
  await azkaban.schedule('数仓', 'load', { cron: '0 0 2 * * ?', since: SINCE, options });
  const commander: Commander = (await site.open()).monitor.commanderOf('az~1.load')!;
  const order = (action: Order['action'], more: Partial<Order> = {}): Order => ({
    ...{ id: 'order-1', action, workflowCode: 'az~1.load', slot: SLOT, instanceId: null },
    ...more,
  });
  return { site, azkaban, api: site.api, commander, order };
}

it('starts a slot by POST with the schedule’s own options, its date and its labels', async () => {
  const { api, commander, order } = await commanding(
    {
      flowParameters: { queue: 'night & day', dt: 'yesterday' },
      disabled: ['mail'],
      ...{ concurrentOption: 'pipeline', pipelineLevel: 2, failureAction: 'FINISH_ALL_POSSIBLE' },
      ...{ failureEmailsOverride: true, failureEmails: ['a@example.org', 'b@example.org'] },
    },
    BY_DATE,
  );
  const { baseline } = (await commander.inspect(order('backfill'))) as { baseline: string };
  expect(await commander.trace(order('backfill'), baseline)).toBe('absent');
  expect(await commander.send(order('backfill'))).toEqual({ kind: 'accepted' });

  expect(api.starts).toEqual([
    {
      ...{ ajax: 'executeFlow', project: '数仓', flow: 'load', 'session.id': [...api.sessions][0] },
      ...{ disabled: '["mail"]', concurrentOption: 'pipeline', pipelineLevel: '2' },
      ...{ failureAction: 'finishPossible', failureEmailsOverride: 'true' },
      failureEmails: 'a@example.org,b@example.org',
      'flowOverride[queue]': 'night & day',
      'flowOverride[dt]': YESTERDAY,
      'flowOverride[rerunway.order]': 'order-1',
      'flowOverride[rerunway.slot]': String(SLOT),
    },
  ]);
  expect(api.requests).toEqual(['POST /', 'POST /executor']);
  expect(await commander.trace(order('backfill'), baseline)).toBe('started');
  expect(await commander.trace(order('backfill', { id: 'another' }), baseline)).toBe('absent');
});

it('recovers twice over, each time without all the jobs that have succeeded so far', async () => {
  const { site, azkaban, commander, order } = await commanding({ disabled: ['mail'] });
  const instanceId = await azkaban.fire('数仓', 'load', SLOT, ['a']);
  await commander.send(order('recover', { instanceId }));
  expect(await azkaban.finish(2, ['b'])).toEqual(['a', 'b']);
  site.now += MINUTE;
  await commander.send(order('recover', { instanceId, id: 'order-2' }));
  expect(await azkaban.finish(3)).toEqual(['b']);
  expect(await site.runs('load')).toMatchObject([
    { status: 'succeeded', instance: { id: instanceId, whole: true, runTimes: 3 } },
  ]);

  await commander.send(order('rerun', { instanceId, id: 'order-3' }));
  expect(await azkaban.finish(4)).toEqual(['pull', 'a', 'b']);
});

it('repeats a start by hand with its own parameters, as the same run', async () => {
  const { site, azkaban, api, commander, order } = await commanding({}, BY_DATE);
  const options = { flowParameters: { dt: '2026-01-01', region: 'east' }, disabled: ['mail'] };
  const instanceId = await azkaban.run('数仓', 'load', at('01:00'), { options }, ['b']);
  await commander.send(order('recover', { instanceId, slot: null }));

  expect(api.starts).toMatchObject([
    { 'flowOverride[dt]': '2026-01-01', 'flowOverride[region]': 'east' },
  ]);
  expect(await azkaban.finish(2)).toEqual(['b']);
  expect((await site.snapshot()).runById(`az~1.load-m${instanceId}`)?.status).toBe('succeeded');
});

it('lets a paused execution go on, and starts no second one', async () => {
  const { azkaban, api, commander, order } = await commanding();
  const instanceId = await azkaban.submit('数仓', 'load', SLOT, { source: 'schedule' });
  await azkaban.update(instanceId, `status = ${STATUS.paused}`);
  const resume = order('resume', { instanceId });
  const { baseline } = (await commander.inspect(resume)) as { baseline: string };
  expect(await commander.trace(resume, baseline)).toBe('absent');
  expect(await commander.send(resume)).toEqual({ kind: 'accepted' });
  expect([await commander.trace(resume, baseline), api.starts]).toEqual(['started', []]);
});

it('looks at the database itself for what stands in the way', async () => {
  const { azkaban, commander, order } = await commanding();
  const obstacle = async (...args: Parameters<typeof order>): Promise<unknown> =>
    ((await commander.inspect(order(...args))) as { obstacle?: string }).obstacle;

  await azkaban.schedule('数仓', 'load', { cron: '0 0 2 * * ?', since: SINCE, next: SLOT }, 5);
  const clock = vi.spyOn(Date, 'now').mockReturnValue(SLOT + MINUTE);
  onTestFinished(() => clock.mockRestore());
  expect(await obstacle('backfill')).toBe('under-way');
  clock.mockRestore();

  const instanceId = await azkaban.submit('数仓', 'load', SLOT, { source: 'schedule' });
  expect(await obstacle('backfill')).toBe('under-way');
  expect(await obstacle('backfill', { slot: at('02:00', YESTERDAY) })).toBe('serial');
  await azkaban.finish(instanceId, ['pull']);
  expect(await obstacle('backfill')).toBe('changed');
  expect(await obstacle('recover', { instanceId: 99 })).toBe('gone');
  const seen = { instanceId, lastEndedAt: at('02:00:11') };
  expect(await obstacle('recover', seen)).toBeUndefined();
  await azkaban.run('数仓', 'load', at('07:00'));
  expect(await obstacle('recover', seen)).toBe('changed');
  await azkaban.lock('数仓', 'load');
  expect(await obstacle('rerun', { instanceId })).toBe('offline');
  await azkaban.db.run('UPDATE projects SET active = 0');
  expect(await obstacle('rerun', { instanceId })).toBe('gone');
});

it('tells a refusal from a delay and from a doubt, though all come in HTTP 200', async () => {
  const { api, commander, order } = await commanding();
  const answers: [Answer, string, RegExp][] = [
    [{ error: "Project '数仓' doesn't exist." }, 'refused', /EXECUTE permission/],
    [{ execid: -1, message: 'Flow load for project 数仓 is locked.' }, 'refused', /locked/],
    [{ status: 'error', message: 'No such thing' }, 'refused', /No such thing/],
    [{ execid: -1, error: 'Flow load is already running. Skipping.' }, 'unreachable', /running/],
    [{ execid: -1, message: 'overrun its webserver queue capacity' }, 'unreachable', /capacity/],
    [{ execid: 7, error: 'Error submitting flow' }, 'unknown', /Error submitting/],
    [{}, 'unknown', /nothing/],
    ['<html>Maintenance</html>', 'unknown', /did not answer as Azkaban/],
    [502, 'unknown', /502/],
    [null, 'unknown', /closed the connection/],
  ];
  for (const [answer, kind, message] of answers) {
    api.fault = () => answer;
    expect(await commander.send(order('backfill'))).toEqual({
      kind,
      message: expect.stringMatching(message),
    });
  }
  expect(api.requests).toHaveLength(1 + answers.length);
  api.fault = null;
  expect((await commander.send(order('backfill'), () => false)).kind).toBe('unreachable');
  api.close();
  expect((await commander.send(order('backfill'))).kind).toBe('unreachable');
  expect(api.starts).toEqual([]);
});

it.each([false, true])('logs in again when its session has gone (login page: %s)', async (page) => {
  const { api, commander, order } = await commanding({ concurrentOption: 'ignore' });
  await commander.send(order('backfill'));
  api.sessions.clear();
  api.showsLoginPage = page;
  const another = order('backfill', { slot: at('02:00', YESTERDAY) });
  expect([await commander.send(another), api.starts.length]).toEqual([{ kind: 'accepted' }, 2]);
});

it('names a refused login, without the password', async () => {
  const { api, commander, order } = await commanding({}, { password: 'canary-wrong' });
  const reply = await commander.send(order('backfill'));
  expect(reply).toEqual({ kind: 'refused', message: expect.stringContaining('Incorrect Login') });
  expect(JSON.stringify(reply)).not.toContain('canary');
  const options = { url: '', zone: null, apiUrl: api.url, ...ACCOUNT };
  await expect(checkApi(options)).resolves.toBeUndefined();
  await expect(checkApi({ ...options, password: 'x' })).rejects.toThrow('refused the login');
});

describe.each(['3', '4'] as const)('a plan on Azkaban %s', (version) => {
  it('is repaired to the end, once each and in order, though a reply is lost', async () => {
    const site = await Site.create(version, BY_DATE);
    const { azkaban, api } = site;
    const job = (id: string, from: string, to: string) => ({ id, command: copy(from, to) });
    await azkaban.upload('ods', { ods: [job('u', 'raw.u', 'ods.u'), job('o', 'raw.o', 'ods.o')] });
    await azkaban.upload('dw', {
      dwd: [job('d', 'ods.o', 'dwd.o')],
      ads: [job('a', 'dwd.o', 'ads.o')],
    });
    const flows = [
      ['ods', 'ods', 1],
      ['dw', 'dwd', 3],
      ['dw', 'ads', 5],
    ] as const;
    for (const [project, flow, hour] of flows) {
      await azkaban.schedule(project, flow, { cron: `0 0 ${hour} * * ?`, since: SINCE });
      await azkaban.fire(project, flow, at(`0${hour}:00`, YESTERDAY));
    }
    await azkaban.fire('ods', 'ods', at('01:00'), ['o']);
    await azkaban.fire('dw', 'dwd', at('03:00'));
    await site.open();
    const { room, play } = await site.plan();
    const { ledger } = room;
    expect(ledger.steps.map(({ workflow, reason, action }) => [workflow, reason, action])).toEqual([
      ['ods', 'failed', 'recover'],
      ['dwd', 'stale', 'rerun'],
      ['ads', 'missed', 'backfill'],
    ]);

    api.fault = async (take) => (await take(), (api.fault = null));
    await confirmRun(room);
    for (let round = 0; round < 10 && ledger.plan.details.execution?.active; round++) await play();

    expect(api.starts.map((it) => [it.flow, it.disabled, it['flowOverride[dt]']])).toEqual([
      ['ods', '["u"]', YESTERDAY],
      ['dwd', '[]', YESTERDAY],
      ['ads', '[]', YESTERDAY],
    ]);
    expect(ledger.plan.tally.verified).toBe(3);
    expect(outcomeOf(ledger.plan.tally, room.watch(), { closed: null, lacks: [] })).toBe(
      'all-clear',
    );
    await site.open();
    expect((await site.snapshot()).findings.size).toBe(0);
  });
});

describe('yesterday’s failure', () => {
  async function failedLastNight(command: string, entry = {}, properties = {}) {
    const site = await Site.create('4', entry);
    await site.azkaban.upload('dw', { load: [{ id: 'a', command, properties }] });
    await site.azkaban.schedule('dw', 'load', { cron: '0 0 23 * * ?', since: SINCE });
    await site.azkaban.fire('dw', 'load', at('23:00', YESTERDAY), ['a']);
    await site.open();
    const { room, play } = await site.plan(YESTERDAY);
    const step = room.ledger.steps[0]!;
    return { site, room, play, step, state: () => room.ledger.states.get(step.id)! };
  }

  it.each([
    ['no date parameter is configured', 'sh load.sh', {}, {}],
    ['the job does not take the parameter', 'sh load.sh', BY_DATE, {}],
    ['the job sets the parameter itself', 'sh load.sh ${dt}', BY_DATE, { dt: 'yesterday' }],
    ['the job also reads the start time', 'sh x ${dt} ${azkaban.flow.start.day}', BY_DATE, {}],
  ])('is held, and not started, when %s', async (_, command, entry, properties) => {
    const { site, room, play, step, state } = await failedLastNight(command, entry, properties);
    expect(state().holds).toEqual(['wrong-day']);
    expect(stepDates(await site.snapshot(), step, step.action)).toMatchObject({
      wrongDay: { tasks: ['a'] },
      azkaban: { drift: 'another-day' },
    });
    await confirmRun(room);
    await play();
    expect(site.api.starts).toEqual([]);
  });

  it('is not held when nothing in it depends on the date', async () => {
    const { state } = await failedLastNight(
      'hive -e "insert overwrite table a.b select * from a.c"',
    );
    expect(state().holds).toBeUndefined();
  });

  it('is given its own date, and verifies', async () => {
    const { site, room, play, state } = await failedLastNight('sh load.sh ${dt}', BY_DATE);
    expect(state()).toMatchObject({ businessDate: '2026-05-31' });
    await confirmRun(room);
    await play();
    expect(site.api.starts).toMatchObject([{ 'flowOverride[dt]': '2026-05-31' }]);
    expect(state().verdict?.kind).toBe('verified');
  });

  it('runs by the clock once a person has released it', async () => {
    const { room, play, step, state } = await failedLastNight('sh load.sh');
    await ask(room, { kind: 'release', stepIds: [step.id] });
    await confirmRun(room);
    await play();
    expect(state().verdict?.kind).toBe('verified');
  });
});

it('does not verify a continuation by hand that was not given the date', async () => {
  const site = await Site.create('4', BY_DATE);
  const jobs = ['a', 'b'].map((id) => ({ id, command: 'sh load.sh ${dt}' }));
  await site.azkaban.upload('dw', { load: jobs });
  await site.azkaban.schedule('dw', 'load', { cron: '0 0 23 * * ?', since: SINCE });
  await site.azkaban.fire('dw', 'load', at('23:00', YESTERDAY), ['b']);
  await site.open();
  const { room, play } = await site.plan(YESTERDAY);
  await site.azkaban.run('dw', 'load', site.now, { options: { disabled: ['a'] } });
  await play();
  expect([...room.ledger.states.values()]).toMatchObject([{ verdict: { kind: 'wrong-day' } }]);
});

it('holds an hourly run whose hour has passed, but not the latest', async () => {
  const site = await Site.create('4', BY_DATE);
  await site.azkaban.upload('dw', { load: [{ id: 'a', command: 'sh load.sh ${dt}' }] });
  await site.azkaban.schedule('dw', 'load', { cron: '0 0 * * * ?', since: at('05:30') });
  for (const time of ['06:00', '07:00']) await site.azkaban.fire('dw', 'load', at(time), ['a']);
  await site.open();
  const { steps, states } = (await site.plan()).room.ledger;
  expect(steps.map(({ id }) => states.get(id)?.holds)).toEqual([['wrong-day'], undefined]);
});
