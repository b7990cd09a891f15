import { expect, it, onTestFinished } from 'vitest';
import { daySpan } from '../model/time';
import { handMade } from '../sources/dolphinscheduler/testing/schedulers';
import {
  at,
  MORNING,
  TODAY,
  watch,
  Watcher,
  ZONE,
} from '../sources/dolphinscheduler/testing/watcher';

it('shows today at once, but gives nothing to plan from until all of the source is read', async () => {
  const scheduler = await handMade('sqlite');
  await scheduler.instance(await scheduler.workflow('load', '0 0 2 * * ?'), at('02:00'), 'failed');
  const { monitor } = new Watcher(scheduler.url, MORNING);
  onTestFinished(() => monitor.stop());
  const today = daySpan(TODAY, ZONE);
  const early = new Promise((resolve) => {
    monitor.subscribe(() => {
      if (monitor.status().readAt !== null)
        resolve(Promise.all([monitor.glance(today), monitor.snapshot(today)]));
    });
  });
  await monitor.settle();

  expect(await early).toEqual([expect.objectContaining({ zone: ZONE }), null]);
  expect((await monitor.snapshot(today))?.findings.size).toBe(1);
});

it('leaves a snapshot its slots when their schedule goes offline', async () => {
  const scheduler = await handMade('sqlite');
  const { id, code } = await scheduler.workflow('load', '0 0 20 * * ?');
  const watcher = await watch(scheduler.url);
  const before = watcher.snapshot;
  await scheduler.db.update('t_ds_schedules', id, { release_state: 0 });
  await watcher.refresh(MORNING + 10_000);

  const slots = (snapshot) =>
    snapshot.runsOf(String(code), daySpan(TODAY, ZONE)).map((run) => run.at);
  expect([before, watcher.snapshot].map(slots)).toEqual([[at('20:00')], []]);
});
