import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { daySpan, type Instant } from '../../model/time';
import { Ledger } from '../../server/plans/ledger';
import { sourceIdOf } from '../../sources/database-url';
import type { DsVersion } from '../../sources/dolphinscheduler/demo/ds-schema';
import { seededRandom } from '../../sources/dolphinscheduler/demo/random';
import { SCHEDULE_ZONE } from '../../sources/dolphinscheduler/demo/warehouse/types';
import { emptyStoreUrl, testStore } from '../../testing/stores';
import { brokenProjects, upstreamsOf } from './broken-projects';
import { People } from './people';
import { Replica } from './replica';
import { UnreliableScheduler, type Taken } from './unreliable-scheduler';

export interface EpisodeOptions {
  seed: number;
  projects: number;
  version: DsVersion;
  zone: string;
  /** On PostgreSQL two servers share it. */
  store: 'sqlite' | 'postgresql';
}

/** What the scheduler saw, and not what Rerunway says of itself. */
export interface SchedulerRecord {
  /** Each workflow's upstreams, by code. */
  upstreams: Map<string, string[]>;
  taken: Pick<Taken, 'workflowCode' | 'at'>[];
  repairedAt: Map<string, Instant>;
}

const TODAY = '2026-06-02';
const MORNING = Date.parse(`${TODAY}T07:30:00+08:00`);
const MOST_BEATS = 400;
const BEATS_BETWEEN_KILLS = 40;
const IDLE_SECONDS = 30;

/** Each broken promise, in words. */
export function breachesIn({ upstreams, taken, repairedAt }: SchedulerRecord): string[] {
  return [...upstreams].flatMap(([code, before]) => {
    const starts = taken.filter(({ workflowCode }) => workflowCode === code);
    const early = before.filter((it) =>
      starts.some(({ at }) => at < (repairedAt.get(it) ?? Infinity)),
    );
    return [
      ...(starts.length > 1 ? [`${code} was started ${starts.length} times`] : []),
      ...early.map((upstream) => `${code} was started before ${upstream} had been repaired`),
      ...(repairedAt.has(code) ? [] : [`${code} was never repaired`]),
    ];
  });
}

/** One outage of many projects, worked until every plan is closed. Gives the broken promises. */
export async function playEpisode(
  bundle: string,
  { seed, projects, version, zone, store }: EpisodeOptions,
  count: (event: string, times?: number) => void,
): Promise<string[]> {
  const random = seededRandom(seed);
  const warehouse = brokenProjects(projects, random);
  let spare = new Replica(bundle);
  const servers: Replica[] = [];
  const kill = async (victims = servers): Promise<void> => {
    const alive = victims.filter(({ killed }) => !killed);
    count('processes killed', alive.length);
    await Promise.all(alive.map((it) => it.kill()));
  };
  const scheduler = await UnreliableScheduler.start({
    version,
    zone,
    now: MORNING,
    warehouse,
    random,
    kill,
    count,
  });
  const people = new People(warehouse, daySpan(TODAY, SCHEDULE_ZONE), scheduler, random, count);
  const storeUrl = await emptyStoreUrl(store);
  const endAll = async (): Promise<void> => {
    await Promise.all([spare, ...servers].map((it) => it.kill()));
  };
  onTestFinished(endAll);
  const { environment } = scheduler;
  const unanswered = new Set<string>();

  async function revive(index: number): Promise<void> {
    if (servers[index]?.killed === false) return;
    const server = (servers[index] = spare);
    spare = new Replica(bundle);
    const found = await server.call(
      'open',
      { ...environment, RERUNWAY_STORE: storeUrl },
      scheduler.now,
    );
    for (const id of found ?? []) unanswered.add(id);
  }

  const upstreams = warehouse.workflows.map((workflow): [string, string[]] => [
    String(workflow.code),
    upstreamsOf(workflow).map(({ code }) => String(code)),
  ]);
  const breaches = async (): Promise<string[]> =>
    breachesIn({
      upstreams: new Map(upstreams),
      taken: scheduler.taken,
      repairedAt: await scheduler.repairedAt(),
    });

  let lastStartBeat = 0;
  for (let beat = 1; beat <= MOST_BEATS && people.open.length > 0; beat++) {
    const before = scheduler.taken.length;
    await scheduler.advance(beat - lastStartBeat > 1 ? IDLE_SECONDS : random.int(2, 6));
    await Promise.all((store === 'sqlite' ? [0] : [0, 1]).map(revive));
    const victim = beat % BEATS_BETWEEN_KILLS === 3 && random.pick(servers);
    const [, , ...readable] = await Promise.all([
      victim && sleep(random.int(0, 150)).then(() => kill([victim])),
      people.act(() => random.pick(servers)),
      ...servers.map((server) => server.call('work', scheduler.now)),
    ]);
    if (readable.includes(false)) count('rounds without the database');
    if (scheduler.taken.length > before) lastStartBeat = beat;
    // After a wrong start the plans may never end.
    const wrong = (await breaches()).filter((it) => it.includes('was started'));
    if (wrong.length > 0) return wrong;
  }
  await endAll();

  const kept = await testStore(storeUrl);
  const lostTicks: string[] = [];
  for (const tick of people.ticks) {
    const [planId = '', stepId = ''] = tick.split(' ');
    const ledger = await Ledger.load(kept, sourceIdOf(environment.RERUNWAY_SOURCE!), planId);
    if (ledger?.states.get(stepId)?.mark?.kind !== 'tick')
      lostTicks.push(`The tick ${tick} is lost`);
  }
  count('plans', people.assignments.length);
  count('starts', scheduler.taken.length);
  count('ticks', people.ticks.size);
  count('killed between intent and reply', unanswered.size);
  for (const { action } of scheduler.taken) count(action);
  return [
    ...(await breaches()),
    ...lostTicks,
    ...people.open.map(({ view }) => `A plan did not end: ${JSON.stringify(view)}`),
  ];
}
