import { DAY, HOUR, MINUTE, SECOND } from '../model/time';

const UNITS = Object.entries({ d: DAY, h: HOUR, m: MINUTE, s: SECOND });

/** Whole seconds in the largest unit that fits them: `7h`, `90m`. */
export function deltaText(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, size]) => milliseconds % size === 0) ?? ['s', SECOND];
  return `${milliseconds / size}${unit}`;
}

export function parseDelta(text: string): number | null {
  const [, count, unit] = /^([1-9]\d{0,4}) ?([dhms])$/.exec(text.trim()) ?? [];
  const size = UNITS.find(([name]) => name === unit)?.[1];
  return size ? Number(count) * size : null;
}
