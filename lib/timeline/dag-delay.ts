/** "Why has my DAG not run yet?" */
import { logicalDateOf } from '../day/logical-date';
import type { Snapshot } from '../day/types';
import type { Workflow } from '../model/catalog';
import type { Run } from '../model/run';
import type { Instant } from '../model/time';
import { airflowScheduleOf, runsFrom, type PlannedRun } from '../schedule/airflow-timetable';

export type Delay =
  | { kind: 'import-error' | 'paused' | 'ended' | 'unscheduled' | 'unknown-timetable' }
  | { kind: 'started-by'; names: string[] }
  | { kind: 'active-runs'; count: number }
  | ({ kind: 'not-due' | 'interval-open' | 'behind' | 'passed-over' | 'deleted' } & PlannedRun);

function standstillOf({ online, problems }: Workflow): Delay | null {
  if (problems.some(({ kind }) => kind === 'import-error')) return { kind: 'import-error' };
  return online ? null : { kind: 'paused' };
}

export function notYetDue(run: PlannedRun, now: Instant): Delay {
  return { ...run, kind: run.logicalDate <= now ? 'interval-open' : 'not-due' };
}

/** Null for a run that has started, and where nothing is known. */
export function delayOfRun(snapshot: Snapshot, workflow: Workflow, run: Run): Delay | null {
  const { dag, code } = workflow;
  if (!dag || !['upcoming', 'queued', 'missed'].includes(run.status)) return null;
  const standstill = standstillOf(workflow);
  if (standstill) return standstill;
  const planned = { due: run.at, logicalDate: logicalDateOf(workflow, run) ?? run.at };
  if (run.status === 'upcoming') return notYetDue(planned, snapshot.now);
  if (run.status === 'missed') return { ...planned, kind: dag.catchUp ? 'deleted' : 'passed-over' };
  const active = snapshot
    .runsOf(code, snapshot.span)
    .filter((it) => it.at !== run.at && it.instance?.endedAt === null);
  return active.length >= dag.maxActiveRuns
    ? { kind: 'active-runs', count: dag.maxActiveRuns }
    : { ...planned, kind: 'behind' };
}

/** Of its oldest run that is due and has not started, or else of its next. */
export function delayOfDag(snapshot: Snapshot, workflow: Workflow): Delay {
  const { now, span, catalog } = snapshot;
  const { code, schedules, startedBy = [], problems } = workflow;
  const waiting = snapshot.runsOf(code, span).find(({ status }) => status === 'queued');
  const delay = waiting ? delayOfRun(snapshot, workflow, waiting) : standstillOf(workflow);
  if (delay) return delay;
  const schedule = airflowScheduleOf(schedules);
  if (schedule) {
    const next = runsFrom(schedule, now + 1).next().value;
    return next.due < schedules[0]!.window.to ? notYetDue(next, now) : { kind: 'ended' };
  }
  if (problems.length > 0) return { kind: 'unknown-timetable' };
  const names = startedBy.flatMap(
    ({ workflowCode }) => catalog.workflows.get(workflowCode)?.name ?? [],
  );
  return names.length > 0
    ? { kind: 'started-by', names: [...new Set(names)] }
    : { kind: 'unscheduled' };
}
