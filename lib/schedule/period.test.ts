import { DateTime } from 'luxon';
import { expect, it } from 'vitest';
import type { PeriodTimetable } from '../model/timetable';
import { periodFirings } from './period';

function slots(period: string, first: string, from: string, to: string): string[] {
  const zone = 'America/New_York';
  const instant = (text: string): number => DateTime.fromISO(text, { zone }).toMillis();
  const unit = period.at(-1) as PeriodTimetable['unit'];
  const timetable = {
    kind: 'period',
    anchor: instant(first),
    count: parseInt(period),
    unit,
  } as const;
  return periodFirings(timetable, zone, { from: instant(from), to: instant(to) }).map((at) =>
    DateTime.fromMillis(at, { zone }).toFormat('MM-dd HH:mm ZZZZ'),
  );
}

it('counts hours as elapsed time, across a change of the clocks', () => {
  expect(slots('12h', '2020-01-01T00:15', '2026-03-07T12:15', '2026-03-09')).toEqual([
    '03-07 12:15 EST',
    '03-08 00:15 EST',
    '03-08 13:15 EDT',
  ]);
});

it('counts days on the calendar, and stays where a skipped hour has moved it', () => {
  expect(slots('1d', '2026-01-01T02:30', '2026-03-07', '2026-03-10')).toEqual([
    '03-07 02:30 EST',
    '03-08 03:30 EDT',
    '03-09 03:30 EDT',
  ]);
});

it('fires at the first of two equal times', () => {
  expect(slots('1w', '2026-10-25T01:30', '2026-11-01', '2026-11-09')).toEqual([
    '11-01 01:30 EDT',
    '11-08 01:30 EST',
  ]);
});

it('never gets back to the 31st after a short month', () => {
  expect(slots('1M', '2026-01-31T09:00', '2026-02-01', '2026-04-01')).toEqual([
    '02-28 09:00 EST',
    '03-28 09:00 EDT',
  ]);
});

it('has no slot before its first, and only that one without a period', () => {
  expect(slots('30m', '2026-06-01T23:15', '2026-06-01', '2026-06-02')).toHaveLength(2);
  expect(slots('0d', '2026-06-01T09:00', '2026-01-01', '2027-01-01')).toEqual(['06-01 09:00 EDT']);
});
