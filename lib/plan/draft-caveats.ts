import type { DayRow, Snapshot } from '../day/types';
import { runId, STATUSES } from '../model/run';
import { addDays, dateOf, SECOND, within, type Span } from '../model/time';
import type { PlanDraft, Step, Suspect } from './types';

const UNKNOWN = STATUSES.indexOf('unknown');

/** The rows of each day in the span, as far as today. */
export function rowsIn(snapshot: Snapshot, span: Span): DayRow[] {
  const { zone, now } = snapshot;
  const rows: (readonly DayRow[])[] = [];
  const last = dateOf(Math.min(span.to - 1, now), zone);
  for (
    let date = dateOf(Math.max(span.from, snapshot.span.from), zone);
    date <= last;
    date = addDays(date, 1)
  ) {
    rows.push(snapshot.rowsOf(date));
  }
  return rows.flat();
}

function suspectsIn(snapshot: Snapshot, span: Span, steps: Step[]): Suspect[] {
  const planned = new Set(steps.map(({ id }) => id));
  return snapshot.quickRuns
    .filter(
      (run) =>
        within(span, run.at) && !planned.has(runId(run)) && !snapshot.findings.has(runId(run)),
    )
    .map((run) => ({
      runId: runId(run),
      workflowCode: run.workflowCode,
      workflow: snapshot.catalog.workflows.get(run.workflowCode)?.name ?? '',
      slot: run.slot,
      seconds: ((run.instance?.endedAt ?? 0) - (run.instance?.startedAt ?? 0)) / SECOND,
      usualSeconds: (snapshot.usualTimes(run.workflowCode).work ?? 0) / SECOND,
    }));
}

/** A script that cannot be read matters if it is a step's, or ran after things began to go wrong. */
function blindSpotsOf(
  { graph, catalog }: Snapshot,
  rows: DayRow[],
  steps: Step[],
  now: number,
): PlanDraft['blindSpots'] {
  const began = steps.reduce(
    (first, { slot, startedAt }) => Math.min(first, slot ?? startedAt ?? first),
    Infinity,
  );
  const inPlan = new Set(steps.map(({ workflowCode }) => workflowCode));
  const unsure = new Set(graph.blindSpots.map(({ workflowCode }) => workflowCode));
  const ranSince = new Set(
    rows
      .filter(
        ({ workflow, times }) =>
          unsure.has(workflow.code) && times.some((at) => at >= began && at <= now),
      )
      .map(({ workflow }) => workflow.code),
  );
  return graph.blindSpots
    .filter(({ workflowCode }) => inPlan.has(workflowCode) || ranSince.has(workflowCode))
    .sort((a, b) => Number(inPlan.has(b.workflowCode)) - Number(inPlan.has(a.workflowCode)))
    .map((spot) => ({ workflow: catalog.workflows.get(spot.workflowCode)?.name ?? '', ...spot }));
}

/** Where the evidence for a plan runs out. */
export function caveatsOf(
  snapshot: Snapshot,
  span: Span,
  steps: Step[],
): Pick<PlanDraft, 'suspects' | 'blindSpots' | 'sharedTables' | 'unknownSlots' | 'lacks'> {
  const { now, graph, lacks } = snapshot;
  const rows = rowsIn(snapshot, {
    from: span.from,
    to: Math.max(span.to, Math.min(now, snapshot.span.to)),
  });
  let unknownSlots = 0;
  for (const { times, statuses } of rows) {
    for (let i = statuses.indexOf(UNKNOWN); i >= 0; i = statuses.indexOf(UNKNOWN, i + 1)) {
      if (within(span, times[i] ?? 0)) unknownSlots++;
    }
  }
  const inPlan = new Set(steps.map(({ workflowCode }) => workflowCode));
  return {
    suspects: suspectsIn(snapshot, span, steps),
    blindSpots: blindSpotsOf(snapshot, rows, steps, now),
    sharedTables: [...graph.tables.values()]
      .filter(
        ({ shared, writers, readers }) =>
          shared && readers.length > 0 && writers.some((it) => inPlan.has(it)),
      )
      .map(({ name }) => name),
    unknownSlots,
    lacks,
  };
}
