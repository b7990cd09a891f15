import { setTimeout as pause } from 'node:timers/promises';
import { z } from 'zod';
import type { Snapshot } from '../day/types';
import { currentViewer, viewerOrNull, type Viewer } from './access/viewer';
import { visibleStatus } from './access/visible-status';
import { daySnapshot, shownSnapshot } from './day-snapshot';
import { log } from './log';
import { monitor } from './monitor';

const MAX_BODY_BYTES = 8 * 1024 * 1024;
const READY_WAIT_MS = 10_000;
const READY_POLL_MS = 50;

/** Throw it from a handler to answer with that error. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

function errorResponse(status: number, code: string, message: string): Response {
  return Response.json({ error: { code, message } }, { status });
}

/** A query parameter that may be given any number of times. Empty values are left out. */
export function repeatable<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.preprocess((given) => [given].flat().filter(Boolean), z.array(item)).default([]);
}

function validated<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.map(
    ({ path, message }) => `${path.join('.') || 'body'}: ${message}`,
  );
  throw new ApiError(422, 'invalid-request', faults.slice(0, 10).join('; '));
}

function queryOf(request: Request): Record<string, string | string[]> {
  const { searchParams } = new URL(request.url);
  return Object.fromEntries(
    [...searchParams].map(([name, value]) => {
      const all = searchParams.getAll(name);
      return [name, all.length > 1 ? all : value];
    }),
  );
}

async function bodyOf(request: Request): Promise<unknown> {
  let bytes = 0;
  const limited = request.body?.pipeThrough(
    new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller): void {
        bytes += chunk.length;
        if (bytes > MAX_BODY_BYTES) throw new RangeError();
        controller.enqueue(chunk);
      },
    }),
  );
  try {
    return await new Response(limited).json();
  } catch {
    throw bytes > MAX_BODY_BYTES
      ? new ApiError(413, 'too-large', `The body is over the limit of ${MAX_BODY_BYTES} bytes.`)
      : new ApiError(400, 'invalid-json', 'The body must be JSON.');
  }
}

interface Schemas<Query, Body, Params> {
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  params?: z.ZodType<Params>;
}

interface RouteHandler {
  (request: Request, context: { params: Promise<unknown> }): Promise<Response>;
  /** What it validates its input with, for the API's description. */
  schemas?: Schemas<unknown, unknown, unknown>;
}

/** For a route that answers strangers too. A Response goes as it is, and anything else as JSON. */
export function openApiHandler(
  handle: (viewer: Viewer | null, ...given: Parameters<RouteHandler>) => unknown,
): RouteHandler {
  return async (request, context) => {
    try {
      const reply = await handle(await viewerOrNull(), request, context);
      return reply instanceof Response
        ? reply
        : Response.json(reply, { headers: { 'Cache-Control': 'no-store' } });
    } catch (error) {
      if (error instanceof ApiError) return errorResponse(error.status, error.code, error.message);
      log.error({ err: error, path: new URL(request.url).pathname }, 'An API call failed');
      return errorResponse(500, 'internal', "The call failed. The cause is in Rerunway's log.");
    }
  };
}

/** A route handler that refuses strangers, validates its input and gives failures one shape. */
export function apiHandler<Query = undefined, Body = undefined, Params = undefined>(
  schemas: Schemas<Query, Body, Params>,
  handle: (input: {
    query: Query;
    body: Body;
    params: Params;
    request: Request;
    viewer: Viewer;
  }) => unknown,
): RouteHandler {
  const handler = openApiHandler(async (viewer, request, context) => {
    if (!viewer) throw new ApiError(401, 'unauthorized', 'Sign in, or send the bearer token.');
    return handle({
      query: (schemas.query && validated(schemas.query, queryOf(request))) as Query,
      body: (schemas.body && validated(schemas.body, await bodyOf(request))) as Body,
      params: (schemas.params && validated(schemas.params, await context.params)) as Params,
      request,
      viewer,
    });
  });
  return Object.assign(handler, { schemas });
}

async function notReady(): Promise<never> {
  const { problem } = visibleStatus(await currentViewer(), monitor().status());
  throw new ApiError(
    503,
    'not-ready',
    problem?.message ?? 'The source has not been read yet. Try again shortly.',
  );
}

/** For replies that say what is stale: waits a little for the whole source to be read, then a 503. */
export async function requireReady(): Promise<void> {
  for (let waited = 0; !monitor().status().ready; waited += READY_POLL_MS) {
    if (monitor().status().problem || waited >= READY_WAIT_MS) return notReady();
    await pause(READY_POLL_MS);
  }
}

/** The viewer's part of the snapshot, or a 503 while the source has never been read. */
export async function requireSnapshot(): Promise<Snapshot> {
  return (await shownSnapshot()) ?? notReady();
}

/** The same for one date, today by default. An unknown project would read as "nothing is wrong". */
export async function requireDay(
  date: string | undefined,
  projects: string[],
): Promise<{ snapshot: Snapshot; date: string }> {
  const day = (await daySnapshot(date)) ?? (await notReady());
  const known = new Set(day.snapshot.catalog.projects.map(({ name }) => name));
  const unknown = projects.find((name) => !known.has(name));
  if (unknown === undefined) return day;
  // It may be in a source that has yet to be read.
  if (!monitor().status().ready) return notReady();
  const message = `project: there is no project named ${JSON.stringify(unknown)} that you may read.`;
  throw new ApiError(422, 'unknown-name', message);
}
