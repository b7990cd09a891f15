// Times a 3,000-step plan on the server: npx tsx bench/plan-room.ts [store URL]
// The store is real. The scheduler is a stand-in: a hand-built snapshot, so no source is read.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { daySpan } from '../lib/model/time';
import { Ledger } from '../lib/server/plans/ledger';
import { savePlan } from '../lib/server/plans/plans';
import { handleRequest } from '../lib/server/plans/requests';
import { Room, type Surroundings } from '../lib/server/plans/room';
import type { SourceStatus } from '../lib/server/source-status';
import { openStore } from '../lib/store/store';
import { TODAY, World } from '../lib/testing/world';

const [LAYERS, WIDTH, PEOPLE, ROUNDS] = [6, 500, 50, 5];
/** Each person ticks once in this many milliseconds, far faster than anyone does. */
const PACE = 2000;

function outage(): World {
  const world = new World();
  const name = (layer: number, index: number): string => `layer${layer}_model_${index % WIDTH}`;
  for (let layer = 0; layer < LAYERS; layer++) {
    for (let index = 0; index < WIDTH; index++) {
      const reads =
        layer === 0 ? [] : [0, 7].map((apart) => `dw.${name(layer - 1, index + apart)}`);
      const own = name(layer, index);
      world.workflow(own, { cron: `0${layer + 1}:00`, reads, writes: [`dw.${own}`] });
      if (layer === 0) world.fail(own, '01:00');
    }
  }
  return world;
}

async function timed<T>(label: string, work: () => Promise<T>): Promise<T> {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(cpu);
  const wall = Math.round(performance.now() - start);
  console.log(`${label}: ${wall} ms (${Math.round((user + system) / 1000)} ms of CPU)`);
  return result;
}

const folder = mkdtempSync(path.join(tmpdir(), 'rerunway-bench-'));
const store = await openStore(process.argv[2] ?? `file:${path.join(folder, 'store.db')}`);
const snapshot = outage().snapshot();
const sourceId = path.basename(folder);
const around: Surroundings = {
  store,
  now: () => snapshot.now,
  monitor: {
    sourceId,
    status: () => ({ ready: true, fresh: true }) as SourceStatus,
    snapshot: async () => snapshot,
    ...{ reloadDecisions: async () => {}, refresh: async () => {}, subscribe: () => () => {} },
    ...{ linkTo: () => null, demo: () => null, statusOf: () => null, commanderOf: () => null },
  },
};

const scope = { span: daySpan(TODAY, snapshot.zone) };
const id = (await timed('save', () => savePlan(around, snapshot, scope, null)))!;
const ledger = (await timed('load', () => Ledger.load(store, sourceId, id)))!;
const room = new Room(ledger, around, () => {});
await room.enter();
await timed('compare with a snapshot', () => room.review(true));
const whole = JSON.stringify(room.updateSince(0));
console.log(
  `${ledger.steps.length} steps: ${whole.length} bytes, ${gzipSync(whole).length} gzipped`,
);

let largest = 0;
for (let viewer = 0; viewer < PEOPLE; viewer++) {
  room.listen((_, json) => (largest = Math.max(largest, json.length)));
}
const waits: number[] = [];
const start = performance.now();
await timed(`${PEOPLE} people, a tick each every ${PACE} ms`, () =>
  Promise.all(
    ledger.steps.slice(0, PEOPLE * ROUNDS).map(async (step, index) => {
      const due = (index * PACE) / PEOPLE;
      await new Promise((resolve) => setTimeout(resolve, due));
      const command = { kind: 'tick' as const, stepIds: [step.id] };
      await handleRequest(room, { id: step.id, seen: 1, command }, `person ${index % PEOPLE}`);
      waits.push(performance.now() - start - due);
    }),
  ),
);
const p95 = waits.sort((a, b) => a - b)[Math.floor(waits.length * 0.95)]!;
const stored = (await Ledger.load(store, sourceId, id))!.plan.tally.ticked;
console.log(
  `p95 ${Math.round(p95)} ms; ${stored} of ${waits.length} stored; up to ${largest} bytes an update`,
);

const command = { kind: 'tick' as const, stepIds: [...ledger.byId.keys()] };
await timed('tick them all', () => handleRequest(room, { id: 'all', seen: 1, command }, 'one'));
room.close();
await store.close();
rmSync(folder, { recursive: true });
