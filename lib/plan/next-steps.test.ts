import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SECOND } from '../model/time';
import { confirmationOf } from './execution';
import { forecast } from './forecast';
import { nextSteps, type Candidate, type Flight } from './next-steps';
import type { StepState } from './room-types';

const STAMP = { by: 'on-call', at: 0, revision: 2 };
const FATES = ['succeeds', 'fails', 'held', 'unconfirmed', 'ticked', 'stale'] as const;

interface Made extends Candidate {
  seconds: number;
  deadline: number | null;
  uses: string[];
  fate: (typeof FATES)[number];
}

function plansOf(fate: fc.Arbitrary<Made['fate']>): fc.Arbitrary<Made[]> {
  const step = fc.record({
    after: fc.array(fc.nat(), { maxLength: 3 }),
    either: fc.boolean(),
    seconds: fc.integer({ min: 1, max: 50 }),
    deadline: fc.option(fc.integer({ min: 1, max: 5 }), { freq: 2 }),
    uses: fc.subarray(['orders', 'hive', 'reports']),
    fate,
  });
  return fc.array(step, { minLength: 1, maxLength: 30, size: 'max' }).map((steps) =>
    steps.map(({ either, ...made }, index) => {
      const after = index === 0 ? [] : [...new Set(made.after.map((it) => String(it % index)))];
      return {
        ...{ ...made, id: String(index), workflowCode: String(index), after },
        ...{ action: 'rerun', instanceId: index, warnings: [] },
        anyOf: either && after.length > 1 ? [after] : [],
      };
    }),
  );
}

function stateOf(step: Made): StepState {
  const confirmed = step.fate === 'unconfirmed' ? undefined : confirmationOf(step, {}, STAMP);
  if (step.fate === 'ticked') return { mark: { ...STAMP, kind: 'tick' } };
  return step.fate === 'held' ? { confirmed, mark: { ...STAMP, kind: 'hold' } } : { confirmed };
}

/** Plays a plan to its end. `elsewhere` are the data sources of other plans' runs, which never end. */
function play(steps: Made[], lanes: number, cap: number, elsewhere: string[] = []) {
  const byId = new Map(steps.map((step) => [step.id, step]));
  const states = new Map(steps.map((step) => [step.id, stateOf(step)]));
  const runs: { step: Made; start: number; end: number }[] = [];
  const others = elsewhere.map((name): Flight => ({ runId: name, workflowCode: name, own: false }));
  for (let now = 0; now < Infinity;) {
    const flights = runs
      .filter(({ end }) => end > now)
      .map(({ step }) => ({ runId: step.id, workflowCode: step.id, own: true }));
    const chosen = nextSteps(
      {
        ...{ steps, byId, states, flights: [...flights, ...others], mustWait: () => false },
        isFresh: (code) => byId.get(code)!.fate !== 'stale',
      },
      {
        ...{ lanes, cap, now },
        dataSourcesOf: (code) => byId.get(code)?.uses ?? [code],
        deadlines: Object.fromEntries(
          steps.flatMap((it) => (it.deadline ? [[it.id, it.deadline]] : [])),
        ),
      },
    );
    for (const step of chosen) {
      runs.push({ step, start: now, end: now + step.seconds * SECOND });
      states.set(step.id, { ...states.get(step.id), verdict: { kind: 'running', at: now } });
    }
    now = Math.min(...runs.map(({ end }) => end).filter((end) => end > now));
    for (const { step } of runs.filter(({ end }) => end === now)) {
      const kind = step.fate === 'fails' ? 'failed' : 'verified';
      states.set(step.id, { ...states.get(step.id), verdict: { kind, at: now } });
    }
  }
  return runs;
}

function follows(step: Made, met: (id: string) => boolean): boolean {
  return step.anyOf.length > 0 ? step.after.some(met) : step.after.every(met);
}

const limit = fc.integer({ min: 1, max: 5 });
const anyFate = fc.oneof(
  { arbitrary: fc.constant(FATES[0]), weight: 4 },
  { arbitrary: fc.constantFrom(...FATES), weight: 1 },
);

test('whatever goes wrong: in order, within lanes and caps, once each, and as soon as it may', () => {
  const holds = (steps: Made[], lanes: number, cap: number, elsewhere: string[]): void => {
    const runs = play(steps, lanes, cap, elsewhere);
    expect(new Set(runs.map(({ step }) => step)).size).toBe(runs.length);
    for (const now of [0, ...runs.map(({ end }) => end)]) {
      const flying = runs.filter(({ start, end }) => start <= now && now < end);
      const load = (name: string): number =>
        flying.filter(({ step }) => step.uses.includes(name)).length +
        Number(elsewhere.includes(name));
      const repaired = (id: string): boolean =>
        runs.some(({ step, end }) => step.id === id && step.fate === 'succeeds' && end <= now);
      expect(flying.length).toBeLessThanOrEqual(lanes);
      expect(Math.max(...['orders', 'hive', 'reports'].map(load))).toBeLessThanOrEqual(cap);
      for (const step of steps) {
        const start = runs.find((run) => run.step === step)?.start ?? Infinity;
        const may = ['succeeds', 'fails'].includes(step.fate) && follows(step, repaired);
        const room = flying.length < lanes && step.uses.every((name) => load(name) < cap);
        if (start === now ? !may : start > now && may && room) expect.fail(`${step.id} at ${now}`);
      }
    }
  };
  const elsewhere = fc.subarray(['orders', 'hive']);
  fc.assert(fc.property(plansOf(anyFate), limit, limit, elsewhere, holds), {
    seed: 6,
    numRuns: 300,
  });
});

test('with no cap in the way, a plan runs exactly as forecast', () => {
  const holds = (made: Made[], lanes: number): void => {
    // Which member of a choice is the quickest changes as time passes, and a forecast ranks only once.
    const steps = made.map((step) => ({ ...step, anyOf: [] }));
    const expected = [...forecast({ steps, lanes, now: 0 }).steps].map(([id, it]) => [
      id,
      it.start,
    ]);
    const started = play(steps, lanes, Infinity).map(({ step, start }) => [step.id, start]);
    expect(Object.fromEntries(started)).toEqual(Object.fromEntries(expected));
  };
  fc.assert(fc.property(plansOf(fc.constant('succeeds')), limit, holds), { seed: 7, numRuns: 300 });
});

test('two runs of a workflow that stops one for the other never fly together', () => {
  const steps = ['1', '2'].map((id): Made => ({
    ...{ id, workflowCode: '1', after: [], anyOf: [], seconds: 5, deadline: null, uses: [] },
    ...{ action: 'rerun', instanceId: 1, warnings: ['serial-stop'], fate: 'succeeds' },
  }));
  expect(play(steps, 8, 8).map(({ start }) => start)).toEqual([0, 5 * SECOND]);
});
