import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import type { Parameters } from '../model/catalog';
import { entryOf } from '../model/collections';
import { DAY, type Instant } from '../model/time';
import { isTimePlaceholder, resolvePlaceholder } from '../parameters/placeholders';
import { LimitError, LIMITS, substitute } from './limits';
import { isSecretName } from './mask';
import { cleanText, dateSymbol, unknown } from './symbols';

const NAMED = /[$!]\{([^${}\s]{1,200})\}/g;
const TIME = /\$\[([^\]\n$]{1,200})\]/g;
/** Without one, it is the shell's old arithmetic, as in `$[i+1]`. */
const TIME_FIELD = /yy|YY|MM|dd|HH|mm|ss/;
/** A date, perhaps with the first or last second of its day. */
const PRINTED_DAY = /^(\d{4}|\d\d)[-/._]?(\d\d)[-/._]?(\d\d)( 00:00:00| 23:59:59)?$/;
/** They differ in hour, weekday, length of month and leap year. */
const PROBES = [
  '2023-03-15T00:00:00Z',
  '2024-03-21T23:59:59Z',
  '2025-08-01T11:30:00Z',
  '2026-12-31T00:00:00Z',
].map(Date.parse);

/** The day that a placeholder prints at `base`, counted from that of `base`, and any fixed time. */
function printedDay(placeholder: string, base: Instant): { offset: number; time: string } | null {
  const printed = resolvePlaceholder(placeholder, base, 'UTC')?.trim() ?? '';
  const [, year, month, day, time = ''] = PRINTED_DAY.exec(printed) ?? [];
  const at = Date.parse(`${year?.padStart(4, '20')}-${month}-${day}T00:00:00Z`);
  return Number.isNaN(at) ? null : { offset: at / DAY - Math.floor(base / DAY), time };
}

/** A placeholder stands for one whole day when it is equally far from every schedule time. */
function dateOf(placeholder: string): string {
  const [first, ...others] = PROBES.map((base) => printedDay(placeholder, base));
  const day = others.every((other) => isDeepStrictEqual(other, first)) ? first : null;
  const date = { offset: day?.offset ?? null, fromClock: false };
  return day?.time ? dateSymbol(date) + day.time : dateSymbol(date, placeholder);
}

/** A warehouse's scripts use the same few placeholders. */
const knownDates = new LRUCache<string, string>({ max: 1000, memoMethod: dateOf });

/**
 * Fills in a script as DolphinScheduler does before running it, with dates left symbolic. Names that
 * are not parameters stay, for the shell or Hive to fill in.
 */
export function fillParameters(text: string, parameters: Parameters): string {
  const resolved = new Map<string, string>();
  const dates = new Map<string, string>();
  const timeOf = (placeholder: string): string => {
    if (dates.size > LIMITS.dates) throw new LimitError(LIMITS.dates, 'different dates');
    return entryOf(dates, placeholder, () => knownDates.memo(placeholder));
  };
  const valueOf = (name: string, whole: string): string => {
    if (!Object.hasOwn(parameters, name)) {
      if (!name.startsWith('system.')) return whole;
      return isTimePlaceholder(`\${${name}}`) ? timeOf(`\${${name}}`) : unknown(whole);
    }
    if (!resolved.has(name)) {
      // Stands while the value is being filled in, which ends a parameter that refers to itself.
      resolved.set(name, unknown(whole));
      if (!isSecretName(name)) resolved.set(name, fill(parameters[name] ?? ''));
    }
    return resolved.get(name) ?? whole;
  };
  const fill = (raw: string): string =>
    substitute(substitute(cleanText(raw), NAMED, valueOf), TIME, (inner, whole) =>
      TIME_FIELD.test(inner) ? timeOf(whole) : whole,
    );
  return fill(text);
}

/** The parameters that the texts refer to, directly or through other parameters. */
export function parametersUsed(texts: string[], parameters: Parameters): Parameters {
  const used = new Map<string, string>();
  const pending = [...texts];
  for (const text of pending) {
    for (const [, name = ''] of text.matchAll(NAMED)) {
      if (used.has(name) || !Object.hasOwn(parameters, name)) continue;
      used.set(name, parameters[name] ?? '');
      pending.push(parameters[name] ?? '');
    }
  }
  return Object.fromEntries(used);
}
