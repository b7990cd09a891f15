import type { Snapshot } from '../../day/types';
import type { DeadlineOutlook, DeadlineWatch } from '../../plan/deadline-outlook';
import type { Caveats, Outlook, Sample } from '../../plan/room-types';
import type { PlanDraft, PlanScope } from '../../plan/types';
import type { Preview } from '../plans/preview';
import type { Rights } from './rights';
import { drop, ELIDED, sift, type Rules } from './sift';
import { StepVeil } from './step-veil';
import { visibleSpot } from './visible-graph';

export function seesOrigin({ visible }: StepVeil, origin: PlanScope['origin']): boolean {
  if (!visible || !origin) return false;
  const { catalog, graph } = visible;
  const all = {
    workflow: catalog.workflows,
    table: graph.tables,
    'data-source': graph.dataSources,
  };
  return all[origin.kind].has(origin.key);
}

export function seesProject({ visible }: StepVeil, name: string): boolean {
  return visible?.catalog.projects.some((project) => project.name === name) ?? false;
}

export function visibleScope(veil: StepVeil, scope: PlanScope): PlanScope {
  const { project } = veil.rights.disguise;
  return sift(scope, {
    span: 'keep',
    projects: (all) => [...new Set(all.map((name) => (seesProject(veil, name) ? name : project)))],
    origin: seesOrigin(veil, scope.origin) ? 'keep' : drop,
    target: (code) => veil.code(code),
    include: (ids) => ids.filter((id) => veil.seesRun(id)),
  });
}

export function caveatRules(veil: StepVeil): Rules<Caveats> {
  const name = (each: string): string => veil.name(each);
  return {
    unknownSlots: 'keep',
    lacks: 'keep',
    blindSpots: (all) =>
      all.map((spot) => ({
        ...visibleSpot(veil, spot),
        workflow: veil.sees(spot.workflowCode) ? spot.workflow : veil.rights.disguise.workflow,
      })),
    sharedTables: (all) => {
      const known = new Set([...(veil.visible?.graph.tables.values() ?? [])].map((it) => it.name));
      return all.map((table) => (known.has(table) ? table : ELIDED));
    },
    cycles: (all) =>
      all
        .filter(({ workflows }) => workflows.some((each) => veil.seesName(each)))
        .map(({ workflows, dropped: { upstream, downstream, kind } }) => ({
          workflows: workflows.map(name),
          dropped: { upstream: name(upstream), downstream: name(downstream), kind },
        })),
  };
}

/** Hidden offers still count, so that a plan goes on saying that it leaves something out. */
function visibleOffers(veil: StepVeil, { count, first }: Outlook['offers']): Outlook['offers'] {
  const own = first.filter(({ step }) => veil.sees(step.workflowCode));
  return { count, first: own.map(({ why, step }) => ({ why, step: veil.row(step) })) };
}

function mapped<T>({ count, first }: Sample<T>, show: (item: T) => T): Sample<T> {
  return { count, first: first.map(show) };
}

function ownOf<T extends { workflowCode: string }>(veil: StepVeil, all: T[]): T[] {
  return all.filter(({ workflowCode }) => veil.sees(workflowCode));
}

type Due = Pick<DeadlineWatch, keyof DeadlineWatch & keyof DeadlineOutlook>;

function dueRules(veil: StepVeil): Rules<Due> {
  return {
    ...{ workflowCode: 'keep', workflow: 'keep', deadline: 'keep' },
    ...{ finish: 'keep', finished: 'keep', guessed: 'keep' },
    holder: (run) => run && veil.namedRun(run),
  };
}

export function visibleOutlook(veil: StepVeil, outlook: Outlook): Outlook {
  const watch = (it: DeadlineWatch): DeadlineWatch =>
    sift(it, {
      ...dueRules(veil),
      ...{ readsTooEarly: 'keep', doubtful: 'keep' },
      repairs: (all) =>
        all.map(({ run, followedBy }) => ({
          run: { ...veil.namedRun(run), workflowCode: veil.code(run.workflowCode) },
          followedBy,
        })),
    });
  return sift(outlook, {
    unknownSlots: 'keep',
    executable: 'keep',
    additions: (all) => mapped(all, (row) => veil.row(row)),
    offers: (all) => visibleOffers(veil, all),
    firings: (all) =>
      mapped(all, ({ run, upstream }) => ({
        run: veil.namedRun(run),
        upstream: veil.namedRun(upstream),
      })),
    watches: (all) => ownOf(veil, all).map(watch),
    deadlines: (all) => Object.fromEntries(Object.entries(all).filter(([id]) => veil.seesRun(id))),
  });
}

export function visibleDeadlines(
  rights: Rights,
  snapshot: Snapshot,
  outlooks: DeadlineOutlook[],
): DeadlineOutlook[] {
  if (rights.admin) return outlooks;
  const veil = new StepVeil(rights, snapshot);
  return ownOf(veil, outlooks).map((outlook) =>
    sift(outlook, { ...dueRules(veil), state: 'keep', needsRepair: 'keep', margin: 'keep' }),
  );
}

/** It has as many steps, in the same order. */
export function visibleDraft(rights: Rights, snapshot: Snapshot, draft: PlanDraft): PlanDraft {
  if (rights.admin) return draft;
  const veil = new StepVeil(rights, snapshot);
  return sift(draft, {
    ...caveatRules(veil),
    scope: (scope) => visibleScope(veil, scope),
    steps: (all) => all.map((step) => veil.step(step)),
    marks: (ids) => ids.map((id) => veil.runId(id)),
    suspects: (all) => ownOf(veil, all),
    offers: (all) =>
      all
        .filter(({ step }) => veil.sees(step.workflowCode))
        .map(({ why, step }) => ({ why, step: veil.step(step) })),
  });
}

export function visiblePreview(rights: Rights, snapshot: Snapshot, preview: Preview): Preview {
  if (rights.admin) return preview;
  const veil = new StepVeil(rights, snapshot);
  return sift(preview, {
    ...{ count: 'keep', waves: 'keep', seconds: 'keep', marks: 'keep', existingId: 'keep' },
    lines: (all) =>
      all.map(({ row, count, lastSlot }) => ({ row: veil.row(row), count, lastSlot })),
    offers: (all) => visibleOffers(veil, all),
    suspects: (all) => ownOf(veil, all),
    caveats: (caveats) => sift(caveats, caveatRules(veil)),
  });
}
