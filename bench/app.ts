import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import getPort from 'get-port';
import { FIRST_VIEWPORT } from '../components/timeline/layout';
import { AppServer } from '../e2e/support/server';
import { MINUTE, SECOND } from '../lib/model/time';
import type { SourceView } from '../lib/server/source-view';
import type { DsDatabase } from '../lib/sources/dolphinscheduler/demo/ds-database';
import { Arrivals } from './arrivals';
import { elapsed } from './figures';
import { startMeter, type Meter } from './meter';
import { MORNING } from './warehouse';

const PATIENCE = 30 * MINUTE;

export interface Start {
  /** Seconds since the process began. */
  timeline: number;
  scripts: number;
  ready: number;
  /** Milliseconds for each home page asked for between the first and the last. */
  replies: number[];
}

/** The built app on one generated database, with rows arriving unless that is `frozen`. */
export class App {
  /** Megabytes resident, at the worst of a look each second. */
  peakMemory = 0;
  private readonly watching = setInterval(() => void this.memory(), SECOND);

  private constructor(
    readonly server: AppServer,
    readonly db: DsDatabase,
    readonly meter: Meter,
    private readonly arrivals: Arrivals | null,
  ) {}

  static async on(url: string, db: DsDatabase, frozen: boolean): Promise<App> {
    const arrivals = frozen ? null : await Arrivals.on(db);
    const meter = await startMeter(url);
    const server = new AppServer(await getPort({ host: '127.0.0.1' }), {
      RERUNWAY_SOURCE: meter.url,
      RERUNWAY_NOW: new Date(MORNING).toISOString(),
    });
    return new App(server, db, meter, arrivals);
  }

  /** With the store of the last start, if there was one. */
  async start(): Promise<Start> {
    await this.server.kill();
    await this.arrivals?.rewind();
    this.arrivals?.play();
    const began = performance.now();
    const seconds = (): number => (performance.now() - began) / SECOND;
    await this.server.start({ ready: false });
    await this.until(({ snapshotAt }) => snapshotAt !== null);
    if (!(await this.text('/')).includes('role="treegrid"')) throw new Error('No timeline.');
    const timeline = seconds();

    const replies: number[] = [];
    let [scripts, ready] = [0, 0];
    const isReady = ({ status: { lineage, ready } }: SourceView): boolean => {
      if (lineage.total > 0 && lineage.done === lineage.total) scripts ||= seconds();
      return ready;
    };
    const waiting = this.until(isReady, SECOND / 2).then(() => (ready = seconds()));
    do {
      replies.push(await this.time('/'));
      await Promise.race([waiting, sleep(2 * SECOND)]);
    } while (!ready);
    return { timeline, scripts, ready, replies };
  }

  async stop(): Promise<void> {
    clearInterval(this.watching);
    await this.server.dispose();
    await this.arrivals?.rewind();
    this.meter.close();
  }

  /** A POST when there is a body. Anything but success is an error. */
  async call(path: string, body?: object): Promise<Response> {
    const headers = { 'Content-Type': 'application/json', Origin: this.server.url };
    const init = body && { method: 'POST', headers, body: JSON.stringify(body) };
    const response = await fetch(this.server.url + path, init);
    if (!response.ok) throw new Error(`${path} gave ${response.status}: ${await response.text()}`);
    return response;
  }

  async text(path: string, body?: object): Promise<string> {
    return (await this.call(path, body)).text();
  }

  /** Milliseconds to the last byte. */
  time(path: string, body?: object): Promise<number> {
    return elapsed(async () => (await this.call(path, body)).body?.pipeTo(new WritableStream()));
  }

  /** As an open home page asks for its rows. */
  timeRows(query: string): Promise<number> {
    return this.time('/api/day', { query, viewport: FIRST_VIEWPORT, known: '' });
  }

  async source(): Promise<SourceView> {
    return JSON.parse(await this.text('/api/source'));
  }

  /** Ends as the next refresh does, when nothing has yet been worked out from its snapshot. */
  async refreshed(): Promise<void> {
    const { readAt } = (await this.source()).status;
    await this.until(({ status }) => status.readAt !== readAt);
  }

  /** Megabytes resident. */
  async memory(): Promise<number> {
    const { stdout } = await promisify(execFile)('ps', ['-o', 'rss=', '-p', `${this.server.pid}`])
      // It is between two starts.
      .catch(() => ({ stdout: '0' }));
    const megabytes = Number(stdout) / 1024;
    this.peakMemory = Math.max(this.peakMemory, megabytes);
    return megabytes;
  }

  private async until(done: (view: SourceView) => boolean, pause = 100): Promise<void> {
    for (const end = Date.now() + PATIENCE; Date.now() < end; await sleep(pause)) {
      const view = await this.source();
      if (view.status.problem) throw new Error(view.status.problem.message);
      if (done(view)) return;
    }
    throw new Error(`The app is stuck:\n${this.server.output}`);
  }
}
