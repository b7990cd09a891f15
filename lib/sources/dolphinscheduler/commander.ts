import type { Commander } from '../commander';
import type { SourceOptions } from '../source';
import type { CatalogReader } from './catalog';
import { inspect, trace } from './command-checks';
import { sendOrder } from './command-sender';
import type { Connection } from './schema';

/** Null unless execution is switched on, or `ownSend` stands in for the API. */
export function commanderFor(
  connection: Connection,
  catalog: CatalogReader,
  { execute, apiUrl, token }: SourceOptions,
  ownSend?: Commander['send'],
): Commander | null {
  const throughApi: Commander['send'] | null =
    execute && apiUrl && token
      ? (order, inTime) => sendOrder(connection, { apiUrl, token }, order, inTime)
      : null;
  const send = ownSend ?? throughApi;
  if (!send) return null;
  return {
    send,
    inspect: (order) => inspect(connection, catalog.latest, order),
    trace: (order, baseline) => trace(connection, catalog.latest, order, baseline),
  };
}
