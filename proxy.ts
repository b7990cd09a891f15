import { NextResponse, type NextRequest } from 'next/server';
import { refuseWrongMethod } from './lib/openapi/calls';
import { accessSettings } from './lib/server/access/access-settings';
import { foreignPart, PATH_HEADER } from './lib/server/access/requests';

const REFUSALS = {
  host: 'Rerunway does not answer to this host name. If it is the right one, set RERUNWAY_URL to the address that people open.',
  origin:
    "Rerunway does not take requests from another site's pages. Behind a proxy, set RERUNWAY_URL to the address that people open.",
};

function contentSecurityPolicy(): string {
  const nonce = btoa(crypto.randomUUID());
  const debugging = process.env.NODE_ENV === 'development' ? " 'unsafe-eval'" : '';
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${debugging}`,
    // Timelines and virtual lists are placed by style attributes, which no nonce can cover.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'self'",
  ].join('; ');
}

/** Runs before every path but the built scripts and styles. It lets nobody in: each page, action and route asks who is there. */
export function proxy(request: NextRequest): Response {
  const foreign = foreignPart(request.headers, accessSettings());
  if (foreign) {
    const error = { code: `foreign-${foreign}`, message: REFUSALS[foreign] };
    return Response.json({ error }, { status: 403 });
  }

  const wrongMethod = refuseWrongMethod(request.method, request.nextUrl.pathname);
  if (wrongMethod) return wrongMethod;

  const policy = contentSecurityPolicy();
  const headers = new Headers(request.headers);
  // Next takes the nonce for its scripts from here.
  headers.set('Content-Security-Policy', policy);
  headers.set(PATH_HEADER, request.nextUrl.pathname + request.nextUrl.search);
  // Next holds an action's Origin against this, which a proxy in front may not have set.
  const origin = headers.get('origin');
  if (origin) headers.set('x-forwarded-host', new URL(origin).host);
  return NextResponse.next({
    request: { headers },
    headers: { 'Content-Security-Policy': policy },
  });
}
