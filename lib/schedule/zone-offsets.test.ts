import fc from 'fast-check';
import { Info } from 'luxon';
import { expect, it } from 'vitest';
import { HOUR, isoInstant, MINUTE } from '../model/time';
import { javaZone } from './java-zones';
import { offsetAt, wallToInstant } from './zone-offsets';

it('agrees with luxon on offsets', () => {
  const zones = fc.constantFrom('America/Santiago', 'Australia/Lord_Howe', 'UTC+5:30');
  fc.assert(
    fc.property(zones, fc.integer({ min: 0, max: Date.parse('2040-01-01') }), (zone, instant) => {
      expect(offsetAt(zone, instant)).toBe(Info.normalizeZone(zone).offset(instant) * MINUTE);
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('changes offset at the very instant that the clocks change', () => {
  const change = Date.parse('2025-03-09T07:00:00Z');
  expect(offsetAt('America/New_York', change - 1)).toBe(-5 * HOUR);
  expect(offsetAt('America/New_York', change)).toBe(-4 * HOUR);
});

it('moves a skipped time forward and takes the second of a repeated one', () => {
  const resolve = (wall: string) => isoInstant(wallToInstant('America/New_York', Date.parse(wall)));
  expect(resolve('2025-03-09T02:30Z')).toBe('2025-03-09T07:30:00Z');
  expect(resolve('2025-11-02T01:30Z')).toBe('2025-11-02T06:30:00Z');
  expect(resolve('2025-11-02T00:30Z')).toBe('2025-11-02T04:30:00Z');
});

it.each([
  ['Asia/Kolkata', 'Asia/Kolkata'],
  ['GMT+8', 'UTC+8'],
  ['GMT+08:00', 'UTC+8'],
  ['GMT+10', 'UTC+10'],
  ['GMT-330', 'UTC-3:30'],
  ['GMT+0530', 'UTC+5:30'],
  ['CTT', 'Asia/Shanghai'],
  ['PRC', 'Asia/Shanghai'],
  ['CST', 'America/Chicago'],
  ['GMT', 'UTC'],
  ['UTC+8', null],
  ['GMT+25', null],
  ['asia/shanghai', null],
  ['Asia/Beijing', null],
  ['', null],
])('reads the zone id %j as Java does', (id, zone) => {
  expect(javaZone(id)).toBe(zone);
});
