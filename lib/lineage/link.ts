import { entryOf, sameItems } from '../model/collections';
import { PATH_CATALOG } from './catalogs';
import { addRead, addWrite } from './ledger';
import { Lookalikes } from './lookalikes';
import { excerpt } from './mask';
import { isPartitionColumn } from './sql/dates';
import { tableKey } from './types';
import type {
  Analysis,
  Definitions,
  Lineage,
  TableName,
  TableRead,
  TableUse,
  TableWrite,
  Unread,
  View,
} from './types';

/** What all the tasks that write one table do. */
interface Writers {
  count: number;
  /** The columns that they partition by or date their rows by; undefined for one that is not named. */
  dateColumns: Set<string | undefined>;
  /** The tables that they read. */
  inputs: Set<string>;
}

/** Linking changes nothing in most tasks, whose lists then need not be kept twice. */
function orOwn<T>(linked: T[], own: T[]): T[] {
  return sameItems(linked, own) ? own : linked;
}

/** Completes each task's lineage with what only other scripts can tell. */
export class Linker {
  private readonly views = new Map<string, View>();
  private readonly locations = new Map<string, TableName>();
  private readonly keyed = new Set<string>();
  private readonly partitioned = new Set<string>();
  private readonly read = new Set<string>();
  private readonly written = new Map<string, Writers>();
  private readonly lookalikes = new Lookalikes();

  /** Of two definitions of one name, the later stands. */
  define({ views, locations, keyed, partitioned }: Definitions): void {
    for (const view of views) this.views.set(tableKey(view), view);
    for (const { path, table } of locations) this.locations.set(path, table);
    for (const table of keyed) this.keyed.add(tableKey(table));
    for (const table of partitioned) this.partitioned.add(tableKey(table));
  }

  /** Every task must be added before any is linked. */
  add(analysis: Analysis): void {
    if (analysis.definitions) this.define(analysis.definitions);
    this.lookalikes.add(analysis);
    const inputs = analysis.reads.map(tableKey);
    for (const key of inputs) this.read.add(key);
    for (const write of analysis.writes) {
      const writers = entryOf(this.written, tableKey(write), (): Writers => ({
        count: 0,
        dateColumns: new Set(),
        inputs: new Set(),
      }));
      writers.count++;
      if (write.days || write.dateColumn) writers.dateColumns.add(write.dateColumn);
      for (const key of inputs) writers.inputs.add(key);
    }
  }

  link(analysis: Analysis): Lineage {
    const { reads, unread, approximate } = this.readsOf(analysis);
    const writes = new Map<string, TableWrite>();
    for (const each of analysis.writes) {
      const write = this.placed(each, unread, this.read);
      const key = tableKey(write);
      const upserts = write.mode === 'append' && write.catalog === 'doris' && this.keyed.has(key);
      const mode = upserts ? 'upsert' : write.mode;
      const extent =
        write.extent === 'table' && this.keepsRows(write, reads) ? 'part' : write.extent;
      addWrite(
        writes,
        mode === write.mode && extent === write.extent ? write : { ...write, mode, extent },
      );
    }
    const { datesFromClock, sendsMail } = analysis;
    return {
      reads: orOwn([...reads.values()], analysis.reads),
      writes: orOwn([...writes.values()], analysis.writes),
      unread: orOwn(unread, analysis.unread),
      approximate,
      datesFromClock,
      sendsMail,
    };
  }

  private readsOf(
    analysis: Analysis,
  ): Pick<Lineage, 'unread' | 'approximate'> & { reads: Map<string, TableRead> } {
    const unread = [...analysis.unread];
    const reads = new Map<string, TableRead>();
    let { approximate } = analysis;
    const opened = new Set<View>();
    const pending = [...analysis.reads];
    for (const read of pending) {
      const view = this.views.get(tableKey(read));
      const writers = this.written.get(tableKey(read))?.count ?? 0;
      if (read.refreshes && !view) unread.push({ reason: 'opaque-program', detail: read.evidence });
      // A view that some task refreshes is a table as well.
      const counts = view ? writers > 0 : !read.afterOwnWrite || writers > 1;
      if (counts && !read.refreshes) {
        addRead(
          reads,
          this.withSoundDays(this.placed(read, unread, read.landing ? null : this.written)),
        );
      }
      if (!view || opened.has(view)) continue;
      opened.add(view);
      approximate ||= view.approximate;
      unread.push(...view.unread);
      for (const inner of view.reads) {
        const evidence = excerpt(`${read.evidence} → ${inner.evidence}`);
        pending.push({ ...inner, evidence, via: read.via });
      }
    }
    unread.push(...[...reads.values()].flatMap((read) => this.lookalikes.doubtAbout(read) ?? []));
    return { reads, unread, approximate };
  }

  /** Whether earlier runs live on through what looks like a write of the whole table. */
  private keepsRows(write: TableWrite, reads: Map<string, TableRead>): boolean {
    const key = tableKey(write);
    const isPartitioned =
      this.partitioned.has(key) ||
      (write.catalog === 'hive' && Boolean(this.written.get(key)?.dateColumns.size));
    if (write.mode === 'overwrite' && isPartitioned) return true;
    // It is rebuilt from its own rows, perhaps by way of a table that another task fills from it.
    return [...reads.keys()].some(
      (input) => input === key || this.written.get(input)?.inputs.has(key),
    );
  }

  /** Leads a folder to its table, and notes one that nothing is on the other side of. */
  private placed<Use extends TableUse>(
    use: Use,
    unread: Unread[],
    otherSide: { has(key: string): boolean } | null,
  ): Use {
    if (use.catalog !== PATH_CATALOG) return use;
    const table = this.locations.get(use.name);
    if (table) return { ...use, ...table };
    if (otherSide && !otherSide.has(tableKey(use)))
      unread.push({ reason: 'unresolved-name', detail: excerpt(use.name) });
    return use;
  }

  /** Dates in another column than the one that the table is written by do not pick partitions. */
  private withSoundDays(read: TableRead): TableRead {
    const { dateColumn } = read;
    const columns = [...(this.written.get(tableKey(read))?.dateColumns ?? [])];
    const agrees = (column: string | undefined): boolean =>
      !dateColumn || (column ? column === dateColumn : isPartitionColumn(dateColumn));
    return columns.every(agrees) ? read : { ...read, days: null };
  }
}
