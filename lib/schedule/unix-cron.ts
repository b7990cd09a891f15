/** Five-field cron as Airflow reads it, through croniter. All times here are wall-clock readings. */
import { CronExpressionParser, type CronFieldCollection } from 'cron-parser';
import { LRUCache } from 'lru-cache';
import { partitionPoint } from '../model/collections';
import { DAY, HOUR, MINUTE, SECOND } from '../model/time';
import type { Cron, DayRule } from './cron';
import { firesInMonth, firesOn } from './quartz-days';
import { MAX_CRONTAB_LENGTH } from './quartz-parse';

export interface UnixCron {
  /** It fires on the days of any of these, which differ in nothing else. */
  alternatives: Cron[];
  /** Milliseconds after midnight, ascending. */
  times: number[];
  everyHour: boolean;
}

const PRESETS = new Map([
  ['@hourly', '0 * * * *'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@weekly', '0 0 * * 0'],
  ['@monthly', '0 0 1 * *'],
  ['@quarterly', '0 0 1 */3 *'],
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
]);
const FIELDS = ['second', 'minute', 'hour', 'dayOfMonth', 'month', 'dayOfWeek'] as const;
type Field = (typeof FIELDS)[number];
const LEAP_YEAR = 2028;

/** cron-parser refuses the overlaps that croniter allows in a list, so it is given one item at a time. */
function parseItem(field: Field, item: string): CronFieldCollection {
  // Hashed values depend on a seed, and croniter's versions disagree about a range of one.
  if (/\bh\b|^(\w+)-\1\b/.test(item)) throw new Error(`Unpredictable: ${item}`);
  const text = FIELDS.map((name) => (name === field ? item.toUpperCase() : '*')).join(' ');
  return CronExpressionParser.parse(text).fields;
}

function numbersIn(field: Field, list: string): number[] {
  const valuesOf = (item: string): number[] => parseItem(field, item)[field].values.map(Number);
  const values = list.split(',').flatMap((item) => {
    const [, first, last] = /^(\w+)-(\w+)$/.exec(item) ?? [];
    const [from = 0, to = 0] = first && last ? [valuesOf(first)[0], valuesOf(last).at(-1)] : [];
    if (from > to || (field === 'dayOfWeek' && first === '7'))
      return valuesOf('*').filter((value) => value >= (from || 7) || value <= to);
    // croniter's week ends on Saturday.
    return valuesOf(field === 'dayOfWeek' ? item.replace(/^(\w+)\//, '$1-6/') : item);
  });
  if (values.some(Number.isNaN)) throw new Error(`Unreadable: ${list}`);
  const distinct = new Set(field === 'dayOfWeek' ? values.map((day) => (day % 7) + 1) : values);
  return [...distinct].sort((a, b) => a - b);
}

function dayRule(item: string): DayRule {
  return item === 'l'
    ? { kind: 'last-day', before: 0, nearestWeekday: false }
    : { kind: 'days', days: numbersIn('dayOfMonth', item) };
}

function weekdayRules(item: string): DayRule[] {
  const [, last, days = '', nth] = /^(l(?=\d))?(.*?)(?:#([1-5]))?$/.exec(item) ?? [];
  if (days.includes('#')) throw new Error(`Unreadable: ${item}`);
  const weekdays = numbersIn('dayOfWeek', days);
  if (last) return weekdays.map((weekday) => ({ kind: 'last-weekday', weekday }));
  if (nth) return weekdays.map((weekday) => ({ kind: 'nth-weekday', weekday, nth: Number(nth) }));
  return [{ kind: 'weekdays', weekdays }];
}

/** With both day fields restricted, either may match. */
function dayRules(day: string, weekday: string): DayRule[] {
  const byDay = day.split(',').map(dayRule);
  const byWeekday = weekday.split(',').flatMap(weekdayRules);
  const days = new Set(byDay.flatMap((rule) => (rule.kind === 'days' ? rule.days : [])));
  const weekdays = new Set(byWeekday.flatMap((it) => (it.kind === 'weekdays' ? it.weekdays : [])));
  const anyDay = day === '*' || (days.size === 31 && weekday.includes('*'));
  const anyWeekday = weekday === '*' || (weekdays.size === 7 && day.includes('*'));
  if (anyDay) return anyWeekday ? [{ kind: 'every' }] : byWeekday;
  if (anyWeekday) return byDay;
  if (byWeekday.some(({ kind }) => kind !== 'weekdays')) throw new Error('Unpredictable');
  return [...byDay, ...byWeekday];
}

function parse(expression: string): UnixCron | null {
  const written = expression.trim().toLowerCase();
  const fields = (PRESETS.get(written) ?? written).replaceAll('?', '*').split(/\s+/);
  if (fields.length !== 5 && fields.length !== 6) return null;
  const [minute = '', hour = '', day = '', month = '', weekday = '', second = '0'] = fields;
  const seconds = numbersIn('second', second);
  const minutes = numbersIn('minute', minute);
  const hours = numbersIn('hour', hour);
  const months = numbersIn('month', month);
  const alternatives = dayRules(day, weekday)
    .filter(
      (rule) => rule.kind !== 'days' || months.some((it) => firesInMonth(rule, LEAP_YEAR, it)),
    )
    .map((days): Cron => ({ seconds, minutes, hours, days, months, years: null, warnings: [] }));
  const times = hours.flatMap((h) =>
    minutes.flatMap((m) => seconds.map((s) => h * HOUR + m * MINUTE + s * SECOND)),
  );
  return alternatives.length > 0 ? { alternatives, times, everyHour: hours.length === 24 } : null;
}

const parsed = new LRUCache<string, { cron: UnixCron | null }>({
  max: 20_000,
  memoMethod: (expression) => {
    try {
      return { cron: parse(expression) };
    } catch {
      return { cron: null };
    }
  },
});

/** Null when it never fires, or when what Airflow makes of it cannot be told. */
export function parseUnixCron(expression: string): UnixCron | null {
  return expression.length > MAX_CRONTAB_LENGTH ? null : parsed.memo(expression).cron;
}

/** The nearest match strictly after a reading, or with a direction of -1 strictly before it. */
export function matchBeyond(cron: UnixCron, wall: number, direction: 1 | -1): number {
  const { alternatives, times } = cron;
  for (let day = Math.floor(wall / DAY); ; day += direction) {
    if (!alternatives.some((it) => firesOn(it, day))) continue;
    const bound = wall - day * DAY + (direction > 0 ? 1 : 0);
    const earlier = partitionPoint(times.length, (index) => (times[index] ?? 0) < bound);
    const time = times[direction > 0 ? earlier : earlier - 1];
    if (time !== undefined) return day * DAY + time;
  }
}
