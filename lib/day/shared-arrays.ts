type Numbers = Float64Array | Uint8Array;

const MAX_KEPT = 50_000;

/**
 * Gives an equal array that is already in use, if there is one. Thousands of workflows have the same
 * slots and a day of nothing but successes, and even a short typed array costs 200 bytes.
 */
function arraySharer<T extends Numbers>(
  create: (values: ArrayLike<number>) => T,
): (values: ArrayLike<number>) => T {
  const known = new Map<number, T>();
  return (values) => {
    let hash = values.length;
    for (let i = 0; i < values.length; i++) hash = (Math.imul(hash, 31) + (values[i]! | 0)) | 0;
    const same = known.get(hash);
    if (same?.length === values.length && same.every((value, i) => value === values[i]))
      return same;
    if (known.size >= MAX_KEPT) known.clear();
    const made = create(values);
    known.set(hash, made);
    return made;
  };
}

/** What these return must never be written to. */
export const sharedTimes = arraySharer((values) => new Float64Array(values));
export const sharedStatuses = arraySharer((values) => new Uint8Array(values));
