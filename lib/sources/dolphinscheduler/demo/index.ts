import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Instant } from '../../../model/time';
import type { Commander } from '../../commander';
import { openSimulation } from './fill';
import type { Repair } from './simulation';

/** A simulated DolphinScheduler with an SQLite database of its own. */
export interface DemoScheduler {
  /** Each start of the demo plays the outage anew. */
  id: string;
  url: string;
  /** Plays the scheduler up to now. */
  advance(): Promise<void>;
  /** Queues a repair, which then runs at a second a task. Throws when it would be refused. */
  perform(repair: Repair): Promise<void>;
  /** The same, in place of the call to DolphinScheduler's API. */
  send: Commander['send'];
  close(): Promise<void>;
}

export async function startDemo(now: () => Instant): Promise<DemoScheduler> {
  const folder = mkdtempSync(path.join(tmpdir(), 'rerunway-demo-'));
  const removeFolder = (): void => rmSync(folder, { recursive: true, force: true });
  process.once('exit', removeFolder);
  const url = pathToFileURL(path.join(folder, 'dolphinscheduler.db')).href;
  const { simulation, close } = await openSimulation({ url, now: now() });

  let previous: Promise<unknown> = Promise.resolve();
  const inTurn = (work: () => Promise<void>): Promise<void> => {
    const result = previous.then(work);
    previous = result.catch(() => undefined);
    return result;
  };
  const perform = (repair: Repair): Promise<void> =>
    inTurn(async () => {
      await simulation.advanceTo(now());
      simulation.request(repair);
      await simulation.advanceTo(now());
    });
  return {
    id: `demo-${randomUUID()}`,
    url,
    advance: () => inTurn(() => simulation.advanceTo(now())),
    perform,
    send: (order) =>
      perform(order).then(
        () => ({ kind: 'accepted' }),
        ({ message }: Error) => ({ kind: 'refused', message }),
      ),
    close: () =>
      inTurn(async () => {
        await close();
        process.off('exit', removeFolder);
        removeFolder();
      }),
  };
}
