'use server';

import type { Snapshot } from '@/lib/day/types';
import type { DeadlineOutlook } from '@/lib/plan/deadline-outlook';
import { deadlinesToday } from '@/lib/plan/deadlines';
import { currentViewer } from '@/lib/server/access/viewer';
import { visibleDeadlines } from '@/lib/server/access/visible-outlook';
import { monitor } from '@/lib/server/monitor';

/** Once a snapshot, however many people are looking: during an outage it drafts a whole plan. */
const known = new WeakMap<Snapshot, { fresh: boolean; outlooks: DeadlineOutlook[] }>();

export async function loadDeadlines(): Promise<DeadlineOutlook[]> {
  const viewer = await currentViewer();
  const { fresh } = monitor().status();
  const snapshot = await monitor().snapshot();
  if (!snapshot) return [];
  if (known.get(snapshot)?.fresh !== fresh) {
    known.set(snapshot, { fresh, outlooks: deadlinesToday(snapshot, fresh) });
  }
  return visibleDeadlines(viewer, snapshot, known.get(snapshot)!.outlooks);
}
