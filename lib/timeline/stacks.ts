import { MINUTE, type Instant } from '../model/time';
import { isTrouble, KINDS, totalOf, type Kind, type KindCounts } from './kinds';

export const BUCKET = 15 * MINUTE;

export interface Bucket {
  from: Instant;
  counts: KindCounts;
}

/** Trouble is drawn at least this share of the chart's height, or one failure in thousands would vanish. */
const LEAST_TROUBLE = 0.05;

/** The share of a bucket's width left free on each side of its bar. */
export const BAR_GAP = 0.1;

interface Stacks {
  /** Those present, from the bottom of a bar up. */
  kinds: Kind[];
  /** In runs. */
  heightOf(bucket: Bucket, kind: Kind): number;
}

/** How the day's chart stacks its bars. */
export function stacksOf(buckets: readonly Bucket[]): Stacks {
  const peak = Math.max(...buckets.map(({ counts }) => totalOf(counts)));
  return {
    kinds: KINDS.filter((kind) => buckets.some(({ counts }) => counts[kind])),
    heightOf({ counts }, kind) {
      const count = counts[kind] ?? 0;
      return count > 0 && isTrouble(kind) ? Math.max(count, peak * LEAST_TROUBLE) : count;
    },
  };
}
