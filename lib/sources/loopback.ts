import { BlockList, isIP } from 'node:net';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** No name but `localhost` counts: DNS could send any other elsewhere. */
export function isLoopback(hostname: string): boolean {
  const bare = hostname.replace(/^\[|\]$/g, '');
  return bare === 'localhost' || LOOPBACK.check(bare, isIP(bare) === 6 ? 'ipv6' : 'ipv4');
}
