// The other end of lineage-thread.ts. It is bundled on its own, beside the command.
import { parentPort, workerData } from 'node:worker_threads';
import { loadSqlParser } from '../lineage/analyse';
import { ScriptsFolder } from './lineage-folder';
import { readJob, type Job } from './lineage-job';
import type { ThreadSetting } from './lineage-thread';

const { root, stamps, aliases } = workerData as ThreadSetting;
const folder = new ScriptsFolder(root, stamps);
await loadSqlParser();
parentPort!.on('message', (jobs: Job[]) =>
  parentPort!.postMessage(jobs.map((job) => readJob(job, folder, aliases))),
);
