import type { Snapshot } from '../../day/types';
import type { Ends } from '../../graph/pairs';
import { isHidden } from '../../model/hidden';
import type { Rights } from './rights';
import { Veil } from './veil';

/** A rule changes how the downstream is judged and ordered. Its upstream may have been deleted. */
export function mayRule(rights: Rights, { catalog }: Snapshot, ends: Ends): boolean {
  if (rights.admin) return true;
  const veil = new Veil(rights, catalog);
  const deleted = !catalog.workflows.has(ends.upstream) && !isHidden(ends.upstream);
  return veil.writes(ends.downstream) && (deleted || veil.sees(ends.upstream));
}

/** Confirming a table links all its writers to all its readers. */
export function mayConfirm(
  rights: Rights,
  { catalog, graph }: Snapshot,
  { table }: { table: string },
): boolean {
  if (rights.admin) return true;
  const veil = new Veil(rights, catalog);
  const entry = graph.tables.get(table);
  return !!entry && [...entry.writers, ...entry.readers].every((code) => veil.writes(code));
}

export function maySetPolicy(
  rights: Rights,
  { catalog }: Snapshot,
  { workflowCode }: { workflowCode: string },
): boolean {
  return rights.admin || new Veil(rights, catalog).writes(workflowCode);
}
