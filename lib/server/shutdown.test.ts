import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { onShutdown, runShutdownHooks } from './shutdown';

it('waits for each hook in turn, last first, and passes one that fails or hangs', async () => {
  const done: string[] = [];
  onShutdown(() => done.push('store'));
  onShutdown(() => new Promise(() => {}), 10);
  onShutdown(() => Promise.reject(new Error('no')));
  onShutdown(() => sleep(20).then(() => done.push('call recorded')), 60_000);

  await runShutdownHooks();
  await runShutdownHooks();

  expect(done).toEqual(['call recorded', 'store']);
});
