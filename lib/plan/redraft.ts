import type { Snapshot } from '../day/types';
import { reachable } from '../graph/cycles';
import { runId } from '../model/run';
import type { Instant } from '../model/time';
import { atOnce, type Work } from '../model/work';
import { drafting } from './draft';
import type { Caveats, SavedStep } from './room-types';
import type { Offer, PlanDraft, PlanScope, Step } from './types';

/** A saved plan's scope, drafted again from a later snapshot. */
export interface Redraft {
  /** The runs that are bad now, by id, whether or not the plan holds them. */
  current: Map<string, Step>;
  /** Those that it does not hold. */
  additions: Step[];
  offers: Offer[];
  caveats: Caveats;
}

export function caveatsOf(draft: PlanDraft): Caveats {
  const { cycles, blindSpots, sharedTables, unknownSlots, lacks } = draft;
  return { cycles, blindSpots, sharedTables, unknownSlots, lacks };
}

function union<T>(a: T[], b: T[]): T[] {
  return [...new Map([...a, ...b].map((item) => [JSON.stringify(item), item])).values()];
}

/** What was said of the earlier steps still stands when more are added. */
export function mergedCaveats(earlier: Caveats, later: Caveats): Caveats {
  return {
    ...later,
    cycles: union(earlier.cycles, later.cycles),
    blindSpots: union(earlier.blindSpots, later.blindSpots),
    sharedTables: union(earlier.sharedTables, later.sharedTables),
  };
}

export function redraft(snapshot: Snapshot, scope: PlanScope, saved: readonly Step[]): Redraft {
  return atOnce(redrafting(snapshot, scope, saved));
}

export function* redrafting(
  snapshot: Snapshot,
  scope: PlanScope,
  saved: readonly Step[],
): Work<Redraft> {
  const { span, origin, projects, target, include } = scope;
  // A run that read a step's bad data is outside the scope once that step is repaired, so also look
  // at everything up to now. An origin's runs are marked already, and must not be marked afresh.
  const until = Math.max(span.to, Math.min(snapshot.now, snapshot.span.to));
  const wide = yield* drafting(snapshot, { span: { from: span.from, to: until }, target, include });
  const own = origin ? null : projects || until > span.to ? yield* drafting(snapshot, scope) : wide;

  const held = new Set(saved.map((step) => step.id));
  const related = new Set([...held, ...(include ?? []), ...(own?.steps ?? []).map(({ id }) => id)]);
  const follows = (step: Step): boolean =>
    related.has(step.id) ||
    step.after.some((id) => related.has(id)) ||
    step.chain.some((link) => related.has(link.runId)) ||
    // A chain tells only the worst cause.
    (snapshot.findings.get(step.id)?.causes ?? []).some(({ run }) => related.has(runId(run)));
  for (const step of wide.steps) if (follows(step)) related.add(step.id);
  for (const step of wide.steps.toReversed()) {
    if (related.has(step.id) && !held.has(step.id)) step.after.forEach((id) => related.add(id));
  }

  const current = new Map([...(own?.steps ?? []), ...wide.steps].map((step) => [step.id, step]));
  const offers = own?.offers ?? wide.offers.filter(({ step }) => follows(step));
  return {
    current,
    additions: [...current.values()].filter(({ id }) => related.has(id) && !held.has(id)),
    offers: offers.filter(({ step }) => !held.has(step.id)),
    caveats: caveatsOf(own ?? wide),
  };
}

/**
 * The plan's steps with the additions among them. Each addition goes last, unless a step that was
 * there already has to wait for it.
 */
export function withAdditions(
  saved: readonly SavedStep[],
  { current, additions }: Pick<Redraft, 'current' | 'additions'>,
  now: Instant,
): SavedStep[] {
  const added = new Set(additions.map((step) => step.id));
  const all = new Map(
    [
      ...saved.map((step) => {
        const latest = current.get(step.id) ?? step;
        const after = [...step.after, ...latest.after.filter((id) => added.has(id))];
        const groups = latest.anyOf.filter((group) => group.some((id) => added.has(id)));
        return { ...step, after, anyOf: [...step.anyOf, ...groups] };
      }),
      ...additions.map((step) => ({ ...step, addedAt: now })),
    ].map((step) => [step.id, step]),
  );

  return inOrder(all);
}

/**
 * The plan's steps with the edges that people have added between them since; null if there are none.
 * Other links come and go as runs are repaired, and must not move rows.
 */
export function withAddedEdges(
  saved: readonly SavedStep[],
  current: Redraft['current'],
  { graph }: Snapshot,
): SavedStep[] | null {
  const all = new Map(saved.map((step) => [step.id, step]));
  let changed = false;
  for (const { id, workflowCode } of saved) {
    const added = graph.into.get(workflowCode)?.filter(({ kind }) => kind === 'manual') ?? [];
    for (const before of added.length > 0 ? (current.get(id)?.after ?? []) : []) {
      const step = all.get(id)!;
      const isAdded = added.some(({ upstream }) => upstream === all.get(before)?.workflowCode);
      if (!isAdded || step.after.includes(before)) continue;
      // The plan already has the two the other way round.
      if (reachable([before], (it) => all.get(it)?.after ?? []).has(id)) continue;
      all.set(id, { ...step, after: [...step.after, before] });
      changed = true;
    }
  }
  return changed ? inOrder(all) : null;
}

/** As given, except where a step must wait for a later one. */
function inOrder(all: ReadonlyMap<string, Omit<SavedStep, 'position'>>): SavedStep[] {
  const placed = new Map<string, SavedStep>();
  const entered = new Set<string>();
  const stack = [...all.keys()].reverse();
  while (stack.length > 0) {
    const step = all.get(stack.at(-1)!)!;
    if (!entered.has(step.id)) {
      entered.add(step.id);
      stack.push(...step.after.filter((id) => all.has(id) && !entered.has(id)).reverse());
      continue;
    }
    stack.pop();
    if (placed.has(step.id)) continue;
    // An upstream that is still not placed would close a loop.
    const after = step.after.filter((id) => placed.has(id));
    const anyOf = step.anyOf.map((group) => group.filter((id) => after.includes(id)));
    placed.set(step.id, {
      ...step,
      after,
      anyOf: anyOf.filter((group) => group.length > 0),
      wave: after.reduce((wave, id) => Math.max(wave, placed.get(id)!.wave + 1), 1),
      position: placed.size,
    });
  }
  return [...placed.values()];
}
