import { describe, expect, it } from 'vitest';
import { testEngines } from '../../testing/databases';
import { COMMAND } from './codes';
import { dependentOn, handMade } from './testing/schedulers';
import { at, watch, ZONE } from './testing/watcher';

describe.each(testEngines())('DEPENDENT tasks in %s', (engine) => {
  async function loadAndReport(zone: string, type = 'DEPENDENT') {
    const scheduler = await handMade(engine, { zone });
    const load = await scheduler.workflow('load', '0 0 2 * * ? *');
    const tasks = [{ ...dependentOn(load.code), type }];
    const report = await scheduler.workflow('report', '0 0 9 * * ? *', { tasks });
    await scheduler.instance(load, at('02:00'), 'failed');
    await scheduler.instance(report, at('09:00'), 'failed');
    const plan = async () => {
      const environment = { RERUNWAY_SOURCE_ZONE: zone };
      return (await watch(scheduler.url, { now: at('10:00'), environment })).plan().steps;
    };
    return { scheduler, load, plan };
  }

  it.each([
    [ZONE, 'DEPENDENT', 1],
    // 02:00 in Shanghai is still yesterday there.
    ['UTC', 'DEPENDENT', 0],
    [ZONE, 'CONDITIONS', 0],
  ])(
    'with the JVM in %s, a %s task at 09:00 waits for %i run at 02:00',
    async (zone, type, count) => {
      const steps = await (await loadAndReport(zone, type)).plan();
      expect(steps.find(({ workflow }) => workflow === 'report')?.after).toHaveLength(count);
    },
  );

  it('would see a newer failed start by hand, and not the repaired run', async () => {
    const { scheduler, load, plan } = await loadAndReport(ZONE);
    const warnings = async () => (await plan()).find(({ slot }) => slot === at('02:00'))?.warnings;
    expect(await warnings()).toEqual([]);
    await scheduler.instance(load, at('03:00'), 'failed', {
      schedule_time: null,
      command_type: COMMAND.START_PROCESS,
      history_cmd: 'START_PROCESS',
    });
    expect(await warnings()).toEqual(['outranked']);
  });
});
