/** What becomes of each field. A field that is added to `T` does not compile until it has a rule. */
export type Rules<T> = {
  [K in keyof Required<T>]: 'keep' | ((value: Required<T>[K]) => T[K]);
};

/** A copy made by the rules. Whatever has no rule is left out. */
export function sift<T extends object>(value: T, rules: Rules<T>): T {
  const copy: Partial<T> = {};
  for (const key of Object.keys(rules) as (keyof T)[]) {
    const [rule, field] = [rules[key], value[key]];
    if (field !== undefined) copy[key] = rule === 'keep' ? field : rule(field);
  }
  return copy as T;
}

/** In place of text that the viewer may not read. */
export const ELIDED = '…';

export const drop = (): undefined => undefined;
export const empty = (): never[] => [];
export const nothing = (): null => null;
