import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { daySpan, HOUR, MINUTE, SECOND } from '../../model/time';
import { draftPlan } from '../../plan/draft';
import { at, ENGINE, Site, TODAY, YESTERDAY, ZONE } from './testing/site';
import { STATUS } from './testing/stand-in';

const SINCE = at('00:00', YESTERDAY);
const daily = (hour: number) => ({ cron: `0 0 ${hour} * * ?`, since: SINCE });
const copy = (from: string, to: string): string =>
  `hive -e "insert overwrite table ${to} partition (dt='\${dt}') select * from ${from} where dt='\${dt}'"`;

async function oneFlow(version: '3' | '4' = '4', entry = {}): Promise<Site> {
  const site = await Site.create(version, entry);
  const load = ['pull', 'clean', 'push'].map((id) => ({ id, command: `echo ${id}` }));
  await site.azkaban.upload('数仓', { load });
  await site.azkaban.schedule('数仓', 'load', daily(2));
  await site.azkaban.fire('数仓', 'load', at('02:00', YESTERDAY));
  return site;
}

describe.each(['3', '4'] as const)('Azkaban %s', (version) => {
  it('matches executions to slots by submission, labels a guess, and shows a dropped slot', async () => {
    const site = await oneFlow(version);
    const { azkaban } = site;
    await azkaban.upload('ops', { 'tick 每小时': [{ id: 'tick', command: 'echo' }] });
    const period = { period: '2h', since: at('00:30'), first: at('01:00', '2026-05-01') };
    await azkaban.schedule('ops', 'tick 每小时', period);
    const queued = await azkaban.fire('ops', 'tick 每小时', at('01:00'));
    await azkaban.update(queued, `start_time = ${at('03:10')}, end_time = ${at('03:11')}`);
    await azkaban.fire('ops', 'tick 每小时', at('05:00'), ['tick']);
    await azkaban.submit('ops', 'tick 每小时', at('07:00:40'), { user: 'etl', source: 'schedule' });
    await site.open();

    const runs = (await site.runs('tick 每小时')).slice(0, 5);
    const note = version === '3' ? 'slot-guessed' : null;
    expect(runs.map((run) => [run.slot, run.status, run.note])).toEqual([
      [at('01:00'), 'succeeded', note],
      [at('03:00'), 'missed', null],
      [at('05:00'), 'failed', note],
      [at('07:00'), 'running', note],
      [at('09:00'), 'upcoming', null],
    ]);
    expect(await site.runs('tick 每小时', YESTERDAY)).toEqual([]);
    expect(runs[0]!.workflowCode).toMatch(/^az~2_\w+$/);
    expect((await site.snapshot()).scheduler).toMatchObject({ version, zone: ZONE });
  });

  it('counts the jobs of embedded flows as the flow’s own, in order and with their times', async () => {
    const site = await Site.create(version);
    await site.azkaban.upload('dw', {
      top: [{ id: 'a' }, { id: 'mid', embeds: 'middle' }, { id: 'z' }],
      middle: [{ id: 'b' }, { id: 'in', embeds: 'inner' }],
      inner: [{ id: 'c', command: 'hive -e "insert overwrite table dw.c select 1"' }],
    });
    await site.azkaban.schedule('dw', 'top', daily(2));
    await site.azkaban.fire('dw', 'top', at('02:00'), ['c']);
    await site.open();

    const { tasks, code } = await site.workflow('top');
    expect(Object.fromEntries(tasks.map((task) => [task.name, task.after.toSorted()]))).toEqual({
      a: [],
      'mid:b': ['a'],
      'mid:in:c': ['mid:b'],
      z: ['mid:b', 'mid:in:c'],
    });
    const snapshot = await site.snapshot();
    const [step] = draftPlan(snapshot, { span: daySpan(TODAY, ZONE) }).steps;
    expect(step).toMatchObject({ action: 'recover', failedTasks: ['mid:in:c'] });
    expect(snapshot.graph.tables.get('hive:dw.c')?.writers).toEqual([code]);
  });

  it('takes a person’s continuation as the same run, whole, with the kept jobs’ true times', async () => {
    const site = await oneFlow(version);
    const first = await site.azkaban.fire('数仓', 'load', at('02:00'), ['clean']);
    await site.open();
    expect((await site.runs('load'))[0]?.status).toBe('failed');
    const options = { disabled: ['pull'] };
    const second = await site.azkaban.run('数仓', 'load', at('07:00'), { options });

    for (const restarted of [false, true]) {
      if (restarted) await site.open();
      const [run, ...others] = await site.runs('load');
      expect([run?.status, others]).toEqual(['succeeded', []]);
      expect(run?.instance).toMatchObject({ id: first, whole: true, startedAt: at('02:00:21') });
      const attempts = (await site.snapshot()).attemptsOf(run!.instance!);
      expect(attempts.map((it) => [it.taskCode, it.current, it.startedAt])).toEqual([
        ['pull', true, at('02:00:21')],
        ['clean', false, at('02:00:31')],
        ['clean', true, at('07:00:01')],
        ['push', true, at('07:00:11')],
      ]);
      const target = { projectCode: 'az~1', workflowCode: run!.workflowCode };
      const { monitor } = site.around;
      expect(monitor.linkTo({ ...target, instanceId: first })).toBe(
        `${site.api.url}/executor?execid=${second}`,
      );
      expect(monitor.linkTo(target)).toBe(
        `${site.api.url}/manager?project=%E6%95%B0%E4%BB%93&flow=load`,
      );
    }
  });

  it('still matches the executions of a schedule that has been replaced, after a restart', async () => {
    const site = await oneFlow(version);
    await site.azkaban.schedule('数仓', 'load', {
      ...daily(2),
      options: { flowParameters: { queue: 'night' } },
    });
    await site.azkaban.fire('数仓', 'load', at('02:00'));
    await site.open();
    await site.azkaban.schedule('数仓', 'load', { ...daily(9), since: at('07:31') });
    site.now = at('07:32');
    await site.snapshot();
    await site.open();

    expect((await site.runs('load')).map(({ slot, status }) => [slot, status])).toEqual([
      [at('02:00'), 'succeeded'],
      [at('09:00'), 'upcoming'],
    ]);
  });
});

it.each([
  ['the failed job left out', { disabled: ['pull', 'clean'] }],
  ['a later job kept while an earlier one goes again', { disabled: ['clean'] }, 'push'],
  ['other parameters', { flowParameters: { region: 'test' } }],
  ['another date', { flowParameters: { dt: '2026-05-20' } }],
])('does not let a start with %s repair a slot', async (_, options, failing = 'clean') => {
  const site = await oneFlow('4', { dateParameter: { name: 'dt' } });
  await site.azkaban.fire('数仓', 'load', at('02:00'), [failing]);
  await site.azkaban.run('数仓', 'load', at('07:00'), { options });
  await site.open();
  expect((await site.runs('load'))[0]).toMatchObject({ slot: at('02:00'), status: 'failed' });
});

it('files a start by hand under the day whose date it was given, or else under today', async () => {
  const site = await Site.create('4', { dateParameter: { name: 'dt', format: 'yyyyMMdd' } });
  await site.azkaban.upload('dw', { load: [{ id: 'a', command: copy('ods.a', 'dw.a') }] });
  await site.azkaban.schedule('dw', 'load', daily(2));
  await site.azkaban.fire('dw', 'load', at('02:00', YESTERDAY), ['a']);
  await site.open();
  const statuses = async (): Promise<string[]> =>
    [...(await site.runs('load', YESTERDAY)), ...(await site.runs('load'))].map((it) => it.status);

  await site.azkaban.run('dw', 'load', at('07:00'));
  // Today's success wrote another partition, so yesterday's failure is still a step.
  expect(await statuses()).toEqual(['failed', 'succeeded']);
  const span = { from: SINCE, to: site.now };
  expect(draftPlan(await site.snapshot(), { span }).steps).toMatchObject([
    { slot: SINCE + 2 * HOUR },
  ]);

  const options = { flowParameters: { dt: '20260531' } };
  await site.azkaban.run('dw', 'load', at('07:10'), { options });
  expect(await statuses()).toEqual(['succeeded', 'succeeded']);
});

it.each([
  ['a fixed property', copy('ods.a', 'dw.a')],
  ['the start time', copy('ods.a', 'dw.a').replaceAll('${dt}', '${azkaban.flow.start.day}')],
  ['a script that cannot be read', 'sh load.sh'],
])('keeps a step for each day when the date comes from %s', async (_, command) => {
  const site = await Site.create();
  await site.azkaban.upload('dw', { load: [{ id: 'a', command }] }, { shared: { dt: 'x' } });
  await site.azkaban.schedule('dw', 'load', daily(2));
  for (const date of [YESTERDAY, TODAY])
    await site.azkaban.fire('dw', 'load', at('02:00', date), ['a']);
  await site.open();
  const { steps } = draftPlan(await site.snapshot(), { span: { from: SINCE, to: site.now } });
  expect(steps.map(({ covers }) => covers)).toEqual([[], []]);
});

it('reads tables from Flow 1.0 and 2.0 commands, and sees an edit that leaves the version alone', async () => {
  const site = await Site.create('4', { dateParameter: { name: 'dt' }, zone: 'Asia/Shanghai' });
  const { azkaban } = site;
  const properties = { 'command.1': copy('${db}.a', 'dw.b') };
  const ods = [{ id: 'a', command: 'echo --password=canary-never-show', properties }];
  await azkaban.upload('one', { ods }, { shared: { db: 'ods' } });
  const yaml = `\uFEFFconfig:\r\n  to: ads.c\r\nnodes:\r\n  - name: sub\r\n    type: flow\r\n    nodes:\r\n      - name: c\r\n        type: command\r\n        config:\r\n          command: >-\r\n            ${copy('dw.b', '${to}')}\r\n`;
  const flows = { ads: [{ id: 'sub', embeds: 'ads:sub' }], 'ads:sub': [{ id: 'c' }] };
  await azkaban.upload('two', flows, { yaml: { 'ads.flow': yaml } });
  await site.open();

  const before = await site.snapshot();
  expect([...before.catalog.workflows.keys()]).toEqual(['az~1.ods', 'az~2.ads']);
  expect([...before.graph.tables.keys()].sort()).toEqual(['hive:ads.c', 'hive:dw.b', 'hive:ods.a']);
  expect(before.graph.into.get('az~2.ads')).toMatchObject([
    { upstream: 'az~1.ods', readingTask: 'sub:c', window: { kind: 'days', first: 0, last: 0 } },
  ]);
  expect((await site.snapshot()).catalog).toBe(before.catalog);

  await azkaban.writeProperties('one', 'a.jor', { type: 'command', command: 'echo nothing' });
  await azkaban.db.run('UPDATE projects SET active = 0 WHERE id = 2');
  await site.around.monitor.sourceNamed('az')!.stillValid();
  const after = await site.snapshot();
  expect([[...after.catalog.workflows.keys()], after.graph.tables.size]).toEqual([['az~1.ods'], 0]);
});

it('waits for half-written rows, and lets no damaged blob hide the rest', async () => {
  const site = await oneFlow();
  const { azkaban } = site;
  const garbage = Buffer.from('not gzip');
  await azkaban.put('triggers', {
    trigger_id: 9,
    trigger_source: 'SimpleTimeTrigger',
    modify_time: 1,
  });
  const flow = { project_id: 1, version: 1, flow_id: 'broken', encoding_type: 2, json: garbage };
  await azkaban.put('project_flows', flow);
  await azkaban.fire('数仓', 'load', at('02:00'), ['clean']);
  const id = await azkaban.submit('数仓', 'load', at('07:29'), { options: { disabled: ['pull'] } });
  const [{ blob }] = (await azkaban.db.query(
    `SELECT HEX(flow_data) AS \`blob\` FROM execution_flows WHERE exec_id = ${id}`,
  )) as [{ blob: string }];
  const empty = `status = ${STATUS.queued}, start_time = NULL, end_time = NULL, flow_data = NULL`;
  await azkaban.update(id, empty);
  await site.open();

  expect((await site.runs('load')).map(({ status }) => status)).toEqual(['failed']);
  expect((await site.workflow('broken')).problems).toMatchObject([{ kind: 'malformed-task' }]);
  await azkaban.update(id, `flow_data = x'${blob}'`);
  expect((await site.runs('load')).map(({ status }) => status)).toEqual(['queued']);
  // Failing while its last jobs finish is still running, and must not be started again.
  await azkaban.update(id, 'status = 80');
  expect((await site.runs('load')).map(({ status }) => status)).toEqual(['running']);
});

it('calls nothing missed while the web server is silent, and then the slots that it dropped', async () => {
  const site = await oneFlow();
  const savedAt = at('02:00:20', YESTERDAY);
  await site.azkaban.schedule('数仓', 'load', { ...daily(2), next: at('02:00') }, savedAt);
  await site.azkaban.upload('ops', { other: [{ id: 'a' }] });
  await site.open();
  expect((await site.runs('load'))[0]).toMatchObject({ status: 'unknown', note: 'source-behind' });
  expect(site.around.monitor.status().fresh).toBe(false);

  await site.azkaban.run('ops', 'other', site.now);
  site.now += 20 * SECOND;
  expect((await site.runs('load'))[0]?.status).toBe('missed');
  expect(site.around.monitor.status().fresh).toBe(true);
});

it('loads an old day with the repair that was made of it lately', async () => {
  const site = await Site.create('4', { dateParameter: { name: 'dt' } });
  await site.azkaban.upload('dw', { load: [{ id: 'a' }] });
  await site.azkaban.schedule('dw', 'load', { ...daily(2), since: at('00:00', '2026-03-01') });
  await site.azkaban.fire('dw', 'load', at('02:00', '2026-03-02'), ['a']);
  await site.azkaban.fire('dw', 'load', at('02:00', '2026-04-20'));
  const options = { flowParameters: { dt: '2026-03-01' } };
  await site.azkaban.run('dw', 'load', site.now - 5 * MINUTE, { options });
  const { monitor } = await site.open();
  const day = daySpan('2026-03-02', ZONE);
  expect((await monitor.snapshot(day))!.runsOf('az~1.load', day)[0]?.status).toBe('succeeded');
});

it('names a date format that would print the wrong day', async () => {
  const site = await oneFlow('4', { dateParameter: { name: 'dt', format: 'YYYY-MM-DD' } });
  const { monitor } = await site.open();
  expect(monitor.status().problem?.message).toContain('dateParameter.format');
});

it.runIf(ENGINE === 'mysql')(
  'needs only the documented grants, and no blob of a scheduled run',
  async () => {
    const site = await oneFlow();
    const { db, url } = site.azkaban;
    const name = `reader_${randomUUID().slice(0, 8)}`;
    await db.run(`CREATE USER ${name}@'127.0.0.1' IDENTIFIED BY 'secret'`);
    const grants = [
      '(id, name, active, version) ON projects',
      ...['project_flows', 'project_properties', 'project_flow_files', 'triggers'].map(
        (it) => `ON ${it}`,
      ),
      '(exec_id, flow_id, job_id, attempt, status, start_time, end_time) ON execution_jobs',
      // Without flow_data, so that reading it would fail.
      `(exec_id, project_id, version, flow_id, status, submit_user, submit_time, update_time,
      start_time, end_time, execution_source) ON execution_flows`,
    ];
    for (const grant of grants) await db.run(`GRANT SELECT ${grant} TO ${name}@'127.0.0.1'`);
    site.entry.url = Object.assign(new URL(url), { username: name, password: 'secret' }).href;
    await site.azkaban.fire('数仓', 'load', at('02:00'), ['clean']);
    const { monitor } = await site.open();

    expect((await site.runs('load'))[0]?.status).toBe('failed');
    expect(monitor.status()).toMatchObject({ problem: null, fresh: true });
  },
);

it('does not guess the zone of a date that it is to pass', async () => {
  const site = await Site.create('4', { dateParameter: { name: 'dt' } });
  expect((await site.open()).monitor.status().problem?.message).toContain('needs a "zone"');
});
