import { createHash } from 'node:crypto';
import { isIPv6 } from 'node:net';
import type { RateLimiterPrisma } from 'rate-limiter-flexible';
import { attemptCounter } from '../../store/access';
import type { Store } from '../../store/store';

export const WINDOW_MINUTES = 5;

export interface Attempt {
  name: string;
  address: string;
  /** It has the local administrator's password. */
  local?: boolean;
}

/** MySQL takes `Étl ` for `etl`, so such spellings must share a count. */
function folded(name: string): string {
  return name
    .normalize('NFKD')
    .replace(/[^\p{L}\p{N}]/gu, '')
    .toLowerCase();
}

/** Some proxies add the port, and one machine may use any address of its IPv6 /64. */
function networkOf(address: string): string {
  const v4 = /^(?:\[?::ffff:)?(\d+(?:\.\d+){3})/i.exec(address)?.[1];
  const v6 = address.replace(/^\[|[%\]].*$/g, '');
  if (v4 || !isIPv6(v6)) return v4 ?? address;
  const [head = [], tail = []] = v6.split('::').map((half) => half.split(':').filter(Boolean));
  const zeros = Array<string>(8 - head.length - tail.length).fill('0');
  return [...head, ...zeros, ...tail]
    .slice(0, 4)
    .map((group) => parseInt(group, 16))
    .join(':');
}

/** In this order, so that one address alone cannot use up an account's attempts. */
const LIMITS: { name: string; points: number; of(attempt: Attempt): string }[] = [
  { name: 'both', points: 5, of: ({ name, address }) => `${folded(name)} ${networkOf(address)}` },
  { name: 'address', points: 50, of: ({ address }) => networkOf(address) },
  { name: 'account', points: 30, of: ({ name }) => folded(name) },
];

interface Counter {
  counter: RateLimiterPrisma;
  keyOf(attempt: Attempt): string;
}

/** Counts sign-in attempts in the store, so that replicas and restarts share the count. */
export class Attempts {
  private readonly counters: Counter[];

  constructor(store: Store) {
    const duration = WINDOW_MINUTES * 60;
    this.counters = LIMITS.map(({ name, points, of }) => ({
      counter: attemptCounter(store, { keyPrefix: name, points, duration }),
      // People type passwords into the name field.
      keyOf: (attempt) => createHash('sha256').update(of(attempt)).digest('hex'),
    }));
  }

  /** Counted before the password is checked, so that guesses sent together gain nothing. */
  async allow(attempt: Attempt): Promise<boolean> {
    for (const { counter, keyOf } of this.countersFor(attempt)) {
      const { consumedPoints } = await counter.penalty(keyOf(attempt));
      if (consumedPoints > counter.points) return false;
    }
    return true;
  }

  /** Takes back an attempt that was no wrong guess. */
  async forgive(attempt: Attempt): Promise<void> {
    for (const { counter, keyOf } of this.countersFor(attempt))
      await counter.reward(keyOf(attempt));
  }

  /** Other people's attempts must not lock out the local administrator, who is the last way in. */
  private countersFor({ local }: Attempt): Counter[] {
    return local ? this.counters.slice(0, 1) : this.counters;
  }
}
