import type { Graph } from '../graph/types';
import { entryOf } from '../model/collections';
import type { Decisions } from '../model/decisions';
import { DAY } from '../model/time';
import { atOnce, type Work } from '../model/work';
import { suspectsIn } from './harmless';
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
export function* takeSnapshot(
  index: JointIndex,
  { graph, decisions, lineageOf }: Knowledge,
): Work<Snapshot> {
  const { seen, span, days } = index;
  const { now, zone, scheduler, knownUntil, lacks, catalog } = seen;
  const begun = days.filter((it) => it <= index.dayOf(now));
  yield* index.warm(begun);
  const digests = begun.flatMap((it) => index.digestsOf(it));
  const quickRuns = digests.flatMap(({ quick }) => quick);
  const links = new Links(index, graph);
  const suspects = yield* suspectsIn({ index, graph, links, times: new TaskTimes(index) }, digests);
  const flow = entryOf(flows, graph, () => new TaskFlow({ catalog, graph, lineageOf }));
  const runsOf: Snapshot['runsOf'] = (code, span) => index.runsOf(code, span);
  const schedulerOf: Snapshot['schedulerOf'] = (code) => index.of(code).seen.scheduler;
  const linked: Omit<Starting, 'catalog'> = {
    attemptsOf: (instance) => index.of(instance.workflowCode).moment.attemptsOf(instance),
    upstreamsOf: (run) => links.into(run).map(upstreamLink),
    downstreamsOf: (run) => links.outOf(run).map(downstreamLink),
  };
  const judge = (decided: Decisions): Work<Map<string, Finding>> => {
    const times = new TaskTimes(index);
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
    ...{ span, lineageOf, runsOf, schedulerOf },
    findings: yield* judge(decisions),
    findingsUnder: (decided) => atOnce(judge(decided)),
    rowsOf: (date) =>
      entryOf(rows, date, () => index.digestsOf(Date.parse(date) / DAY).flatMap((it) => it.rows)),
    runById: (id) => index.runById(id),
    ...linked,
    usualTimes: (code, taskCode) => links.usual(code, taskCode),
  };
}
