import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { onTestFinished } from 'vitest';
import type { ReplicaCalls } from './replica-main';

/** One file, because it is started dozens of times. It lies where it can find the packages. */
export async function bundleReplica(): Promise<string> {
  const cache = path.join(import.meta.dirname, '../../../node_modules/.cache');
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(path.join(cache, 'replica-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const outfile = path.join(folder, 'main.mjs');
  await build({
    entryPoints: [path.join(import.meta.dirname, 'replica-main.ts')],
    ...{ outfile, bundle: true, platform: 'node', format: 'esm', packages: 'external' },
  });
  return outfile;
}

/** A real process that runs the monitor and the executor. */
export class Replica {
  killed = false;
  private readonly child: ChildProcess;
  private readonly ended: Promise<undefined>;
  private readonly waiting: ((result: unknown) => void)[] = [];

  constructor(bundle: string) {
    const child = (this.child = fork(bundle, { execArgv: [] }));
    child.on('message', ([id, result]: [number, unknown]) => this.waiting[id]?.(result));
    this.ended = once(child, 'exit').then(([code]) => {
      if (!this.killed) throw new Error(`The server ended by itself, with code ${code}`);
      return undefined;
    });
  }

  /** Undefined when it was killed before it answered. */
  call<Name extends keyof ReplicaCalls>(
    name: Name,
    ...given: Parameters<ReplicaCalls[Name]>
  ): Promise<Awaited<ReturnType<ReplicaCalls[Name]>> | undefined> {
    const answer = new Promise<never>((resolve) => {
      const id = this.waiting.push(resolve as (result: unknown) => void) - 1;
      // Writing to a dead process fails, and `ended` says so.
      this.child.send([id, name, given], () => {});
    });
    return Promise.race([answer, this.ended]);
  }

  async kill(): Promise<void> {
    this.killed = true;
    this.child.kill('SIGKILL');
    await this.ended;
  }
}
