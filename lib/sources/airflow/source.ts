import { isDeepStrictEqual } from 'node:util';
import { openDatabase } from '../database';
import type { Source, SourceOptions } from '../source';
import { ActivityReader } from './activity';
import { AirflowApi, siteOf } from './api';
import { CatalogReader } from './catalog';
import { AirflowCommander } from './commander';
import { readConnections } from './dag-rows';
import { identify } from './schema';

function linkInto(apiUrl: string, is3: boolean, dagId: string, runId: string | undefined): string {
  const dag = `${siteOf(apiUrl)}/dags/${encodeURIComponent(dagId)}`;
  const run = runId && encodeURIComponent(runId);
  if (is3) return run ? `${dag}/runs/${run}` : dag;
  return run ? `${dag}/grid?dag_run_id=${run}` : `${dag}/grid`;
}

export async function openAirflow(options: SourceOptions): Promise<Source> {
  const db = await openDatabase(options.url);
  try {
    const connection = await identify(db);
    const { version, is3 } = connection;
    const connections = await readConnections(connection);
    const catalog = new CatalogReader(connection, connections);
    const activity = await ActivityReader.start(connection, catalog);
    let historyFrom = await activity.historyFrom();
    return {
      // It stores instants, and each DAG has a zone of its own.
      scheduler: { kind: 'airflow', version, zone: 'UTC' },
      commander: options.execute
        ? new AirflowCommander(new AirflowApi(options, is3), connection, catalog)
        : null,
      lacks: [],
      get historyFrom(): Source['historyFrom'] {
        return historyFrom;
      },
      readCatalog: () => catalog.read(),
      readPending: async () => ({
        triggers: catalog.triggers,
        queuedSlots: new Map(),
        queuedInstances: new Set(),
      }),
      readHistory: (span, wanted) => activity.history(span, wanted),
      readChanges: (watch) => activity.changes(watch),
      async stillValid(): Promise<boolean> {
        const latest = await identify(db);
        // Runs that are purged meanwhile were not missed.
        if (historyFrom !== null) historyFrom = (await activity.historyFrom()) ?? historyFrom;
        return (
          latest.version === version &&
          isDeepStrictEqual(await readConnections(latest), connections)
        );
      },
      linkTo({ workflowCode, instanceId }): string | null {
        const dagId = catalog.latest.workflows.get(workflowCode)?.name;
        const runId = activity.runIds.peek(instanceId ?? 0);
        return options.apiUrl && dagId ? linkInto(options.apiUrl, is3, dagId, runId) : null;
      },
      close: () => db.close(),
    };
  } catch (error) {
    await db.close();
    throw error;
  }
}
