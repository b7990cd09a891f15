import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { Executor } from '../../../executor/executor';
import type { Run } from '../../../model/run';
import { daySpan, MINUTE, type Instant } from '../../../model/time';
import { Monitor } from '../../../server/monitor';
import { savePlan } from '../../../server/plans/plans';
import type { RuleSurroundings } from '../../../server/follow-on-runner';
import type { Room } from '../../../server/plans/room';
import { parseSettings } from '../../../server/settings';
import { createTestDatabase, testEngines } from '../../../testing/databases';
import { emptyStoreUrl, STORE_TEST_ENGINES, testStore } from '../../../testing/stores';
import type { Engine } from '../../database-url';
import { StandInAzkaban } from './stand-in';
import { ACCOUNT, StandInAzkabanApi } from './stand-in-api';

export const ENGINE: Engine = testEngines()[0]!;
export const ZONE = 'Asia/Shanghai';
export const TODAY = '2026-06-02';
export const YESTERDAY = '2026-06-01';

export function at(time: string, date = TODAY): Instant {
  return Date.parse(`${date}T${time}+08:00`);
}

export function configFile(config: object): string {
  const folder = mkdtempSync(path.join(tmpdir(), 'rerunway-config-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = path.join(folder, 'rerunway.json');
  writeFileSync(file, JSON.stringify(config));
  return file;
}

/** The stand-ins for one Azkaban, with the real monitor and executor on them, under the test's clock. */
export class Site {
  now = at('07:30');
  /** Its entry in the config file. */
  readonly entry: Record<string, unknown>;
  /** The entries of other sources. */
  others: object[] = [];
  around!: RuleSurroundings;

  private constructor(
    readonly azkaban: StandInAzkaban,
    readonly api: StandInAzkabanApi,
    private readonly storeUrl: string,
    more: object,
  ) {
    this.entry = { id: 'az', kind: 'azkaban', url: azkaban.url, api: api.url, ...ACCOUNT, ...more };
  }

  static async create(version: '3' | '4' = '4', entry: object = {}): Promise<Site> {
    const database = await createTestDatabase(ENGINE);
    onTestFinished(database.drop);
    const azkaban = await StandInAzkaban.create(database.url, version);
    onTestFinished(() => azkaban.db.close());
    const api = await new StandInAzkabanApi(azkaban, () => site.now).listen();
    onTestFinished(() => api.close());
    const site: Site = new Site(azkaban, api, await emptyStoreUrl(STORE_TEST_ENGINES[0]!), entry);
    return site;
  }

  /** Starts a Rerunway on the same store. A second one is a restart, or a replica. */
  async open(environment: Record<string, string> = {}): Promise<RuleSurroundings> {
    const store = await testStore(this.storeUrl);
    const RERUNWAY_CONFIG = configFile({ sources: [...this.others, this.entry] });
    const settings = parseSettings({ RERUNWAY_CONFIG, RERUNWAY_EXECUTE: 'on', ...environment });
    const now = (): Instant => this.now;
    const monitor = new Monitor({ settings, store: async () => store, now });
    onTestFinished(() => monitor.stop());
    await monitor.settle();
    return (this.around = { store, monitor, now });
  }

  async snapshot() {
    await this.around.monitor.settle();
    const snapshot = await this.around.monitor.snapshot();
    if (!snapshot) throw new Error(this.around.monitor.status().problem?.message);
    return snapshot;
  }

  async workflow(name: string) {
    return [...(await this.snapshot()).catalog.workflows.values()].find((it) => it.name === name)!;
  }

  async runs(name: string, date = TODAY): Promise<Run[]> {
    const { code } = await this.workflow(name);
    return (await this.around.monitor.snapshot())!.runsOf(code, daySpan(date, ZONE));
  }

  /** A saved plan, and an executor whose every `play` lets a minute pass and what it started end. */
  async plan(date = TODAY): Promise<{ room: Room; play(): Promise<void> }> {
    const { around, azkaban } = this;
    const executor = new Executor(around, { refreshEvery: 0 });
    onTestFinished(() => executor.rooms.close());
    const id = await savePlan(around, await this.snapshot(), { span: daySpan(date, ZONE) }, null);
    const room = (await executor.rooms.of(id!))!;
    const play = async (): Promise<void> => {
      await executor.round();
      await executor.replies();
      for (const execution of [...azkaban.live.keys()]) await azkaban.finish(execution);
      this.now += MINUTE;
      await around.monitor.refresh();
      await room.enter();
    };
    return { room, play };
  }
}
