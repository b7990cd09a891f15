import type { Table } from './catalogs';
import { excerpt } from './mask';
import { hull } from './symbols';
import { overwrites, tableKey } from './types';
import type {
  Analysis,
  DayRange,
  Definitions,
  TableRead,
  TableUse,
  TableWrite,
  Unread,
} from './types';

export interface Dates {
  days: DayRange | null;
  dateColumn?: string;
  /** Only rows from before yesterday, however old. */
  onlyOld?: true;
  /** A partition column is held to one value, even if that cannot be read. */
  onePartition?: true;
}

export type Load = Pick<TableWrite, 'mode' | 'extent'> & Partial<Dates>;

const MAX_UNREAD = 20;
const SAFEST_FIRST: TableWrite['mode'][] = ['overwrite', 'upsert', 'reload', 'append'];

/** What the task has done to one table so far. */
interface History {
  /** Emptied, wholly or in part, by TRUNCATE, DELETE or DROP. */
  cleared?: TableWrite;
  loaded?: TableWrite;
  /** Partitions were made visible or old ones purged, with nothing loaded. */
  registered?: TableWrite;
  dropped?: boolean;
  /** Created with no drop before it, so nothing was lost. */
  onlyCreated?: boolean;
  /** Its rows came from this table by a rename. */
  renamedFrom?: TableRead;
}

function covers(outer: DayRange | null, inner: DayRange | null): boolean {
  return !outer || !inner || (outer.first <= inner.first && inner.last <= outer.last);
}

function differ({ dateColumn: a }: TableUse, { dateColumn: b }: TableUse): boolean {
  return a !== undefined && b !== undefined && a !== b;
}

function combined(earlier: TableWrite | undefined, later: TableWrite): TableWrite {
  if (!earlier || later.extent === 'table') return later;
  if (earlier.extent === 'table') return earlier;
  const topsUp =
    later.mode === 'append' && earlier.mode !== 'upsert' && covers(earlier.days, later.days);
  const riskier = SAFEST_FIRST.indexOf(later.mode) > SAFEST_FIRST.indexOf(earlier.mode);
  return {
    ...earlier,
    mode: riskier && !topsUp ? later.mode : earlier.mode,
    days: differ(earlier, later) ? null : hull(earlier.days, later.days),
  };
}

export function addRead(reads: Map<string, TableRead>, read: TableRead): void {
  const earlier = reads.get(tableKey(read));
  const comparable = earlier?.dateColumn === read.dateColumn;
  const days = earlier && comparable ? hull(earlier.days, read.days) : null;
  const first = earlier?.afterOwnWrite ? read : earlier;
  reads.set(tableKey(read), first ? { ...first, days } : read);
}

export function addWrite(writes: Map<string, TableWrite>, write: TableWrite): void {
  writes.set(tableKey(write), combined(writes.get(tableKey(write)), write));
}

/** Follows, in order, what one task does to tables, and sums it up. */
export class Ledger {
  approximate = false;
  datesFromClock = false;
  sendsMail = false;
  streaming = false;
  /** Above zero inside shell branches that may not run. */
  doubt = 0;
  /** The script may have ended well, or skipped ahead, before what it is doing now. */
  mayHaveLeft = false;
  /** Rises with every table met. */
  uses = 0;
  readonly definitions: Definitions = { views: [], locations: [], keyed: [], partitioned: [] };
  /** The last CREATE or DROP of each table. The summary leaves out those that move no rows. */
  readonly fates = new Map<string, { table: Table; fate: 'created' | 'dropped' | 'scratch' }>();
  private readonly reads = new Map<string, TableRead>();
  private readonly histories = new Map<string, History>();
  private readonly unreadByText = new Map<string, Unread>();

  unread(reason: Unread['reason'], text: string): void {
    if (this.unreadByText.size >= MAX_UNREAD && reason !== 'too-large') return;
    const detail = excerpt(text);
    this.unreadByText.set(reason + detail, { reason, detail });
  }

  read(
    table: Table,
    evidence: string,
    how: Partial<Dates> & Pick<TableRead, 'landing' | 'refreshes'> = {},
  ): void {
    const read = this.use(table, evidence, how);
    if (!read) return;
    const own = this.written(tableKey(table));
    const replaced = own && overwrites(own);
    if (replaced && own.extent === 'table') return;
    // With no dates to compare, only a read of one partition can be of the one just written.
    const staysInside = read.days !== null || !own?.dateColumn || how.onePartition;
    const isOwn =
      replaced && !own.days === !read.days && covers(own.days, read.days) && staysInside;
    addRead(this.reads, {
      ...read,
      ...(how.landing && { landing: true }),
      ...(how.refreshes && { refreshes: true }),
      ...(isOwn && { afterOwnWrite: true }),
    });
  }

  write(table: Table, evidence: string, load: Load): void {
    const write = this.change(table, evidence, load);
    if (!write) return;
    const history = this.historyOf(table);
    const { cleared } = history;
    if (write.mode === 'overwrite') {
      const whole = cleared?.extent === 'table' ? { ...cleared, evidence: write.evidence } : write;
      history.loaded = combined(history.loaded, whole);
    } else if (cleared && covers(cleared.days, write.days) && !this.isPurge(cleared, write)) {
      const days = cleared.extent === 'table' ? null : (cleared.days ?? write.days);
      history.loaded = combined(history.loaded, { ...cleared, evidence: write.evidence, days });
    } else {
      history.loaded = combined(history.loaded, write);
    }
  }

  clear(table: Table, evidence: string, what: Omit<Load, 'mode'>): void {
    const clearing = this.change(table, evidence, { ...what, mode: 'reload' });
    if (!clearing) return;
    const history = this.historyOf(table);
    if (what.onlyOld) history.registered ??= clearing;
    else history.cleared = combined(history.cleared, clearing);
  }

  register(table: Table, evidence: string, dates: Dates): void {
    const write = this.change(table, evidence, { ...dates, mode: 'upsert', extent: 'part' });
    const history = this.historyOf(table);
    if (write) history.registered = combined(history.registered, write);
  }

  /** Whether the table is now surely empty. `certain` is false for IF NOT EXISTS. */
  create(table: Table, evidence: string, certain: boolean): boolean {
    const history = this.historyOf(table);
    const fresh = certain || history.dropped === true;
    const clearing = fresh && this.change(table, evidence, { mode: 'reload', extent: 'table' });
    if (clearing) history.cleared = clearing;
    history.onlyCreated = fresh && !history.dropped;
    return fresh;
  }

  /** A table that the task fills and then drops was temporary. */
  drop(table: Table): void {
    // A drop that may not happen leaves the earlier writes standing.
    if (this.doubt > 0 && this.written(tableKey(table))) return;
    const earlier = this.fates.get(tableKey(table))?.fate ?? 'dropped';
    this.fates.set(tableKey(table), { table, fate: earlier === 'dropped' ? earlier : 'scratch' });
    this.histories.set(tableKey(table), { dropped: true });
  }

  rename(from: Table, to: Table, evidence: string): void {
    const built = this.written(tableKey(from));
    const extent = built && built.extent === 'part' && !from.slice ? 'part' : 'table';
    const loaded = this.change(to, evidence, { mode: 'overwrite', extent });
    const renamedFrom = built ? this.historyOf(from).renamedFrom : this.use(from, evidence, {});
    this.histories.set(tableKey(from), { dropped: true });
    if (loaded) this.histories.set(tableKey(to), { loaded, renamedFrom: renamedFrom ?? undefined });
  }

  summary(): Analysis {
    for (const { renamedFrom } of this.histories.values()) {
      // Moving the old table aside before a swap does not read it.
      if (renamedFrom && !this.written(tableKey(renamedFrom))) addRead(this.reads, renamedFrom);
    }
    const writes = [...this.histories.values()].flatMap(
      ({ loaded, registered, cleared, onlyCreated }) => {
        const write = loaded ?? registered ?? (onlyCreated ? undefined : cleared);
        return write ?? [];
      },
    );
    const defines = Object.values(this.definitions).some((list) => list.length > 0);
    return {
      reads: [...this.reads.values()],
      writes,
      unread: [...this.unreadByText.values()],
      approximate: this.approximate,
      datesFromClock: this.datesFromClock,
      sendsMail: this.sendsMail,
      streaming: this.streaming,
      ...(defines && { definitions: this.definitions }),
    };
  }

  /** Days that are cleared well before any that the task reads are not the days that it loads. */
  private isPurge({ days }: TableWrite, load: TableWrite): boolean {
    if (!days || load.days) return false;
    const read = [...this.reads.values()].flatMap((each) => each.days ?? []);
    return read.length > 0 ? read.every(({ first }) => days.last < first - 1) : days.last <= -7;
  }

  private historyOf(table: Table): History {
    const history = this.histories.get(tableKey(table)) ?? {};
    this.histories.set(tableKey(table), history);
    return history;
  }

  private written(key: string): TableWrite | undefined {
    const history = this.histories.get(key);
    return history?.loaded ?? (history?.cleared?.extent === 'table' ? history.cleared : undefined);
  }

  private use(table: Table, evidence: string, dates: Partial<Dates>): (TableUse & Dates) | null {
    this.uses++;
    if (table.slice?.fromClock) this.datesFromClock = true;
    if (table.unresolved) {
      this.unread('unresolved-name', table.name);
      return null;
    }
    const dateColumn = !table.slice && dates.dateColumn;
    return {
      catalog: table.catalog,
      name: table.name,
      evidence: excerpt(evidence),
      via: table.via,
      days: table.slice ? table.slice.days : (dates.days ?? null),
      ...(dateColumn && { dateColumn }),
      ...(table.vague && { vague: true }),
      ...(table.maybeDoris && { maybeDoris: true }),
    };
  }

  private change(table: Table, evidence: string, load: Load): TableWrite | null {
    const use = this.use(table, evidence, load);
    const extent = table.slice || this.doubt > 0 || this.mayHaveLeft ? 'part' : load.extent;
    return use && { mode: load.mode, extent, ...use };
  }
}
