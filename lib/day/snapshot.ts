import type { Graph } from '../graph/types';
import { entryOf } from '../model/collections';
import type { Decisions } from '../model/decisions';
import type { Run } from '../model/run';
import { DAY } from '../model/time';
import { isHarmless } from './harmless';
import { downstreamLink, Links, upstreamLink } from './links';
import { Overwrites } from './overwrites';
import { OwnFaults } from './own-faults';
import type { JointIndex } from './joint-index';
import type { Starting } from './restarts';
import { findBadRuns } from './staleness';
import { TaskFlow } from './task-flow';
import { TaskTimes } from './task-times';
import type { DayRow, Finding, Snapshot } from './types';

export interface Knowledge {
  graph: Graph;
  decisions: Decisions;
  lineageOf: Snapshot['lineageOf'];
}

/** A graph lasts exactly as long as the definitions and lineage that it was built from. */
const flows = new WeakMap<Graph, TaskFlow>();

/** Judges the index's runs as they stand. */
export function takeSnapshot(
  index: JointIndex,
  { graph, decisions, lineageOf }: Knowledge,
): Snapshot {
  const { seen, span, days } = index;
  const { now, zone, scheduler, knownUntil, lacks, catalog } = seen;
  const workflows = [...catalog.workflows.values()];
  const [notable, quickRuns]: [Run[], Run[]] = [[], []];
  for (const day of days.filter((it) => it <= index.dayOf(now))) {
    for (const workflow of workflows) {
      const summary = index.summaryOf(workflow, day);
      for (const run of summary.notable) notable.push(run);
      for (const run of summary.quick) quickRuns.push(run);
    }
  }

  const links = new Links(index, graph);
  const times = new TaskTimes(index);
  const suspects = notable.filter((run) => !isHarmless({ index, graph, links, times }, run));
  const flow = entryOf(flows, graph, () => new TaskFlow({ catalog, graph, lineageOf }));
  const runsOf: Snapshot['runsOf'] = (code, span) => index.runsOf(code, span);
  const schedulerOf: Snapshot['schedulerOf'] = (code) => index.of(code).seen.scheduler;
  const linked: Omit<Starting, 'catalog'> = {
    attemptsOf: (instance) => index.of(instance.workflowCode).history.attemptsOf(instance),
    upstreamsOf: (run) => links.into(run).map(upstreamLink),
    downstreamsOf: (run) => links.outOf(run).map(downstreamLink),
  };
  const findingsUnder = (decided: Decisions): Map<string, Finding> => {
    const faults = new OwnFaults(index, decided);
    const overwrites = new Overwrites({
      ...linked,
      now,
      zone,
      schedulerOf,
      catalog,
      graph,
      decisions: decided,
      lineageOf,
      runsOf,
    });
    const marked = [...decided.marked.keys()]
      .map((id) => index.runById(id))
      .filter((run) => run !== null);
    return findBadRuns({ now, index, graph, links, times, flow, faults, overwrites }, [
      ...suspects,
      ...marked,
    ]);
  };

  const rows = new Map<string, DayRow[]>();
  return {
    ...{ now, zone, scheduler, knownUntil, lacks, catalog, graph, decisions, quickRuns },
    ...{ span, lineageOf, runsOf, schedulerOf, findingsUnder },
    findings: findingsUnder(decisions),
    rowsOf: (date) =>
      entryOf(rows, date, () =>
        workflows
          .map((workflow) => index.summaryOf(workflow, Date.parse(date) / DAY).row)
          .filter((row) => row.times.length > 0),
      ),
    runById: (id) => index.runById(id),
    ...linked,
    usualTimes: (code, taskCode) => links.usual(code, taskCode),
  };
}
