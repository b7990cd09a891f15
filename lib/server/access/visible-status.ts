import { SourceError } from '../../sources/source-error';
import type { SourceStatus } from '../source-status';
import type { Rights } from './rights';

const WITHHELD = new SourceError('withheld').problem;

/** Everyone is told that a source cannot be read. The cause names hosts and accounts. */
export function visibleStatus(rights: Rights, status: SourceStatus): SourceStatus {
  const mayKnow = rights.admin || rights.administers.includes(status.name);
  return status.problem && !mayKnow ? { ...status, problem: WITHHELD } : status;
}
