import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { confirmRun } from '../executor/testing/confirm';
import { daySpan, SECOND } from '../model/time';
import { draftPlan } from '../plan/draft';
import { outcomeOf } from '../plan/progress';
import { cron, HandMade, serialized } from '../sources/airflow/testing/hand-made';
import { at, ENGINE, Site, TODAY, ZONE } from '../sources/azkaban/testing/site';
import { handMade } from '../sources/dolphinscheduler/testing/schedulers';
import { StandInApi } from '../sources/dolphinscheduler/testing/stand-in-api';

const copy = (from: string, to: string): string =>
  `hive -e "insert overwrite table ${to} select * from ${from}"`;

/** The least of Airflow's API: it gives a token, and calls `clear` for anything else. */
async function airflowApi(clear: () => Promise<void>): Promise<string> {
  const server = createServer(async (request, response) => {
    if (request.url !== '/auth/token') await clear();
    response.end('{"access_token":"token"}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/**
 * Azkaban's load failed, Airflow built on it regardless, and DolphinScheduler missed its report.
 * Data flows against the order of the config file, and against that of the alphabet.
 */
async function outage() {
  const site = await Site.create();
  const started: string[] = [];
  await site.azkaban.upload('ods', { load: [{ id: 'a', command: copy('raw.o', 'ods.o') }] });
  await site.azkaban.schedule('ods', 'load', { cron: '0 0 1 * * ?', since: at('00:00') });
  await site.azkaban.fire('ods', 'load', at('01:00'), ['a']);
  site.api.fault = (take) => (started.push('load'), take());

  const airflow = await HandMade.open(ENGINE);
  const task = { task_id: 'work', task_type: 'BashOperator', bash_command: copy('ods.o', 'dw.o') };
  await airflow.dag('build', serialized({ timetable: cron('0 3 * * *') }, [task]));
  await airflow.habit('build', { due: at('03:00') }, 7);
  await airflow.run('build', { due: at('03:00') });
  const api = await airflowApi(async () => {
    started.push('build');
    await airflow.site.db.run(`DELETE FROM dag_run WHERE id = 8;
      DELETE FROM task_instance WHERE run_id = 'run_8'`);
    const minutes = (site.now + SECOND - at('03:00')) / 60_000;
    await airflow.run('build', {
      due: at('03:00'),
      tasks: [['work', minutes, minutes + 0.5]],
      row: { id: 8, clear_number: 1, start_date: site.now + SECOND },
    });
  });

  const ds = await handMade(ENGINE);
  const params = JSON.stringify({ rawScript: copy('dw.o', 'ads.o') });
  const report = await ds.workflow('report', '0 0 5 * * ?', { tasks: [{ params }] });
  await ds.instance(report, at('05:00', '2026-06-01'), 'succeeded');
  const dsApi = await StandInApi.start({
    ...{ url: ds.url, zone: ZONE, users: [{ name: 'robot', token: 'token', admin: true }] },
    async perform({ slot }) {
      started.push('report');
      const times = { start_time: site.now + SECOND, end_time: site.now + 30 * SECOND };
      const command = { command_type: 5, history_cmd: 'COMPLEMENT_DATA' };
      await ds.instance(report, slot!, 'succeeded', { ...times, ...command });
    },
  });
  onTestFinished(() => dsApi.close());

  site.others = [
    { kind: 'dolphinscheduler', url: ds.url, zone: ZONE, api: dsApi.url, token: 'token' },
    { id: 'af', kind: 'airflow', url: airflow.site.url, api, username: 'u', password: 'p' },
  ];
  return { site, airflow, started };
}

it('repairs one outage across DolphinScheduler, Airflow and Azkaban, in order', async () => {
  const { site, started } = await outage();
  await site.open();
  const { room, play } = await site.plan();
  const { ledger } = room;
  const { steps } = ledger;
  expect(steps.map(({ project, workflow, action }) => [project, workflow, action])).toEqual([
    ['az/ods', 'load', 'recover'],
    ['af', 'build', 'rerun'],
    ['数仓', 'report', 'backfill'],
  ]);
  expect(steps.map(({ after }) => after)).toEqual([[], [steps[0]!.id], [steps[1]!.id]]);

  await confirmRun(room);
  for (let round = 0; round < 10 && ledger.plan.details.execution?.active; round++) await play();
  expect(started).toEqual(['load', 'build', 'report']);
  expect(ledger.plan.tally.verified).toBe(3);
  expect(outcomeOf(ledger.plan.tally, room.watch(), { closed: null, lacks: [] })).toBe('all-clear');
});

it('shows the other two while one is down, and joins it in when it is back', async () => {
  const { site, airflow } = await outage();
  const planned = async (): Promise<string[]> =>
    draftPlan(await site.snapshot(), { span: daySpan(TODAY, ZONE) }).steps.map((it) => it.workflow);
  await airflow.site.db.run('ALTER TABLE dag RENAME TO away');
  const { monitor } = await site.open();
  expect(await planned()).toEqual(['load', 'report']);
  expect(monitor.statuses().map(({ fresh }) => fresh)).toEqual([true, false, true]);

  await airflow.site.db.run('ALTER TABLE away RENAME TO dag');
  expect(await planned()).toEqual(['load', 'build', 'report']);

  await site.azkaban.db.run('ALTER TABLE projects RENAME TO away');
  expect(await planned()).toEqual(['load', 'build', 'report']);
  expect(monitor.status()).toMatchObject({ fresh: false, name: 'az' });
  expect(monitor.status().problem?.message).toContain("Azkaban's projects");
});
