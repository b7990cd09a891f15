import { createHash } from 'node:crypto';
import type { RateLimiterPrisma } from 'rate-limiter-flexible';
import { attemptCounter } from '../../store/access';
import type { Store } from '../../store/store';

export const WINDOW_MINUTES = 5;

export interface Attempt {
  name: string;
  address: string;
}

/** MySQL takes `Étl ` for `etl`, so such spellings must share a count. */
function folded(name: string): string {
  return name
    .normalize('NFKD')
    .replace(/[^\p{L}\p{N}]/gu, '')
    .toLowerCase();
}

/** In this order, so that one address alone cannot use up an account's attempts. */
const LIMITS: { name: string; points: number; of(attempt: Attempt): string }[] = [
  { name: 'both', points: 5, of: ({ name, address }) => `${folded(name)} ${address}` },
  { name: 'address', points: 50, of: ({ address }) => address },
  { name: 'account', points: 30, of: ({ name }) => folded(name) },
];

/** Counts sign-in attempts in the store, so that replicas and restarts share the count. */
export class Attempts {
  private readonly counters: { counter: RateLimiterPrisma; keyOf(attempt: Attempt): string }[];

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
    for (const { counter, keyOf } of this.counters) {
      const { consumedPoints } = await counter.penalty(keyOf(attempt));
      if (consumedPoints > counter.points) return false;
    }
    return true;
  }

  /** Takes back an attempt that was no wrong guess. */
  async forgive(attempt: Attempt): Promise<void> {
    for (const { counter, keyOf } of this.counters) await counter.reward(keyOf(attempt));
  }
}
