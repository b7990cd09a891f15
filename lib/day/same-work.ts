import { replacesTable } from '../graph/table-edges';
import { overwrites, tableKey, type Lineage } from '../lineage/types';
import type { Workflow } from '../model/catalog';
import { entryOf } from '../model/collections';
import { familyOf, type Family } from '../model/family';
import { sharedCache } from '../model/shared';
import type { Instant } from '../model/time';
import { workKey } from '../parameters/work-key';
import { dayNumber } from '../schedule/java-calendar';
import type { Snapshot } from './types';

type KeyOf = (at: Instant) => string;
type Definitions = Pick<Snapshot, 'catalog' | 'graph' | 'schedulerOf' | 'zone' | 'lineageOf'>;

const workKeys = sharedCache<Family, KeyOf>('work-keys');

/** Equal for two times when all of the workflow's time parameters resolve alike. */
export function workKeyOf(family: Family, scheduler: Snapshot['scheduler']): KeyOf {
  // Python may use the logical date unseen, so no two runs of a DAG are known to do the same work.
  if (scheduler.kind === 'airflow') return String;
  return entryOf(workKeys, family, () =>
    workKey(family.workflows, scheduler.zone, scheduler.version),
  );
}

/** Its tables are all that the task touches, as far as anyone can tell. */
export function isExact({ unread, approximate, sendsMail }: Lineage): boolean {
  return unread.length === 0 && !approximate && !sendsMail;
}

/** What all of a workflow's tasks do; null while any of its scripts has yet to be read. */
function lineagesOf(known: Definitions, workflow: Workflow): Lineage[] | null {
  const lineages = [...familyOf(known.catalog, workflow).tasks.values()]
    .filter(({ task }) => task.scripts.length > 0)
    .map(({ task }) => known.lineageOf(task));
  return lineages.every((lineage) => lineage !== null) ? lineages : null;
}

/**
 * Equal for two runs when the later overwrites all that the earlier wrote. Null for a workflow where
 * that is never certain: it appends, sends mail, or has a script that could not be read.
 */
function targetKeyOf(
  known: Definitions,
  workflow: Workflow,
  lineages: Lineage[] | null,
): KeyOf | null {
  if (!lineages?.every(isExact)) return null;
  // A row added to a shared log is not worth repeating a run for.
  const writes = lineages
    .flatMap((lineage) => lineage.writes)
    .filter((it) => overwrites(it) || !known.graph.tables.get(tableKey(it))?.shared);
  if (writes.length === 0 || !writes.every(overwrites)) return null;
  if (writes.every(replacesTable)) return () => '';
  // With the clock choosing the partition, or nothing visible doing so, each run may write another.
  const keyOf = workKeyOf(familyOf(known.catalog, workflow), known.schedulerOf(workflow.code));
  if (lineages.some((it) => it.datesFromClock) || keyOf(0) === '') return null;
  return (at) => `${dayNumber(known.zone, at)} ${keyOf(at)}`;
}

export interface Writing {
  targetKey: KeyOf | null;
  /** One of its tasks replaces a whole table. */
  replacesAnyTable: boolean;
}

const writings = sharedCache<Snapshot['graph'], Map<string, Writing>>('writings');

/** How a workflow writes. Worked out once for a graph, which lasts as long as the lineage behind it. */
export function writingOf(known: Definitions, workflowCode: string): Writing {
  const byCode = entryOf(writings, known.graph, () => new Map());
  return entryOf(byCode, workflowCode, () => {
    const workflow = known.catalog.workflows.get(workflowCode);
    const lineages = workflow ? lineagesOf(known, workflow) : null;
    return {
      targetKey: workflow ? targetKeyOf(known, workflow, lineages) : null,
      replacesAnyTable: lineages?.some(({ writes }) => writes.some(replacesTable)) ?? false,
    };
  });
}
