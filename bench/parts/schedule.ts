import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { Cron as Croner } from 'croner';
import { daySpan, SECOND, type Instant } from '../../lib/model/time';
import { firings, forgetCrontabs, parseQuartz } from '../../lib/schedule/quartz';
import type { Figure } from '../figures';

interface Round {
  ms: number;
  count: number;
  /** Of the firings' seconds since midnight. */
  sum: number;
}

const ZONE = 'Asia/Shanghai';
const SPAN = daySpan('2026-06-01', ZONE);
const ROUNDS = 40;
/** From Debian's libquartz2-java. */
const QUARTZ_JAR = '/usr/share/java/quartz2.jar';

function timed(crontabs: string[], expand: (crontab: string) => readonly Instant[]): Round {
  const started = performance.now();
  let count = 0;
  let sum = 0;
  for (const crontab of crontabs) {
    for (const time of expand(crontab)) {
      count++;
      sum += (time - SPAN.from) / SECOND;
    }
  }
  return { ms: performance.now() - started, count, sum };
}

function ourRounds(crontabs: string[]): Round[] {
  return Array.from({ length: ROUNDS }, () => {
    forgetCrontabs();
    return timed(crontabs, (crontab) => {
      const parsed = parseQuartz(crontab);
      return parsed.ok ? firings(parsed.cron, ZONE, SPAN) : [];
    });
  });
}

function quartzRounds(crontabs: string[]): Round[] {
  const program = [`${import.meta.dirname}/QuartzDay.java`, ZONE, SPAN.from, SPAN.to, ROUNDS];
  const output = execFileSync('java', ['-cp', QUARTZ_JAR, ...program.map(String)], {
    input: crontabs.join('\n'),
    encoding: 'utf8',
  });
  return output
    .trim()
    .split('\n')
    .map((line) => {
      const [ms = NaN, count = NaN, sum = NaN] = line.split(' ').map(Number);
      return { ms, count, sum };
    });
}

function cronerTimes(crontab: string): Instant[] {
  // These options make it read Quartz's weekday numbers and its `0/5`.
  const cron = new Croner(crontab, {
    timezone: ZONE,
    alternativeWeekdays: true,
    sloppyRanges: true,
  });
  const times: Instant[] = [];
  let time = cron.nextRun(new Date(SPAN.from - SECOND));
  for (; time && +time < SPAN.to; time = cron.nextRun(time)) times.push(+time);
  return times;
}

function fastest(rounds: Round[]): Round {
  return rounds.reduce((best, round) => (round.ms < best.ms ? round : best));
}

/** All must give the same firings. */
function compare(
  title: string,
  crontabs: string[],
  targets: { Quartz: number; croner?: number },
): Figure[] {
  const ours = fastest(ourRounds(crontabs));
  const what = `Expand a day, ${title}`;
  const figures: Figure[] = [{ what, value: ours.ms, unit: 'ms' }];
  function beside(name: keyof typeof targets, { ms, count, sum }: Round): void {
    assert.deepEqual([count, sum], [ours.count, ours.sum], `${name} gives other firings.`);
    figures.push(
      { what: `${what}: ${name}`, value: ms, unit: 'ms' },
      {
        what: `${what}: ${name} over ours`,
        value: ms / ours.ms,
        unit: '×',
        atLeast: targets[name],
      },
    );
  }
  if (existsSync(QUARTZ_JAR)) beside('Quartz', fastest(quartzRounds(crontabs)));
  else console.error('Quartz was not measured: install Java and libquartz2-java.');
  if (targets.croner) beside('croner', timed(crontabs, cronerTimes));
  return figures;
}

/** One day of 10,000 crontabs, parsing included: the best of many rounds, but croner's only one. */
export function schedule(): Figure[] {
  const all = readFileSync(`${import.meta.dirname}/day-workload.txt`, 'utf8')
    .trim()
    .split('\n');
  return [
    ...compare('all 10,000', all, { Quartz: 10, croner: 50 }),
    ...compare('the 1,802 distinct', [...new Set(all)], { Quartz: 2 }),
  ];
}
