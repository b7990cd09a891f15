import type { BlindSpot, Edge, Graph } from '../../graph/types';
import type { Catalog, Dependency, Schedule, Workflow } from '../../model/catalog';
import { isScheduled } from '../../model/family';
import { HIDDEN_PREFIX } from '../../model/hidden';
import { drop, ELIDED, nothing, sift } from './sift';
import { VisibleMap, type Veil } from './veil';

/** Says only that it runs by itself, which the audit asks of an upstream. */
const SOME_SCHEDULE: Schedule = {
  ...{ id: '', crontab: '', zone: 'UTC', window: { from: 0, to: 0 } },
  ...{ online: true, createdAt: 0, changedAt: 0 },
};

/** A reference to a deleted workflow is part of the visible one's own definition. */
function reference(veil: Veil, code: string): string {
  return veil.catalog.workflows.has(code) ? veil.code(code) : code;
}

function visibleDependency(veil: Veil, dependency: Dependency): Dependency {
  const workflowCode = reference(veil, dependency.workflowCode);
  return workflowCode === dependency.workflowCode
    ? dependency
    : { workflowCode, taskCode: null, window: dependency.window };
}

function visibleWorkflow(veil: Veil, workflow: Workflow): Workflow {
  const tasks = workflow.tasks.map((task) =>
    task.calls === null && task.waitsFor.length === 0
      ? task
      : {
          ...task,
          calls: task.calls && reference(veil, task.calls),
          waitsFor: task.waitsFor.map((any) => any.map((it) => visibleDependency(veil, it))),
        },
  );
  return sift(workflow, {
    ...{ code: 'keep', name: 'keep', description: 'keep', owner: 'keep', project: 'keep' },
    ...{ version: 'keep', online: 'keep', overlap: 'keep', parameters: 'keep' },
    ...{ schedules: 'keep', problems: 'keep', dag: 'keep' },
    tasks: () => tasks,
    startedBy: (all) => all.filter(({ workflowCode }) => veil.sees(workflowCode)),
  });
}

export function visibleCatalog(veil: Veil): Catalog {
  const { catalog, rights } = veil;
  const standIn = (alias: string): Workflow | undefined => {
    const real = catalog.workflows.get(veil.realCode(alias) ?? '');
    return (
      real && {
        code: alias,
        name: rights.disguise.workflow,
        project: { code: HIDDEN_PREFIX, name: rights.disguise.project, parameters: {} },
        online: real.online,
        schedules: isScheduled(real) ? [SOME_SCHEDULE] : [],
        ...{ description: '', version: 0, overlap: 'parallel' },
        ...{ parameters: {}, tasks: [], problems: [] },
      }
    );
  };
  const workflows = [...catalog.workflows.values()]
    .filter(({ code }) => veil.sees(code))
    .map((workflow) => [workflow.code, visibleWorkflow(veil, workflow)] as const);
  return {
    projects: catalog.projects.filter(({ code }) => rights.canRead(code)),
    workflows: new VisibleMap(workflows, standIn),
  };
}

export function visibleEdge(veil: Veil, edge: Edge): Edge {
  const [writer, reader] = [veil.seesInside(edge.upstream), veil.seesInside(edge.downstream)];
  const both = writer && reader && veil.seesInside(edge.through ?? edge.upstream);
  return sift(edge, {
    upstream: (code) => veil.code(code),
    downstream: (code) => veil.code(code),
    kind: 'keep',
    window: (window) => (both || window.kind !== 'started' ? window : { ...window, asset: null }),
    through: both ? 'keep' : drop,
    writingTask: writer ? 'keep' : nothing,
    readingTask: reader ? 'keep' : nothing,
    alternatives: (others) => others.map((it) => visibleDependency(veil, it)),
    dependency: (it) => visibleDependency(veil, it),
    table: both ? 'keep' : nothing,
    evidence: both ? 'keep' : nothing,
    wholeTable: both ? 'keep' : drop,
    daysRead: both ? 'keep' : drop,
    readsUnknownParts: 'keep',
    followOn: 'keep',
  });
}

/** It is masked, not left out, which would make the evidence look complete. */
export function visibleSpot(veil: Veil, spot: BlindSpot): BlindSpot {
  const inside = veil.seesInside(spot.workflowCode) ? 'keep' : null;
  return sift(spot, {
    reason: 'keep',
    workflowCode: (code) => veil.code(code),
    task: inside ?? (() => ELIDED),
    detail: inside ?? (() => ELIDED),
  });
}

/** The visible workflows' part of the graph, with their direct neighbours in disguise. */
export function visibleGraph(veil: Veil, graph: Graph): Graph {
  const edges = (all: Edge[]): Edge[] =>
    all
      .filter(({ upstream, downstream }) => veil.sees(upstream) || veil.sees(downstream))
      .map((edge) => visibleEdge(veil, edge));
  const byWorkflow = (all: Graph['into']): Graph['into'] =>
    new Map(
      [...all].flatMap(([code, its]) => {
        const shown = edges(its);
        return shown.length > 0 ? [[veil.code(code), shown]] : [];
      }),
    );
  const used = (codes: string[]): boolean => codes.some((code) => veil.seesInside(code));
  const users = (codes: string[]): string[] => codes.map((code) => veil.code(code));
  return sift(graph, {
    into: byWorkflow,
    outOf: byWorkflow,
    ignored: edges,
    dangling: (all) => all.filter(({ workflowCode }) => veil.sees(workflowCode)),
    blindSpots: (all) =>
      all.filter(({ workflowCode }) => veil.sees(workflowCode)).map((it) => visibleSpot(veil, it)),
    tables: (all) =>
      new Map(
        [...all]
          .filter(([, { writers, readers }]) => used(writers) || used(readers))
          .map(([key, table]) => [
            key,
            { ...table, writers: users(table.writers), readers: users(table.readers) },
          ]),
      ),
    dataSources: (all) =>
      new Map(
        [...all].filter(([, codes]) => used(codes)).map(([name, codes]) => [name, users(codes)]),
      ),
  });
}
