import { once } from 'node:events';
import type { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import type { ScriptsFolder } from './lineage-folder';
import type { Aliases, Job } from './lineage-job';
import { shared } from '../model/shared';

export interface ThreadSetting extends Pick<ScriptsFolder, 'root' | 'stamps'> {
  aliases: Aliases;
}

export type StartWorker = (setting: ThreadSetting) => Worker;

/** Only the launcher knows where the worker's bundle lies. In development there is none. */
export function workerStarter(): { start?: StartWorker } {
  return shared('lineage-worker', () => ({}));
}

/** Reads scripts on another core, while this thread loads history. It starts when first needed. */
export class LineageThread {
  private worker?: Worker;
  private failure?: Error;
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly start: StartWorker,
    private readonly setting: ThreadSetting,
  ) {}

  /** As `readJob` gives them. */
  read(jobs: Job[]): Promise<string[]> {
    return this.inTurn(async () => {
      if (this.failure) throw this.failure;
      this.worker ??= this.start(this.setting).on('error', (error) => (this.failure = error));
      this.worker.postMessage(jobs);
      const [results] = await once(this.worker, 'message');
      return results as string[];
    });
  }

  async stop(): Promise<void> {
    this.failure = new Error('The scripts are no longer being read.');
    await this.worker?.terminate();
  }
}
