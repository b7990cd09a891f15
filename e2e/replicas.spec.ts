import { writeFileSync } from 'node:fs';
import pLimit from 'p-limit';
import { HOUR, SECOND } from '../lib/model/time';
import { openSimulation } from '../lib/sources/dolphinscheduler/demo/fill';
import { StandInApi } from '../lib/sources/dolphinscheduler/testing/stand-in-api';
import { startPostgresql, type Stop } from '../lib/testing/database-servers';
import { createTestDatabase } from '../lib/testing/databases';
import { open } from './support/dependencies';
import { act, row } from './support/plan';
import { expect, SIGN_IN, test } from './support/server';

const TOKEN = 'canary-scheduler-token';
const stops: Stop[] = [];

test.afterAll(async () => {
  for (const stop of stops.toReversed()) await stop();
});

/** Real execution takes the real clock, so the simulated scheduler keeps it too. */
async function startScheduler(): Promise<{ url: string; api: StandInApi }> {
  const { url, drop } = await createTestDatabase('sqlite');
  // The outage is in the first hours of the day in which it begins, and must be over by now.
  const now = Date.now() - 3 * HOUR;
  const { simulation, close } = await openSimulation({ url, now, size: 120, days: 1 });
  const inTurn = pLimit(1);
  const advance = (): Promise<void> => simulation.advanceTo(Date.now());
  await advance();
  const api = await StandInApi.start({
    url,
    users: [{ name: 'robot', token: TOKEN, admin: true }],
    perform: (repair) => inTurn(async () => (simulation.request(repair), advance())),
  });
  const timer = setInterval(() => void inTurn(advance), SECOND / 2);
  stops.push(
    drop,
    () => inTurn(close),
    () => api.close(),
    async () => clearInterval(timer),
  );
  return { url, api };
}

test('two servers on one PostgreSQL store share live updates, and start each step once', async ({
  page,
  browser,
  ownServer,
}, testInfo) => {
  test.slow();
  const [{ url, api }, store] = await Promise.all([startScheduler(), startPostgresql(stops)]);
  const config = testInfo.outputPath('config.json');
  writeFileSync(config, JSON.stringify({ refreshSeconds: 2 }));
  const settings = {
    ...SIGN_IN,
    ...{ RERUNWAY_NOW: '', RERUNWAY_STORE: store, RERUNWAY_CONFIG: config, RERUNWAY_EXECUTE: 'on' },
    ...{ RERUNWAY_SOURCE: url, RERUNWAY_SOURCE_API: api.url, RERUNWAY_SOURCE_TOKEN: TOKEN },
  };
  const [one, two] = await Promise.all([ownServer(settings), ownServer(settings)]);
  const post = async (server: typeof one, path: string, body: object) =>
    (
      await server.fetch(`/api/v1/plans${path}`, { method: 'POST', body: JSON.stringify(body) })
    ).json();

  const from = new Date(Date.now() - 27 * HOUR).toISOString().slice(0, 10);
  const to = new Date(Date.now() + 24 * HOUR).toISOString().slice(0, 10);
  const { id } = await post(one, '', { from, to });
  const other = await browser.newPage();
  for (const [server, each] of [
    [one, page],
    [two, other],
  ] as const) {
    await server.signIn(each);
    await open(each, `${server.url}/plans/${id}`);
  }
  const preview = await post(two, `/${id}/run-preview`, { steps: 'ready' });
  // The outage's own loads, which succeed when repeated at any time of day.
  const chosen: { id: string; workflow: string }[] = [...preview.steps, ...preview.cautioned]
    .filter(({ workflow }) => workflow.startsWith('ods_trade_'))
    .slice(0, 8);
  expect(chosen.length).toBeGreaterThan(0);
  const stepIds = chosen.map((step) => step.id);

  const command = { kind: 'run', stepIds, despite: stepIds, lanes: 4 };
  const replies = await Promise.all(
    [one, two].map((server) =>
      post(server, `/${id}/commands`, { seen: preview.revision, command }),
    ),
  );
  expect(replies).toMatchObject([{ conflicts: [] }, { conflicts: [] }]);
  await act(page, chosen[0]!.workflow, 'Note', 'from the first server');
  await act(other, chosen[0]!.workflow, 'Note', 'from the second server');
  await expect(other.getByRole('region', { name: 'Log' })).toContainText('from the first server');
  await expect(page.getByRole('region', { name: 'Log' })).toContainText('from the second server');

  for (const each of [page, other]) {
    await expect(each.getByText('No confirmed step is left')).toBeVisible({ timeout: 180_000 });
    await expect(row(each, chosen[0]!.workflow)).toContainText('Verified');
  }
  const started = api.starts.map((it) => `${it.workflowCode} ${it.instanceId ?? it.slot}`);
  expect([started.length, new Set(started).size]).toEqual([chosen.length, chosen.length]);
  await other.close();
});
