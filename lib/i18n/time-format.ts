import { FixedOffsetZone } from 'luxon';
import { DAY, HOUR, MINUTE, SECOND, type Instant } from '../model/time';
import { offsetAt, wallTime } from '../schedule/zone-offsets';
import type { Locale } from './locales';

/** Numeric and 24-hour in both languages, as the scheduler writes times. */
export interface TimeFormat {
  zone: string;
  /** `03:10` */
  time(instant: Instant): string;
  /** `03:10:42` */
  seconds(instant: Instant): string;
  /** `2026-06-01` */
  date(instant: Instant): string;
  /** `06-01 03:10` */
  dateTime(instant: Instant): string;
  /** `2026-06-01 03:10:42` */
  full(instant: Instant): string;
  /** `03:10` on the given `yyyy-MM-dd`, and `05-31 23:10` on any other day. */
  timeOn(instant: Instant, date: string): string;
  /** `UTC+8` */
  offset(instant: Instant): string;
  /** The two largest units: `1h 5m`. */
  duration(milliseconds: number): string;
}

const UNITS = [
  { size: DAY, en: 'd', zh: '天' },
  { size: HOUR, en: 'h', zh: '小时' },
  { size: MINUTE, en: 'm', zh: '分' },
  { size: SECOND, en: 's', zh: '秒' },
];

function duration(milliseconds: number, locale: Locale): string {
  let rest = Math.round(Math.abs(milliseconds) / SECOND) * SECOND;
  const largest = UNITS.findIndex(({ size }) => rest >= size);
  const parts = (largest < 0 ? UNITS.slice(-1) : UNITS.slice(largest, largest + 2)).map((unit) => {
    const count = Math.floor(rest / unit.size);
    rest -= count * unit.size;
    return { count, text: `${count}${unit[locale]}` };
  });
  return parts
    .filter(({ count }, index) => count > 0 || index === 0)
    .map(({ text }) => text)
    .join(locale === 'zh' ? '' : ' ');
}

export function timeFormat(zone: string, locale: Locale): TimeFormat {
  // Cut from one string, since asking Intl for each of a plan's times takes a good part of a second.
  const cut = (from: number, to: number) => (instant: Instant) =>
    wallTime(zone, instant).slice(from, to);
  const [time, date, dateTime] = [cut(11, 16), cut(0, 10), cut(5, 16)];
  return {
    zone,
    time,
    date,
    dateTime,
    seconds: cut(11, 19),
    full: cut(0, 19),
    timeOn: (instant, day) => (date(instant) === day ? time : dateTime)(instant),
    offset: (instant) =>
      `UTC${FixedOffsetZone.instance(offsetAt(zone, instant) / MINUTE).formatOffset(0, 'narrow')}`,
    duration: (milliseconds) => duration(milliseconds, locale),
  };
}
