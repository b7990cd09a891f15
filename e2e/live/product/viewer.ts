import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Snapshot } from '@/lib/day/types';
import { Monitor } from '@/lib/server/monitor';
import { parseSettings } from '@/lib/server/settings';
import { openStore, type Store } from '@/lib/store/store';
import { SCHEDULE_ZONE } from '../scenario/warehouse';

/** The scenario cannot wait five minutes for a slot to count as missed. */
export const GRACE_MINUTES = 0.25;

/** Rerunway's real monitor on a scheduler's database, with a store of its own. */
export class Viewer {
  private readonly folder = mkdtempSync(path.join(tmpdir(), 'rerunway-viewer-'));
  private readonly monitor: Monitor;
  private store?: Promise<Store>;
  private now = 0;

  /** Without `sourceZone` it has to work the zone out. */
  constructor(sourceUrl: string, sourceZone?: string) {
    const config = path.join(this.folder, 'config.json');
    writeFileSync(config, JSON.stringify({ graceMinutes: GRACE_MINUTES }));
    this.monitor = new Monitor({
      settings: parseSettings({
        RERUNWAY_SOURCE: sourceUrl,
        RERUNWAY_SOURCE_ZONE: sourceZone,
        RERUNWAY_ZONE: SCHEDULE_ZONE,
        RERUNWAY_CONFIG: config,
      }),
      store: () => (this.store ??= openStore(`file:${path.join(this.folder, 'store.db')}`)),
      now: () => this.now,
    });
  }

  async look(now: number): Promise<Snapshot> {
    this.now = now;
    await this.monitor.settle();
    const snapshot = await this.monitor.snapshot();
    const { problem } = this.monitor.status();
    if (problem || !snapshot) throw new Error(`Rerunway could not read: ${problem?.message}`);
    return snapshot;
  }

  async close(): Promise<void> {
    await this.monitor.stop();
    await (await this.store)?.close();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
