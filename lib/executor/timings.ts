import { SECOND } from '../model/time';
import { DISPATCH_TIMINGS } from './dispatch';

/** In milliseconds. */
export const TIMINGS = {
  ...DISPATCH_TIMINGS,
  /** How often the store is asked for work that another replica has confirmed or left. */
  pollEvery: SECOND,
  /** The least rest between two readings of a source while work is in flight there. */
  refreshEvery: 2 * SECOND,
  /** How long a step that met an obstacle, or a scheduler out of reach, is left alone. */
  retryAfter: 15 * SECOND,
};

export type Timings = typeof TIMINGS;

export const DEMO_TIMINGS: Timings = {
  ...TIMINGS,
  refreshEvery: SECOND / 2,
  retryAfter: SECOND,
};
