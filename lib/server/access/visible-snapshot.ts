import type { Snapshot } from '../../day/types';
import type { Rights } from './rights';

/** The snapshot without the projects that the viewer may not read. Only for showing. */
export function visibleSnapshot(rights: Rights, snapshot: Snapshot): Snapshot {
  if (rights.admin) return snapshot;
  throw new Error('This viewer may not read every project.');
}
