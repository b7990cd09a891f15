import type { Instant } from '../model/time';
import { settings } from './settings';
import { shared } from '../model/shared';

/** The real time, or the replayed one. */
export function now(): Instant {
  const shift = shared('clock-shift', () => (settings().replayFrom ?? Date.now()) - Date.now());
  return Date.now() + shift;
}
