import { LRUCache } from 'lru-cache';
import type { Finding, RunLink, Snapshot, UsualTimes } from '../../day/types';
import type { Graph } from '../../graph/types';
import type { Catalog } from '../../model/catalog';
import { entryOf } from '../../model/collections';
import type { Decisions } from '../../model/decisions';
import type { Run } from '../../model/run';
import type { LimitedRights, Rights } from './rights';
import { empty, nothing, sift } from './sift';
import { Veil, VisibleMap } from './veil';
import { visibleCatalog, visibleEdge, visibleGraph } from './visible-graph';

/** How many different sets of rights are remembered for one snapshot or graph. */
const VIEWS_KEPT = 100;
const NO_TIMES: UsualTimes = { start: 0, earliestStart: 0, end: 0, latestEnd: 0, work: null };

interface Structure {
  veil: Veil;
  catalog: Catalog;
  graph: Graph;
}

function viewsOf<Of extends object, View extends object>(): (
  of: Of,
  rights: LimitedRights,
  create: () => View,
) => View {
  const all = new WeakMap<Of, LRUCache<string, View>>();
  return (of, { key, disguise }, create) => {
    const views = entryOf(all, of, () => new LRUCache<string, View>({ max: VIEWS_KEPT }));
    return entryOf<string, View>(views, `${key} ${disguise.workflow}`, create);
  };
}

const structures = viewsOf<Graph, Structure>();
const snapshots = viewsOf<Snapshot, Snapshot>();

function visibleRun(veil: Veil, run: Run): Run {
  if (veil.sees(run.workflowCode)) return run;
  const workflowCode = veil.code(run.workflowCode);
  return sift(run, {
    ...{ slot: 'keep', at: 'keep', status: 'keep' },
    ...{ crontab: nothing, note: nothing, instances: empty },
    workflowCode: () => workflowCode,
    instance: (instance) => instance && { ...instance, workflowCode },
  });
}

function visibleLink<Link extends RunLink>(veil: Veil, link: Link): Link {
  return { ...link, edge: visibleEdge(veil, link.edge), run: visibleRun(veil, link.run) };
}

function visibleFindings(veil: Veil, findings: Snapshot['findings']): Snapshot['findings'] {
  const made = new Map<Finding, Finding>();
  const visible = (finding: Finding): Finding =>
    entryOf(made, finding, () =>
      sift(finding, {
        ...{ reason: 'keep', certain: 'keep', chronic: 'keep' },
        ...{ tainted: 'keep', onlyWholeTables: 'keep' },
        run: (run) => visibleRun(veil, run),
        supersededBy: (run) => run && visibleRun(veil, run),
        causes: (causes) => causes.map((cause) => visibleLink(veil, cause)),
      }),
    );
  return new VisibleMap(
    [...findings]
      .filter(([, { run }]) => veil.sees(run.workflowCode))
      .map(([id, finding]) => [id, visible(finding)]),
    (id) => {
      const hidden = findings.get(veil.realRunId(id) ?? '');
      return hidden && visible(hidden);
    },
  );
}

function visibleDecisions({ veil, graph }: Structure, decisions: Decisions): Decisions {
  const byRun = (all: Decisions['marked']): Decisions['marked'] =>
    new Map([...all].filter(([id]) => veil.seesRun(id)));
  const hidden = (code: string): boolean => veil.catalog.workflows.has(code) && !veil.sees(code);
  return sift(decisions, {
    accepted: byRun,
    marked: byRun,
    edgeRules: (all) => all.filter((rule) => veil.sees(rule.downstream) && !hidden(rule.upstream)),
    followOns: (all) =>
      all
        .filter(({ target }) => veil.sees(target))
        .map((rule) => ({ ...rule, upstreams: rule.upstreams.filter(veil.sees, veil), names: {} })),
    confirmedTables: (all) => new Set([...all].filter((key) => graph.tables.has(key))),
    policies: (all) => new Map([...all].filter(([code]) => veil.sees(code))),
  });
}

function restricted(structure: Structure, snapshot: Snapshot): Snapshot {
  const { veil, catalog, graph } = structure;
  const links = (run: Run, all: (run: Run) => RunLink[]): RunLink[] =>
    veil.sees(run.workflowCode) ? all(run).map((link) => visibleLink(veil, link)) : [];
  return sift(snapshot, {
    ...{ now: 'keep', zone: 'keep', knownUntil: 'keep', span: 'keep', lacks: 'keep' },
    ...{ scheduler: 'keep', lineageOf: 'keep' },
    catalog: () => catalog,
    graph: () => graph,
    decisions: (decisions) => visibleDecisions(structure, decisions),
    findings: (findings) => visibleFindings(veil, findings),
    quickRuns: (runs) => runs.filter((run) => veil.sees(run.workflowCode)),
    schedulerOf: () => (code) => snapshot.schedulerOf(veil.realCode(code) ?? code),
    rowsOf: () => (date) =>
      snapshot
        .rowsOf(date)
        .filter(({ workflow }) => veil.sees(workflow.code))
        .map((row) => ({ ...row, workflow: catalog.workflows.get(row.workflow.code)! })),
    runsOf: () => (code, span) => (veil.sees(code) ? snapshot.runsOf(code, span) : []),
    runById: () => (id) => (veil.seesRun(id) ? snapshot.runById(id) : null),
    attemptsOf: () => (instance) =>
      veil.sees(instance.workflowCode) ? snapshot.attemptsOf(instance) : [],
    upstreamsOf: () => (run) => links(run, snapshot.upstreamsOf),
    downstreamsOf: () => (run) => links(run, snapshot.downstreamsOf),
    usualTimes: () => (code, task) =>
      veil.sees(code) ? snapshot.usualTimes(code, task) : NO_TIMES,
    findingsUnder: () => () => {
      throw new Error('Plans are drafted from the whole snapshot, never from a part of it.');
    },
  });
}

/**
 * The snapshot without the projects that the viewer may not read. Runs are judged on the whole of it
 * first, so one that a hidden run spoiled is still stale, with that cause in disguise. Only for showing.
 */
export function visibleSnapshot(rights: Rights, snapshot: Snapshot): Snapshot {
  if (rights.admin) return snapshot;
  return snapshots(snapshot, rights, () => {
    const structure = structures(snapshot.graph, rights, () => {
      const veil = new Veil(rights, snapshot.catalog);
      return { veil, catalog: visibleCatalog(veil), graph: visibleGraph(veil, snapshot.graph) };
    });
    return restricted(structure, snapshot);
  });
}
