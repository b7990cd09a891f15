import { openDsDatabase } from './ds-database';
import type { DsVersion } from './ds-schema';
import { type Scenario, Simulation } from './simulation';
import type { Truth } from './truth';

export interface FillOptions extends Partial<Scenario> {
  /** An empty database: `file:`, `mysql://` or `postgresql://`. */
  url: string;
  version?: DsVersion;
  /** The zone of the scheduler's clock. The schedules are in Asia/Shanghai whatever it is. */
  storageZone?: string;
}

export const DEFAULTS = {
  version: '3.2',
  storageZone: 'UTC',
  size: 300,
  seed: 1,
  days: 14,
  outage: true,
} as const;

/** Fills the database up to `now`. The caller closes it. */
export async function openSimulation(
  options: FillOptions,
  repairable = true,
): Promise<{ simulation: Simulation; close(): Promise<void> }> {
  const { url, version, storageZone, ...scenario } = { ...DEFAULTS, now: Date.now(), ...options };
  const db = await openDsDatabase(url, version, storageZone);
  try {
    const simulation = new Simulation(db, scenario, repairable);
    await db.inBulk(async () => {
      await simulation.install();
      await simulation.advanceTo(scenario.now);
    });
    // Without statistics a freshly loaded server plans queries unlike one in service.
    if (db.engine === 'postgresql') await db.execute('ANALYZE');
    if (db.engine === 'mysql') {
      const tables = [db.nameOf('t_ds_workflow_instance'), db.nameOf('t_ds_task_instance')];
      await db.execute(`ANALYZE TABLE ${tables}`);
    }
    return { simulation, close: () => db.close() };
  } catch (error) {
    await db.close();
    throw error;
  }
}

/** Writes a warehouse and its history, in batches, so that it can be of any size. */
export async function fillDatabase(options: FillOptions): Promise<Truth> {
  const { simulation, close } = await openSimulation(options, false);
  await close();
  return simulation.truth();
}
