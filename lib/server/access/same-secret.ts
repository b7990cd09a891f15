import { createHash, timingSafeEqual } from 'node:crypto';

/** The time it takes tells nothing of the secret. Nothing matches one that is not set. */
export function sameSecret(given: string, secret: string | null): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return secret !== null && timingSafeEqual(digest(given), digest(secret));
}
