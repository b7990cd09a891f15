import { DateTime } from 'luxon';
import type { Snapshot } from '../day/types';
import { extended } from '../model/collections';
import { runId, type Run } from '../model/run';
import { addDays, dateOf, daySpan, type Instant } from '../model/time';
import {
  deadlineOutlooks,
  stepFinder,
  type DeadlineOutlook,
  type DeadlineWatch,
  type WorkflowRun,
} from './deadline-outlook';
import { draftPlan } from './draft';
import { DEFAULT_LANES, forecast } from './forecast';
import { allOf, predictor } from './run-prediction';
import type { Step } from './types';

function deadlineOn(date: string, time: string, zone: string): Instant {
  return DateTime.fromISO(`${date}T${time}`, { zone }).toMillis();
}

/** A run is due at the first `HH:mm` after its slot. */
function deadlineAfter(at: Instant, time: string, zone: string): Instant {
  const date = dateOf(at, zone);
  const sameDay = deadlineOn(date, time, zone);
  return sameDay > at ? sameDay : deadlineOn(addDays(date, 1), time, zone);
}

/** Today's deadlines that have a run due. `fresh` is the source's: without it nothing is on time. */
export function watchDeadlines(snapshot: Snapshot, fresh: boolean): DeadlineWatch[] {
  const date = dateOf(snapshot.now, snapshot.zone);
  const { zone, catalog, decisions, findings } = snapshot;
  const predict = predictor(snapshot);
  const named = (run: Run): WorkflowRun => ({
    id: runId(run),
    workflowCode: run.workflowCode,
    workflow: catalog.workflows.get(run.workflowCode)?.name ?? run.workflowCode,
    slot: run.slot,
  });

  return [...decisions.policies].flatMap(([workflowCode, { deadline: time }]) => {
    if (time === null || !catalog.workflows.has(workflowCode)) return [];
    const deadline = deadlineOn(date, time, zone);
    const from = deadlineOn(addDays(date, -1), time, zone);
    const runs = snapshot.runsOf(workflowCode, { from, to: deadline });
    const due = runs.findLast((run) => run.slot !== null) ?? runs.at(-1);
    if (!due) return [];

    // An hourly report is not right while one of its earlier hours is bad.
    const bad = runs.filter((run) => findings.get(runId(run))?.supersededBy === null);
    const { repairs, doubtful } = allOf([due, ...bad].map(predict));
    const { finish, head, readsTooEarly, guessed } = predict(due);
    const run = named(due);
    return {
      workflowCode,
      workflow: run.workflow,
      deadline,
      finish,
      finished: finish !== null && head === null && repairs.size === 0,
      holder: head && runId(head) !== run.id ? named(head) : null,
      repairs: [...repairs.values()].map((repair) => ({ ...repair, run: named(repair.run) })),
      readsTooEarly,
      doubtful: doubtful || !fresh,
      guessed,
    };
  });
}

/**
 * The steps with their deadlines, ready for `forecast`: a step's own workflow's, or that of a
 * report which has yet to run and needs it.
 */
export function withDeadlines<T extends Pick<Step, 'id' | 'workflowCode' | 'slot' | 'startedAt'>>(
  steps: readonly T[],
  snapshot: Snapshot,
): (T & { deadline: Instant | null })[] {
  const stepFor = stepFinder(steps);
  const neededBy = new Map<string, Instant>();
  for (const { deadline, repairs } of watchDeadlines(snapshot, true)) {
    for (const { run } of repairs) {
      const { id } = stepFor(run) ?? run;
      neededBy.set(id, Math.min(deadline, neededBy.get(id) ?? deadline));
    }
  }
  return steps.map((step) => {
    const time = snapshot.decisions.policies.get(step.workflowCode)?.deadline;
    const at = step.slot ?? step.startedAt ?? snapshot.now;
    const own = time ? deadlineAfter(at, time, snapshot.zone) : Infinity;
    const deadline = Math.min(own, neededBy.get(step.id) ?? Infinity);
    return extended(step, { deadline: deadline === Infinity ? null : deadline });
  });
}

/** How today's deadlines stand if a plan for all that is bad today starts now on the usual lanes. */
export function deadlinesToday(snapshot: Snapshot, fresh: boolean): DeadlineOutlook[] {
  const { now, zone } = snapshot;
  const watches = watchDeadlines(snapshot, fresh);
  const repairs = watches.flatMap((watch) => watch.repairs.map(({ run }) => run));
  const today = daySpan(dateOf(now, zone), zone);
  const from = repairs.reduce(
    (least, { id }) => Math.min(least, snapshot.findings.get(id)!.run.at),
    today.from,
  );
  const steps =
    repairs.length > 0
      ? withDeadlines(
          draftPlan(snapshot, { span: { ...today, from }, include: repairs.map(({ id }) => id) })
            .steps,
          snapshot,
        )
      : [];
  return deadlineOutlooks({
    watches,
    steps,
    forecast: forecast({ steps, lanes: DEFAULT_LANES, now }),
    now,
  });
}
