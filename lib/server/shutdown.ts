import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../model/time';
import { log } from './log';
import { shared } from '../model/shared';

interface Hook {
  run: () => unknown;
  patience: number;
}

const hooks = (): Hook[] => shared('shutdown', () => []);

/**
 * Hooks run one at a time, the last one added first, so add each right after opening its subject.
 * One that fails, or outlasts its `patience` in milliseconds, does not hold back the rest.
 */
export function onShutdown(run: () => unknown, patience = 2 * SECOND): void {
  hooks().push({ run, patience });
}

export async function runShutdownHooks(): Promise<void> {
  for (let hook; (hook = hooks().pop());) {
    try {
      await Promise.race([hook.run(), sleep(hook.patience)]);
    } catch (error) {
      log.error(`While stopping: ${(error as Error).message}`);
    }
  }
}
