import { expect, it } from 'vitest';
import { at } from '../testing/world';
import { ScheduleLog, slotsIn } from './schedule-log';

const LONG_AGO = at('-30 00:00');

function look(log, now, schedule, triggers = new Map()) {
  const defaults = { id: '1', crontab: '0 0 0/2 * * ?', zone: 'Asia/Shanghai', online: true };
  const times = {
    window: { from: 0, to: at('+99 00:00') },
    createdAt: LONG_AGO,
    changedAt: LONG_AGO,
  };
  const schedules = schedule ? [{ ...defaults, ...times, ...schedule }] : [];
  return log.observe({ workflows: new Map([['w', { code: 'w', schedules }]]) }, triggers, at(now));
}

/** Hours of the morning; a question mark where the schedule may not have been in force. */
const morning = (log) =>
  slotsIn(log.stretches.get('w') ?? [], { from: at('00:00'), to: at('09:00') })
    .map((slot) => `${(slot.at - at('00:00')) / 3_600_000}${slot.certain ? '' : '?'}`)
    .join(' ');

it('erases no slot when a schedule is edited, taken offline or deleted', () => {
  for (const [change, expected] of [
    [{ crontab: '0 0 7 * * ?', changedAt: at('05:01') }, '0 2 4 7'],
    [{ online: false, changedAt: at('05:01') }, '0 2 4'],
    [null, '0 2 4'],
  ]) {
    const log = new ScheduleLog([], null);
    look(log, '05:00', {});
    look(log, '05:02', change);
    expect(morning(log)).toBe(expected);
  }
});

it('is unsure of slots from before the last change that it did not see', () => {
  const log = new ScheduleLog([], null);
  look(log, '08:00', { changedAt: at('03:00') });
  expect(morning(log)).toBe('0? 2? 4 6 8');
});

it('is unsure of slots from before the trigger was put in place', () => {
  const log = new ScheduleLog([], null);
  look(log, '08:00', {}, new Map([['1', { armedAt: at('05:00') }]]));
  expect(morning(log)).toBe('0? 2? 4? 6 8');
});

it('has no slots from before a schedule existed, or while it was seen to be offline', () => {
  const log = new ScheduleLog([], null);
  look(log, '03:00', { online: false, createdAt: at('02:30'), changedAt: at('02:30') });
  look(log, '05:00', { online: false, createdAt: at('02:30'), changedAt: at('02:30') });
  look(log, '05:01', { createdAt: at('02:30'), changedAt: at('05:00:30') });
  expect(morning(log)).toBe('6 8');
});

it('is unsure across a restart during which the schedule changed', () => {
  const stored = look(new ScheduleLog([], null), '01:00', {});
  const log = new ScheduleLog(stored, at('01:00'));
  look(log, '08:00', { online: false, changedAt: at('05:00') });
  expect(morning(log)).toBe('0 2? 4?');
});

it('reports nothing to store while nothing changes', () => {
  const log = new ScheduleLog([], null);
  expect(look(log, '01:00', {})).toHaveLength(1);
  expect(look(log, '02:00', {})).toEqual([]);
});

it('has no slots for a spell offline that left no trace in the schedule itself', () => {
  const log = new ScheduleLog([], null);
  look(log, '01:00', {});
  look(log, '01:01', { online: false });
  look(log, '05:00', { online: false });
  look(log, '05:01', {});
  expect(morning(log)).toBe('0 6 8');
});
