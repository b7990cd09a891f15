import {
  overwrites,
  tableKey,
  type Lineage,
  type TableRead,
  type TableWrite,
} from '../lineage/types';
import type { Catalog, Task, Workflow } from '../model/catalog';
import { entryOf } from '../model/collections';
import { comesAfter, familyOf, isScheduled, type FamilyTask } from '../model/family';
import type { Work } from '../model/work';
import { PLAIN_EDGE } from './declared-edges';
import { readsSameHour } from './same-hour';
import type { Edge, Graph, TableEntry } from './types';

/** More writers than this make a table a log, which links nobody. */
const MAX_WRITERS = 5;

interface Access<Use> {
  workflow: Workflow;
  member: FamilyTask;
  use: Use;
}

interface Accesses {
  reads: Access<TableRead>[];
  writes: Access<TableWrite>[];
}

export function replacesTable(write: TableWrite): boolean {
  return write.extent === 'table' && overwrites(write);
}

function windowOf(
  { use: read, member }: Access<TableRead>,
  write: TableWrite,
): Pick<Edge, 'window' | 'readsUnknownParts'> {
  const usual = { kind: 'usual' } as const;
  if (replacesTable(write)) return { window: usual, readsUnknownParts: false };
  if (!read.days)
    return { window: usual, readsUnknownParts: !readsSameHour(member.task, read, write) };
  // A writer that names no dates is taken to write yesterday's, as most do; the rest is "possibly".
  const written = write.days ?? { first: -1, last: -1 };
  const [first, last] = [read.days.first - written.last, read.days.last - written.first];
  const readsUnknownParts = !write.days && read.days.first < -1;
  // Dates that no run so far can have written tell nothing about which runs are read.
  if (first > 0 || (!write.days && !readsUnknownParts)) return { window: usual, readsUnknownParts };
  return { window: { kind: 'days', first, last: Math.min(last, 0) }, readsUnknownParts };
}

function edgesInto(reader: Access<TableRead>, writes: Access<TableWrite>[]): Edge[] {
  const earlier = writes.filter(
    ({ workflow, member }) => workflow === reader.workflow && comesAfter(reader.member, member),
  );
  // The run has just made the table for itself.
  if (earlier.some(({ use }) => replacesTable(use))) return [];
  const { days } = reader.use;
  return writes.flatMap((writer): Edge[] => {
    const { window, readsUnknownParts } = windowOf(reader, writer.use);
    const readsEarlierDays = window.kind === 'days' && window.first < 0;
    if (writer.workflow === reader.workflow && earlier.length > 0 && !readsEarlierDays) return [];
    return [
      {
        kind: 'inferred',
        ...PLAIN_EDGE,
        upstream: writer.workflow.code,
        downstream: reader.workflow.code,
        writingTask: writer.member.task.code,
        readingTask: reader.member.task.code,
        window,
        readsUnknownParts,
        table: { catalog: reader.use.catalog, name: reader.use.name },
        wholeTable: replacesTable(writer.use),
        ...(days &&
          days.last < 0 &&
          !writer.use.days &&
          !replacesTable(writer.use) && { daysRead: days }),
        evidence: { read: reader.use.evidence, write: writer.use.evidence },
      },
    ];
  });
}

/** Edges from each table's writers to its readers, among workflows that run in their own right. */
export function* tableEdges(
  catalog: Catalog,
  workflows: Workflow[],
  lineageOf: (task: Task) => Lineage | null,
  confirmedTables: ReadonlySet<string>,
): Work<Pick<Graph, 'tables' | 'dataSources' | 'blindSpots'> & { edges: Edge[] }> {
  const byTable = new Map<string, Accesses>();
  const dataSources = new Map<string, string[]>();
  const blindSpots: Graph['blindSpots'] = [];
  for (const workflow of workflows) {
    for (const member of familyOf(catalog, workflow).tasks.values()) {
      const lineage = lineageOf(member.task);
      if (!lineage) continue;
      const accessesOf = (use: TableRead | TableWrite): Accesses => {
        const users = use.via ? entryOf(dataSources, use.via, () => []) : [];
        if (users.at(-1) !== workflow.code) users.push(workflow.code);
        return entryOf(byTable, tableKey(use), () => ({ reads: [], writes: [] }));
      };
      for (const use of lineage.reads) accessesOf(use).reads.push({ workflow, member, use });
      for (const use of lineage.writes) accessesOf(use).writes.push({ workflow, member, use });
      for (const unread of lineage.unread)
        blindSpots.push({ workflowCode: workflow.code, task: member.task.name, ...unread });
    }
    yield;
  }

  const tables = new Map<string, TableEntry>();
  const edges: Edge[] = [];
  const codes = (accesses: Access<unknown>[]): string[] => [
    ...new Set(accesses.map(({ workflow }) => workflow.code)),
  ];
  for (const [key, { reads, writes }] of byTable) {
    // Retired copies of a workflow do not make its table a log.
    const activeWriters = codes(writes.filter(({ workflow }) => isScheduled(workflow)));
    const shared = activeWriters.length > MAX_WRITERS && !confirmedTables.has(key);
    const { catalog: tableCatalog = '', name = '' } = (reads[0] ?? writes[0])?.use ?? {};
    tables.set(key, {
      catalog: tableCatalog,
      name,
      writers: codes(writes),
      readers: codes(reads),
      shared,
    });
    if (!shared) for (const reader of reads) edges.push(...edgesInto(reader, writes));
    yield;
  }
  return { edges, tables, dataSources, blindSpots };
}
