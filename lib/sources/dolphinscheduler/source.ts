import type { Commander } from '../commander';
import { openDatabase, type Database } from '../database';
import type { Source, SourceOptions } from '../source';
import { storageZone } from '../storage-zone';
import { CatalogReader } from './catalog';
import { ChangeReader } from './changes';
import { commanderFor } from './commander';
import { firstStart, readHistory } from './history';
import { linkInto } from './links';
import { readPending } from './pending';
import { readAccounts } from './permissions';
import { readSchema, type Connection } from './schema';
import { readZoneEvidence } from './zone-evidence';

async function identify(
  db: Database,
  configuredZone: string | null,
): Promise<Connection & { zoneSampled: boolean }> {
  const schema = await readSchema(db);
  const evidence = await readZoneEvidence(db, schema);
  const zone = storageZone(evidence, configuredZone);
  return { ...schema, db, zone, zoneSampled: evidence.samples.length > 0 };
}

function identity({ version, zone, tables }: Connection): string {
  return JSON.stringify([version, zone, tables]);
}

/** `send` takes the place of the call to the API, for the demo. */
export async function openDolphinScheduler(
  options: SourceOptions,
  send?: Commander['send'],
): Promise<Source> {
  const db = await openDatabase(options.url);
  try {
    const connection = await identify(db, options.zone);
    const { version, zone, lacks } = connection;
    const catalog = new CatalogReader(connection);
    const changes = await ChangeReader.start(connection);
    let historyFrom = await firstStart(connection);
    // A zone worked out from instances is checked like a configured one, so that a spell of
    // hourly jobs, which fit any zone, cannot unsettle it.
    const settledZone = connection.zoneSampled ? zone : options.zone;
    return {
      scheduler: { kind: 'dolphinscheduler', version, zone },
      commander: commanderFor(connection, catalog, options, send),
      lacks,
      get historyFrom(): Source['historyFrom'] {
        return historyFrom;
      },
      readCatalog: () => catalog.read(),
      readOutline: () => catalog.readWithoutTasks(),
      readAccounts: () => readAccounts(connection),
      readPending: () => readPending(connection),
      readHistory: (span, wanted) => readHistory(connection, catalog.latest, span, wanted),
      readChanges: (watch) => changes.read(catalog.latest, watch),
      async stillValid(): Promise<boolean> {
        if (identity(await identify(db, settledZone)) !== identity(connection)) return false;
        // Instances that are purged meanwhile were not missed.
        if (historyFrom !== null) historyFrom = (await firstStart(connection)) ?? historyFrom;
        return true;
      },
      linkTo: (target) => options.apiUrl && linkInto(options.apiUrl, version, target),
      close: () => db.close(),
    };
  } catch (error) {
    await db.close();
    throw error;
  }
}
