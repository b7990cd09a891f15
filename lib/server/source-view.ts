import type { Lack } from '../day/types';
import type { Instant } from '../model/time';
import { now } from './clock';
import { monitor } from './monitor';
import type { SourceStatus } from './source-status';

/** What every page knows of the source. */
export interface SourceView {
  status: SourceStatus;
  sources: SourceStatus[];
  /** In which times are shown; null before the first read. */
  zone: string | null;
  lacks: readonly Lack[];
  now: Instant;
  /** Changes with each snapshot; null before the first. */
  snapshotAt: Instant | null;
}

export async function sourceView(): Promise<SourceView> {
  const snapshot = await monitor().snapshot();
  return {
    status: monitor().status(),
    sources: monitor().statuses(),
    zone: snapshot?.zone ?? null,
    lacks: snapshot?.lacks ?? [],
    now: now(),
    snapshotAt: snapshot?.now ?? null,
  };
}
