import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ORIGINS, STATES } from '../model/run';
import { History } from './history';
import { HistoryMoment } from './history-moment';

const ALWAYS = { from: 0, to: Infinity };
const instant = fc.integer({ min: 1.7e9, max: 4e9 }).map((seconds) => seconds * 1000);
const instance = fc.record({
  id: fc.oneof(fc.integer({ min: 1, max: 20 }), fc.constant(2 ** 31 - 1)),
  workflowCode: fc.constant('9007199254740993'),
  version: fc.nat(999),
  state: fc.constantFrom(...STATES),
  origin: fc.constantFrom(...ORIGINS),
  whole: fc.boolean(),
  ownParameters: fc.boolean(),
  scheduleTime: fc.option(instant),
  startedAt: instant,
  endedAt: fc.option(instant),
  runTimes: fc.nat(99),
});

it('gives back the latest reading of each instance, whatever order they came in', () => {
  fc.assert(
    fc.property(fc.array(instance, { maxLength: 40 }), (instances) => {
      const history = new History(ALWAYS);
      history.apply({ instances, attempts: [], deletedInstanceIds: [] });
      const latest = [...new Map(instances.map((it) => [it.id, it])).values()].sort(
        (a, b) => a.id - b.id,
      );
      expect(history.instancesOf('9007199254740993', ALWAYS)).toEqual(latest);
      expect(history.size).toBe(latest.length);
    }),
    { seed: 3 },
  );
});

// Ids on both sides of a block's edge, each of which may pass from one workflow to another.
const id = fc.integer({ min: 252, max: 260 });
const attempt = fc.record({
  id: fc.integer({ min: 1, max: 6 }),
  instanceId: id,
  taskCode: fc.constantFrom('load', 'check'),
  state: fc.constantFrom(...STATES),
  current: fc.boolean(),
  startedAt: fc.option(instant),
  endedAt: fc.option(instant),
});
const activity = fc.record({
  instances: fc.array(
    fc
      .tuple(instance, id, fc.constantFrom('a', 'a', 'a', 'b'))
      .map(([it, id, workflowCode]) => ({ ...it, id, workflowCode })),
  ),
  attempts: fc.array(attempt),
  deletedInstanceIds: fc.array(id, { maxLength: 2 }),
});

function contentsOf(history) {
  return ['a', 'b']
    .flatMap((code) => history.instancesOf(code, ALWAYS))
    .map((it) => ({ ...history.instanceById(it.id), attempts: history.attemptsOf(it) }));
}

/** The same, kept in plain objects. */
function applied(before, { instances, attempts, deletedInstanceIds }) {
  const kept = before.filter(({ id }) => !deletedInstanceIds.includes(id));
  const byId = new Map(kept.map((it) => [it.id, it]));
  for (const it of instances) {
    const known = byId.get(it.id);
    const attempts = known?.workflowCode === it.workflowCode ? known.attempts : [];
    byId.set(it.id, { ...it, attempts });
  }
  for (const it of attempts.filter(({ instanceId }) => byId.has(instanceId))) {
    const owner = byId.get(it.instanceId);
    const all = [...owner.attempts.filter(({ id }) => id !== it.id), it];
    byId.set(owner.id, { ...owner, attempts: all.sort((a, b) => a.id - b.id) });
  }
  return [...byId.values()].sort(
    (a, b) => a.workflowCode.localeCompare(b.workflowCode) || a.id - b.id,
  );
}

it('shows each moment as it was, whatever is stored or deleted later', () => {
  fc.assert(
    fc.property(fc.array(activity, { maxLength: 6 }), (refreshes) => {
      const moments = [new HistoryMoment(new History(ALWAYS))];
      const expected = [[]];
      for (const rows of refreshes) {
        moments.push(moments.at(-1).advance(rows, () => {}));
        expected.push(applied(expected.at(-1), rows));
      }
      expect(moments.map(contentsOf)).toEqual(expected);
    }),
    { seed: 4 },
  );
});

it('lets go of the attempts of the instances that it forgets, and of no others', () => {
  fc.assert(
    fc.property(activity, instant, (rows, from) => {
      const history = new History(ALWAYS);
      history.apply(rows);
      const before = contentsOf(history);
      history.forgetBefore(from);
      const kept = before.filter((it) => (it.scheduleTime ?? it.startedAt) >= from);
      expect(contentsOf(history)).toEqual(kept);
      expect(before.flatMap((it) => history.attemptsOf(it))).toEqual(
        kept.flatMap(({ attempts }) => attempts),
      );
    }),
    { seed: 5 },
  );
});
