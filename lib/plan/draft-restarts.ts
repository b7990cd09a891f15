import { isUnderWay } from '../day/own-faults';
import { firingsOn, restartsOf, startersOf } from '../day/restarts';
import type { RunLink, Snapshot } from '../day/types';
import { runId, type Run } from '../model/run';
import type { Step } from './types';

/** Whether the link's task has started the run's DAG again, or will: by itself, or as a step. */
function firesAgain(snapshot: Snapshot, run: Run, link: RunLink, step: Step | undefined): boolean {
  if (step?.action === 'rerun' || step?.warnings.includes('started-by-upstream')) return true;
  const firing = firingsOn(snapshot, link).findLast(({ current }) => current);
  const failed = !firing || firing.state === 'failed';
  if (failed) return isUnderWay(link.run) || step?.action === 'recover';
  return (firing.startedAt ?? Infinity) > (run.instance?.startedAt ?? 0);
}

/** Leaves to Airflow each run that it will start anew. `steps` are in checklist order. */
export function withoutDoubleStarts(snapshot: Snapshot, steps: Step[]): Step[] {
  const settled = new Map<string, Step>();
  for (const step of steps) {
    const run = step.action === 'wait' ? null : snapshot.findings.get(step.id)?.run;
    const starters = run ? startersOf(snapshot, run) : [];
    const again = (link: RunLink): boolean =>
      firesAgain(snapshot, run!, link, settled.get(runId(link.run))) ||
      restartsOf(snapshot, link.run).some(({ status }) => status !== 'failed');
    const alone = ({ edge: { window } }: RunLink): boolean =>
      window.kind === 'started' && window.alone;
    const restarted =
      starters.some((link) => alone(link) && again(link)) ||
      (starters.length > 0 && starters.every(again));
    const warnings = [...step.warnings, 'started-by-upstream' as const];
    settled.set(step.id, restarted ? { ...step, action: 'wait', warnings } : step);
  }
  return [...settled.values()];
}
