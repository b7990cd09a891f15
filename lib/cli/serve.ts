import { readFileSync } from 'node:fs';
import type { IncomingMessage, RequestListener } from 'node:http';
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import type { RequestHandler } from 'next/dist/server/next';
import sirv from 'sirv';
import { DAY, SECOND } from '../model/time';
import { accessSettings } from '../server/access/access-settings';
import { foreignPart } from '../server/access/requests';
import { workerStarter } from '../server/lineage-thread';
import { log } from '../server/log';
import { parseWebhook } from '../server/notices/settings';
import { settings } from '../server/settings';
import { onShutdown, runShutdownHooks } from '../server/shutdown';
import { store } from '../store/store';
import { listeningAddress, type Address } from './address';
import { listen, type Listener } from './listener';
import { BUILT_APP, LINEAGE_WORKER } from './places';

const STATIC_PATH = '/_next/static';

/** The working folder stays the caller's, which is where relative paths in settings start. */
async function loadApp({ host, port }: Address): Promise<RequestHandler> {
  const built = readFileSync(path.join(BUILT_APP, '.next/required-server-files.json'), 'utf8');
  // As in Next's own standalone server: the settings of the build stand in for next.config.ts.
  process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(JSON.parse(built).config);
  // Without it the app refuses to start, since it could not tell where it listens.
  process.env.RERUNWAY_LAUNCHED = '1';
  const { default: next } = await import('next');
  const app = next({ dir: BUILT_APP, hostname: host, port });
  await app.prepare();
  return app.getRequestHandler();
}

/** Sends the pages' scripts and styles as the build compressed them, and leaves the rest to the app. */
function withStaticFiles(app: RequestListener): RequestListener {
  const send = sirv(path.join(BUILT_APP, '.next/static'), {
    ...{ gzip: true, immutable: true, maxAge: (365 * DAY) / SECOND },
    setHeaders: (reply) => reply.setHeader('X-Content-Type-Options', 'nosniff'),
  });
  return (request, reply) => {
    const { url = '', method, headers } = request;
    // sirv throws on a range that runs backwards.
    const isStatic = method === 'GET' && !headers.range && url.startsWith(`${STATIC_PATH}/`);
    if (!isStatic || foreignPart(new Headers(headers as HeadersInit), accessSettings()))
      return app(request, reply);
    const inFolder = { url: url.slice(STATIC_PATH.length), headers } as IncomingMessage;
    send(inFolder, reply, () => app(request, reply));
  };
}

function stopOnSignal(listener: Listener): void {
  let stopping = false;
  async function stop(signal: string): Promise<void> {
    // Under npm, Ctrl-C arrives twice.
    if (stopping) return;
    stopping = true;
    log.info(`Stopping on ${signal}`);
    await listener.close();
    await runShutdownHooks();
    process.exit(0);
  }
  process.on('SIGTERM', stop).on('SIGINT', stop);
}

/** On a machine with memory to spare, V8 would let a large warehouse's garbage grow to gigabytes. */
function tuneCollector(): void {
  // Until the first timeline the heap is small, and collecting often would only hold that up.
  setFlagsFromString('--semi-space-growth-factor=16');
  setTimeout(() => setFlagsFromString('--heap-growing-percent=20'), 4 * SECOND).unref();
}

export async function serve(): Promise<void> {
  tuneCollector();
  Object.assign(process.env, { NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' });
  workerStarter().start = (workerData) => new Worker(LINEAGE_WORKER, { workerData });

  const address = listeningAddress(process.env);
  settings();
  accessSettings();
  parseWebhook(process.env);
  onShutdown((await store()).close);

  // Loading the app starts the executor, so it waits until the port is ours.
  const listener = await listen(
    address,
    withStaticFiles(async (request, reply) => {
      // With a key from the build, which every holder of the package has, this would skip proxy.ts.
      delete request.headers['x-prerender-revalidate'];
      await (
        await app
      )(request, reply);
    }),
  );
  stopOnSignal(listener);
  // Where Next calls itself after a server action. Otherwise it would trust the Host header.
  process.env.__NEXT_PRIVATE_ORIGIN = listener.url;
  const app = loadApp(address);
  await app;
  console.log(`Rerunway is at ${listener.url}`);
}
