import { describe, expect, test } from 'vitest';
import { daySpan, isoInstant, SECOND } from '../model/time';
import { readVectors } from '../testing/vectors';
import { logicalDateAt, runsIn, runUpTo, type AirflowSchedule } from './airflow-timetable';
import { matchBeyond, parseUnixCron } from './unix-cron';

interface Vector {
  timetable: string;
  schedule: string | number;
  zone: string;
  startDate: string;
  date: string;
  runs: { runAfter: string; logicalDate: string }[];
}

const vectors = readVectors<Vector>(import.meta.dirname, 'airflow-days.jsonl');

function scheduleOf({ timetable, schedule, zone, startDate }: Vector): AirflowSchedule {
  return {
    zone,
    timetable: {
      kind: 'airflow',
      every: typeof schedule === 'number' ? schedule * SECOND : schedule,
      covers: timetable.includes('DataInterval') ? 'ticks' : 0,
      start: Date.parse(startDate),
    },
  };
}

describe('against days recorded from Airflow', () => {
  test('every run is due at the same time, for the same logical date', () => {
    expect(vectors).toHaveLength(303);
    for (const vector of vectors) {
      const runs = runsIn(scheduleOf(vector), daySpan(vector.date, vector.zone)).map((run) => ({
        runAfter: isoInstant(run.due),
        logicalDate: isoInstant(run.logicalDate),
      }));
      expect.soft({ ...vector, runs }).toEqual(vector);
    }
  });

  test('a due time and its logical date lead to each other', () => {
    for (const vector of vectors) {
      for (const run of vector.runs) {
        const [due, logicalDate] = [Date.parse(run.runAfter), Date.parse(run.logicalDate)];
        const about = `${vector.schedule} ${vector.zone} ${run.runAfter}`;
        expect.soft(logicalDateAt(scheduleOf(vector), due), about).toBe(logicalDate);
        expect.soft(runUpTo(scheduleOf(vector), logicalDate), about).toEqual({ due, logicalDate });
      }
    }
  });
});

test('a slot of an earlier schedule covers as long as those of the present one', () => {
  const timetable = { kind: 'airflow', every: '0 3 * * *', covers: 'ticks', start: 0 } as const;
  const logicalDate = logicalDateAt({ timetable, zone: 'UTC' }, Date.parse('2026-06-02T02:00Z'));
  expect(isoInstant(logicalDate)).toBe('2026-06-01T02:00:00Z');
});

test('the next matches are those that croniter gives', () => {
  type Row = { expression: string; after: string; matches: string[] };
  for (const row of readVectors<Row>(import.meta.dirname, 'croniter-matches.jsonl')) {
    const cron = parseUnixCron(row.expression);
    let at = Date.parse(row.after);
    const matches = cron && row.matches.map(() => isoInstant((at = matchBeyond(cron, at, 1))));
    expect.soft({ ...row, matches }).toEqual(row);
  }
});

test.each(['', '@once', '0 0 30 2 *', '61 * * * *', 'H 2 * * *', '0 0 1 * 1#2', '0 0 0 * * ? *'])(
  'nothing is predicted from "%s"',
  (expression) => expect(parseUnixCron(expression)).toBeNull(),
);
