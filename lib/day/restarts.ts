/** In Airflow, repeating a task that triggers a DAG or updates its asset starts that DAG anew. */
import type { Run, TaskAttempt } from '../model/run';
import type { RunLink, Snapshot } from './types';

export type Starting = Pick<Snapshot, 'catalog' | 'attemptsOf' | 'upstreamsOf' | 'downstreamsOf'>;

/** The runs that started this one. */
export function startersOf(known: Starting, run: Run): RunLink[] {
  if (!known.catalog.workflows.get(run.workflowCode)?.startedBy) return [];
  return known.upstreamsOf(run).filter(({ edge }) => edge.window.kind === 'started');
}

/** The attempts of the task that does the starting, oldest first. */
export function firingsOn(known: Starting, { edge, run }: RunLink): TaskAttempt[] {
  const attempts = run.instance ? known.attemptsOf(run.instance) : [];
  return attempts.filter(({ taskCode }) => taskCode === edge.writingTask);
}

/** The runs that took this one's place when what started it went again. Oldest first. */
export function restartsOf(known: Starting, run: Run): Run[] {
  const restarts = startersOf(known, run).flatMap((link) => {
    const earlier = link.run.at < run.at ? restartsOf(known, link.run) : [];
    return [link.run, ...earlier].flatMap((starter) =>
      known.downstreamsOf(starter).filter(({ edge }) => edge === link.edge),
    );
  });
  const later = new Map(restarts.map((it) => [it.run.at, it.run]));
  return [...later.values()].filter(({ at }) => at > run.at).sort((a, b) => a.at - b.at);
}

/** An input comes from a DAG that another starts, and what that other has started has yet to succeed. */
export function awaitsStartedRun(snapshot: Snapshot, run: Run): boolean {
  if (!snapshot.graph.into.get(run.workflowCode)?.some(({ through }) => through)) return false;
  return snapshot.upstreamsOf(run).some((link) => {
    const { through } = link.edge;
    const firing = through && firingsOn(snapshot, link).findLast(({ current }) => current);
    if (!firing || firing.state !== 'succeeded') return false;
    return !snapshot
      .runsOf(through, { from: firing.startedAt ?? 0, to: snapshot.span.to })
      .some(({ status }) => status === 'succeeded');
  });
}
