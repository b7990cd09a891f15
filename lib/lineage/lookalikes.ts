import { entryOf } from '../model/collections';
import { excerpt } from './mask';
import { tableKey, type Analysis, type TableName, type TableUse, type Unread } from './types';

const DORIS = 'doris';

export function shortName({ name }: TableName): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

/** Undefined when only the data source or host is known. */
function databaseOf({ name }: TableUse): string | undefined {
  return name.startsWith('@') ? undefined : name.slice(0, name.lastIndexOf('.'));
}

/** The entry in `catalogAliases` that would make `use` the same table as `other`, if one could. */
function aliasJoining(use: TableUse, other: TableUse): string | null {
  const [database, otherDatabase] = [databaseOf(use), databaseOf(other)];
  if (database && otherDatabase && database !== otherDatabase) return null;
  const entry = (from: string): string =>
    `"${from}": "${other.catalog}${!database && otherDatabase ? `.${otherDatabase}` : ''}"`;
  if (use.maybeDoris && other.catalog === DORIS) return entry(use.via ?? use.catalog);
  if (!use.vague) return null;
  if (database) return otherDatabase ? entry(use.catalog) : null;
  if (use.catalog !== other.catalog) return null;
  const source = use.via ?? use.catalog;
  return otherDatabase ? entry(source) : `"${source}": "${use.catalog}.<database>"`;
}

/** For two tables with one short name and different full ones. */
export function mayBeOneTable(a: TableUse, b: TableUse): boolean {
  return (aliasJoining(a, b) ?? aliasJoining(b, a)) !== null;
}

/** Finds tables that may be one under two names, and so may hide an edge. It never joins them. */
export class Lookalikes {
  /** By the last part of the name, then by the way that each is reached. */
  private readonly written = new Map<string, Map<string, TableUse>>();
  /** Pairs that some task copies between, which shows that they are two tables. */
  private readonly copies = new Set<string>();

  add({ reads, writes }: Analysis): void {
    for (const write of writes) {
      const name = shortName(write);
      entryOf(this.written, name, () => new Map()).set(`${tableKey(write)} ${write.via}`, write);
      for (const read of reads) {
        if (read.catalog !== write.catalog && shortName(read) === name)
          this.copies.add(pairOf(read, write));
      }
    }
  }

  /** Every task must have been added. */
  doubtAbout(read: TableUse): Unread | null {
    for (const write of this.written.get(shortName(read))?.values() ?? []) {
      if (tableKey(write) === tableKey(read)) continue;
      const alias = aliasJoining(read, write) ?? aliasJoining(write, read);
      if (!alias || this.copies.has(pairOf(read, write))) continue;
      return {
        reason: 'needs-alias',
        detail: excerpt(`${alias} (${tableKey(read)} = ${tableKey(write)}?)`),
      };
    }
    return null;
  }
}

function pairOf(a: TableUse, b: TableUse): string {
  return [tableKey(a), tableKey(b)].sort().join(' ');
}
