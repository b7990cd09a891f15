/** Next loads a module separately for start-up, routes and pages; this gives all of them one value. */
export function shared<T>(name: string, create: () => T): T {
  const values = globalThis as Record<symbol, T | undefined>;
  return (values[Symbol.for(`rerunway.${name}`)] ??= create());
}

/** A cache that all those copies share, or each would work out and keep the same answers. */
export function sharedCache<Key extends object, Value>(name: string): WeakMap<Key, Value> {
  return shared(name, () => new WeakMap<Key, Value>());
}
