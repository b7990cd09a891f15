import pLimit from 'p-limit';
import { describe, expect, it } from 'vitest';
import { MINUTE } from '../model/time';
import { testEngines } from '../testing/databases';
import { breachesIn, playEpisode, type EpisodeOptions } from './testing/episode';
import { bundleReplica } from './testing/replica';
import { HEAVY_FAULTS, LIGHT_FAULTS } from './testing/unreliable-scheduler';

const SEED = Number(process.env.FAULT_SEED ?? 1);
const EPISODES: Omit<EpisodeOptions, 'seed' | 'projects'>[] = [
  { version: '2.0', zone: 'Asia/Shanghai', store: 'sqlite' },
  { version: '3.0', zone: 'UTC', store: 'sqlite' },
  { version: '3.1', zone: 'UTC', store: 'sqlite' },
  { version: '3.2', zone: 'UTC', store: 'postgresql' },
  { version: '3.3', zone: 'Asia/Shanghai', store: 'sqlite' },
  { version: '3.4', zone: 'Asia/Shanghai', store: 'sqlite' },
];
const PROJECTS_EACH = 29;

it('reads a second start, an early start and a missing one from the scheduler’s record', () => {
  const upstreams = new Map([
    ['load', []],
    ['model', ['load']],
    ['report', ['model']],
  ]);
  const taken = [
    { workflowCode: 'load', at: 1 },
    { workflowCode: 'load', at: 2 },
    { workflowCode: 'model', at: 4 },
  ];
  const repairedAt = new Map([
    ['load', 5],
    ['model', 6],
  ]);
  expect(breachesIn({ upstreams, taken, repairedAt })).toEqual([
    'load was started 2 times',
    'model was started before load had been repaired',
    'report was never repaired',
  ]);
});

// A database can only be taken away if it is a server.
describe.each(testEngines().filter((it) => it === 'postgresql'))('faults on %s', () => {
  it(
    'cause no second start, no early start and no lost tick in 200 plans',
    { timeout: 20 * MINUTE },
    async ({ annotate }) => {
      const bundle = await bundleReplica();
      const counts: Record<string, number> = {};
      const count = (event: string, times = 1): void =>
        void (counts[event] = (counts[event] ?? 0) + times);
      const twoAtOnce = pLimit(2);
      const play = async (episode: (typeof EPISODES)[number], index: number): Promise<void> => {
        const options = {
          ...episode,
          seed: SEED * EPISODES.length + index,
          projects: PROJECTS_EACH,
        };
        expect(await playEpisode(bundle, options, count), JSON.stringify(options)).toEqual([]);
      };
      await Promise.all(EPISODES.map((episode, index) => twoAtOnce(play, episode, index)));
      await annotate(JSON.stringify(counts));

      expect(counts.plans).toBeGreaterThanOrEqual(200);
      for (const event of [
        ...HEAVY_FAULTS,
        ...LIGHT_FAULTS,
        ...['rerun', 'recover', 'resume', 'backfill', 'ticks', 'question answered'],
        ...['killed between intent and reply', 'rounds without the database'],
      ]) {
        expect(counts[event], event).toBeGreaterThanOrEqual(3);
      }
    },
  );
});
