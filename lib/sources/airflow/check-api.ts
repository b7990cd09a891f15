import { openDatabase } from '../database';
import type { SourceOptions } from '../source';
import { AirflowApi } from './api';
import { identify } from './schema';

/** Lists one DAG, and starts nothing. The database tells which version's API to expect. */
export async function checkApi(options: SourceOptions): Promise<void> {
  const db = await openDatabase(options.url);
  const { is3 } = await identify(db).finally(() => db.close());
  const reply = await new AirflowApi(options, is3).call('/dags?limit=1');
  if (reply.kind !== 'accepted') throw new Error(reply.message);
}
