/** A long computation that may be paused wherever it yields. */
export type Work<Result> = Generator<void, Result, void>;

export function atOnce<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** `Array.map` with a pause after each item. */
export function* mapped<Item, Result>(
  items: Iterable<Item>,
  convert: (item: Item) => Result,
): Work<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(convert(item));
    yield;
  }
  return results;
}
