import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Work } from '../model/work';

const SLICE_MS = 4;
/** A turn of the event loop that is over sooner had nothing to do. */
const IDLE_TURN_MS = 0.2;
const LONGEST_PAUSE_MS = 20;

/** A reply takes a dozen turns of the event loop, and should not wait for a slice in each. */
async function giveWay(): Promise<void> {
  const until = performance.now() + LONGEST_PAUSE_MS;
  for (let began = -Infinity; performance.now() - began > IDLE_TURN_MS && began < until;) {
    began = performance.now();
    await nextTurn();
  }
}

/** Does the work between the replies that are being served. */
export async function inSlices<Result>(work: Work<Result>): Promise<Result> {
  for (let until = performance.now() + SLICE_MS; ;) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() < until) continue;
    await giveWay();
    until = performance.now() + SLICE_MS;
  }
}
