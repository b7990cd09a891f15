import type { Snapshot } from '../day/types';
import type { Edge } from '../graph/types';
import type { Run } from '../model/run';
import type { Span } from '../model/time';
import { dependencyWindows } from '../schedule/dependency-windows';

/** What the scheduler's own dependency check will look at if the run goes again now. Oldest window first. */
export function waitsOf(snapshot: Snapshot, run: Run): { edge: Edge; windows: Span[] }[] {
  const { zone, version } = snapshot.schedulerOf(run.workflowCode);
  return (snapshot.graph.into.get(run.workflowCode) ?? []).flatMap((edge) => {
    if (edge.window.kind !== 'declared') return [];
    const windows = dependencyWindows(edge.window.name, run.at, zone, version).map(
      ({ from, to }) => ({ from, to: Math.min(to, snapshot.now) }),
    );
    return { edge, windows };
  });
}
