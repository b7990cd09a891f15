import { writingOf } from '../day/same-work';
import type { Finding, RunLink, Snapshot } from '../day/types';
import { orderOf, type Precedence } from '../graph/order';
import type { Edge } from '../graph/types';
import { groupBy } from '../model/collections';
import { runId } from '../model/run';
import { mapped, type Work } from '../model/work';
import { waitsOf } from './draft-waits';
import type { Cycle, Step } from './types';

export interface Draft {
  step: Step;
  finding: Finding;
}

interface StepPrecedence extends Precedence {
  edge: Edge | null;
}

/** In a cycle the lightest gives way: first doubtful links, last what the scheduler itself enforces. */
const WEIGHTS = { current: -1, doubtful: 0, inferred: 2, manual: 4, declared: 6, oldestFirst: 8 };

const compareNames = new Intl.Collator('en').compare;

/** By the time a wait is repeated its window may hold later runs, and it takes the last of them. */
function lastAwaited(snapshot: Snapshot, { run }: Finding): RunLink[] {
  return waitsOf(snapshot, run).flatMap(({ edge, windows }) => {
    const window = edge.upstream === edge.downstream ? undefined : windows.at(-1);
    const last = window && snapshot.runsOf(edge.upstream, window).at(-1);
    return last && last.status !== 'succeeded' ? [{ edge, run: last, firm: false }] : [];
  });
}

function precedencesInto(
  snapshot: Snapshot,
  { step, finding }: Draft,
  draftOf: (id: string) => Draft | undefined,
): StepPrecedence[] {
  const links = [
    ...snapshot.upstreamsOf(finding.run),
    ...finding.causes,
    ...lastAwaited(snapshot, finding),
  ];
  const spoiledBy = new Set(finding.causes.map(({ edge }) => edge));
  return links.flatMap(({ edge, run, firm }) => {
    const upstream = draftOf(runId(run));
    if (!upstream || upstream.step === step) return [];
    // The engine found another member of the OR group good, or the writing task done and left alone.
    const untouched =
      upstream.step.action === 'recover' && edge.writingTask !== null && edge.kind === 'declared';
    if (!spoiledBy.has(edge) && ((firm && untouched) || isMet(snapshot, finding, edge, draftOf)))
      return [];
    const forwards = run.at <= finding.run.at ? 1 : 0;
    return [
      {
        from: upstream.step.id,
        to: step.id,
        edge,
        weight: WEIGHTS[firm ? edge.kind : 'doubtful'] + forwards,
      },
    ];
  });
}

/** Whether another member of the edge's OR group has succeeded and needs no step. */
function isMet(
  snapshot: Snapshot,
  { run }: Finding,
  edge: Edge,
  draftOf: (id: string) => Draft | undefined,
): boolean {
  return edge.alternatives.some((alternative) => {
    const links = snapshot.upstreamsOf(run).filter((link) => link.edge.dependency === alternative);
    return (
      links.length > 0 &&
      links.every((it) => it.run.status === 'succeeded' && !draftOf(runId(it.run)))
    );
  });
}

/** An OR group can stand as one only where each member is a single step that nothing else requires. */
function anyOfGroups(into: StepPrecedence[]): string[][] {
  const groups = new Map<string, string[]>();
  for (const { edge } of into) {
    if (!edge?.dependency || edge.alternatives.length === 0) continue;
    const clause = [edge.dependency, ...edge.alternatives];
    const isOfClause = (it: StepPrecedence): boolean =>
      it.edge?.dependency !== undefined &&
      it.edge.alternatives.length === clause.length - 1 &&
      [it.edge.dependency, ...it.edge.alternatives].every((member) => clause.includes(member));
    const members = into.filter(isOfClause);
    const ids = [...new Set(members.map(({ from }) => from))].sort();
    const oneStepEach = new Set(members.map((it) => it.edge?.dependency)).size === ids.length;
    const required = into.some((it) => ids.includes(it.from) && !isOfClause(it));
    if (ids.length > 1 && oneStepEach && !required) groups.set(ids.join(), ids);
  }
  return [...groups.values()];
}

/** Puts the steps in checklist order and fills in what each comes after. */
export function* orderSteps(
  snapshot: Snapshot,
  drafts: Draft[],
  coveredBy: ReadonlyMap<string, Finding>,
): Work<{ steps: Step[]; cycles: Cycle[] }> {
  const byId = new Map(drafts.map((draft) => [draft.step.id, draft]));
  const draftOf = (id: string): Draft | undefined => {
    const cover = coveredBy.get(id);
    return byId.get(cover ? runId(cover.run) : id);
  };
  const oldestFirst = drafts.toSorted(
    (a, b) => a.finding.run.at - b.finding.run.at || compareNames(a.step.workflow, b.step.workflow),
  );
  const precedences = (yield* mapped(oldestFirst, (draft) =>
    precedencesInto(snapshot, draft, draftOf),
  )).flat();
  const byWorkflow = groupBy(oldestFirst, ({ step }) => step.workflowCode);
  for (const [code, own] of byWorkflow) {
    // Whatever its slot, a step reads a replaced table as it is now, so after that table's last repair.
    for (const edge of snapshot.graph.into.get(code) ?? []) {
      const from = byWorkflow.get(edge.upstream)?.at(-1)?.step.id;
      if (!from || !edge.wholeTable || edge.upstream === code) continue;
      for (const { step } of own)
        precedences.push({ from, to: step.id, edge, weight: WEIGHTS.current });
    }
    // Older data must not land on newer, and a serial workflow would stop one of two at once.
    const overlap = snapshot.catalog.workflows.get(code)?.overlap;
    if (
      own.length < 2 ||
      !(
        writingOf(snapshot, code).replacesAnyTable ||
        overlap === 'discard' ||
        overlap === 'replace'
      )
    )
      continue;
    own.reduce((earlier, later) => {
      precedences.push({
        from: earlier.step.id,
        to: later.step.id,
        edge: null,
        weight: WEIGHTS.oldestFirst,
      });
      return later;
    });
  }

  yield;
  const { into, waves, dropped } = orderOf([...byId.keys()], precedences);
  yield;
  // Within a wave a workflow's steps stay together, except where the schedule is all that there is.
  const bySchedule = drafts[0]?.step.reason === 'scheduled';
  const steps = (bySchedule ? oldestFirst : [...byWorkflow.values()].flat())
    .map(({ step }): Step => {
      const before = into.get(step.id) ?? [];
      const after = [...new Set(before.map(({ from }) => from))];
      return { ...step, after, anyOf: anyOfGroups(before), wave: waves.get(step.id) ?? 1 };
    })
    .sort((a, b) => a.wave - b.wave);

  const nameOf = (id: string): string => byId.get(id)?.step.workflow ?? id;
  const cycles = new Map<string, Cycle>();
  for (const { precedence, loop } of dropped) {
    if (precedence.weight === WEIGHTS.current) continue;
    const [upstream, downstream] = [nameOf(precedence.from), nameOf(precedence.to)];
    const kind = precedence.edge?.kind ?? 'inferred';
    cycles.set(`${upstream}\n${downstream}`, {
      workflows: [...new Set(loop.map(nameOf))],
      dropped: { upstream, downstream, kind },
    });
  }
  return { steps, cycles: [...cycles.values()] };
}
