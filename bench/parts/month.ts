import { median } from '../../lib/model/collections';
import { addDays } from '../../lib/model/time';
import type { App } from '../app';
import { repeated, type Figure } from '../figures';
import { TODAY } from '../warehouse';

const DAYS = 30;

/** Fifteen days each way, in turn, so that the first and the last ten are alike. */
export async function month(app: App): Promise<Figure[]> {
  const days = await repeated(DAYS, async (index) => {
    const away = Math.floor(index / 2) + 1;
    const time = await app.time(`/?date=${addDays(TODAY, index % 2 === 0 ? -away : away)}`);
    return { time, memory: await app.memory() };
  });
  const times = days.map(({ time }) => time);
  const peak = (from: number, to: number): number =>
    Math.max(...days.slice(from, to).map(({ memory }) => memory));
  return [
    { what: 'Another date: median of 30', value: median(times), unit: 'ms' },
    { what: 'Another date: worst', value: Math.max(...times), unit: 'ms' },
    { what: 'Memory while browsing them', value: peak(0, DAYS), unit: 'MB', atMost: 1024 },
    {
      what: 'The same, last ten over first ten',
      value: peak(DAYS - 10, DAYS) / peak(0, 10),
      ...{ unit: '×', atMost: 1.1 },
    },
  ];
}
