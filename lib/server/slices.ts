import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Work } from '../model/work';

/** A reply takes a dozen turns of the event loop, and may wait for a slice in each. */
const SLICE_MS = 4;

/** Does the work between the replies that are being served. */
export async function inSlices<Result>(work: Work<Result>): Promise<Result> {
  for (let until = performance.now() + SLICE_MS; ;) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() < until) continue;
    await nextTurn();
    until = performance.now() + SLICE_MS;
  }
}
