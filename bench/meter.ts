import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { parseDatabaseUrl } from '../lib/sources/database-url';

export interface Meter {
  /** The same database, through the meter. */
  url: string;
  /** From each request to the last byte of its answer, summed over all connections. */
  busy: number;
  requests: number;
  close(): void;
}

/** A relay in front of a database that measures, on either engine, what one client asks of it. */
export async function startMeter(url: string): Promise<Meter> {
  const { host, port } = parseDatabaseUrl(url);
  const relay = createServer({ noDelay: true }, (client) => {
    const database = connect({ host, port, noDelay: true });
    let [last, answered] = [performance.now(), true];
    client.on('data', () => {
      if (!answered) return;
      [last, answered] = [performance.now(), false];
      meter.requests++;
    });
    database.on('data', () => {
      meter.busy += performance.now() - last;
      [last, answered] = [performance.now(), true];
    });
    client.pipe(database).pipe(client);
    client.on('error', () => database.destroy());
    database.on('error', () => client.destroy());
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const through = new URL(url);
  through.host = `127.0.0.1:${(relay.address() as AddressInfo).port}`;
  const meter = { url: through.href, busy: 0, requests: 0, close: () => void relay.close() };
  return meter;
}
