import type { Lack } from '../day/types';
import type { Instant } from '../model/time';
import type { Rights } from './access/rights';
import { visibleStatus } from './access/visible-status';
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

export async function sourceView(rights: Rights): Promise<SourceView> {
  const snapshot = await monitor().snapshot();
  return {
    status: visibleStatus(rights, monitor().status()),
    sources: monitor()
      .statuses()
      .map((status) => visibleStatus(rights, status)),
    zone: snapshot?.zone ?? null,
    lacks: snapshot?.lacks ?? [],
    now: now(),
    snapshotAt: snapshot?.now ?? null,
  };
}
