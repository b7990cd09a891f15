import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { isLoopback } from '../../sources/loopback';
import type { AccessSettings } from './access-settings';

/** Set by proxy.ts, since a page cannot otherwise learn its own address. */
export const PATH_HEADER = 'x-rerunway-path';

type Addresses = Pick<AccessSettings, 'listensOn' | 'publicUrl'>;

/** Another site can point a name of its own at this server, but not a bare address. */
function isOurName(name: string, { listensOn, publicUrl }: Addresses): boolean {
  if (isLoopback(name) || name === publicUrl?.hostname || name === listensOn.toLowerCase())
    return true;
  if (publicUrl || isLoopback(listensOn)) return false;
  return isIP(name.replace(/^\[|\]$/g, '')) !== 0 || name === hostname().toLowerCase();
}

/** Why a request is not meant for this server, or comes from another site's page. */
export function foreignPart(headers: Headers, addresses: Addresses): 'host' | 'origin' | null {
  const host = headers.get('host')?.toLowerCase() ?? '';
  const name = /^([\w.-]+|\[[\da-f:.]+\])(:\d+)?$/.exec(host)?.[1];
  if (!name || !isOurName(name, addresses)) return 'host';

  const origin = headers.get('origin');
  const { publicUrl } = addresses;
  if (origin === null || origin === publicUrl?.origin) return null;
  if (name === publicUrl?.hostname && !isLoopback(name)) return 'origin';
  return origin === `http://${host}` || origin === `https://${host}` ? null : 'origin';
}

/** The listener adds the peer's address last, after those of the proxies. The rest is hearsay. */
export function clientAddress(headers: Headers, proxies: number): string {
  const addresses = (headers.get('x-forwarded-for') ?? '').split(',');
  return addresses[Math.max(addresses.length - 1 - proxies, 0)]!.trim();
}

/** Where to go after signing in: the path asked for, if it is one of ours. */
export function returnPath(asked: unknown): string {
  const base = 'http://rerunway.invalid';
  if (typeof asked !== 'string' || !URL.canParse(asked, base)) return '/';
  const { origin, pathname, search } = new URL(asked, base);
  return origin === base && !/^\/(\/|sign-in)/.test(pathname) ? pathname + search : '/';
}

export function signInPath(asked: string | null): string {
  const next = returnPath(asked);
  return next === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next })}`;
}
