import { ledgerOf } from '../lineage/analyse';
import { Catalogs, PATH_CATALOG, type Table } from '../lineage/catalogs';
import { Linker } from '../lineage/link';
import { tableKey } from '../lineage/types';
import type { Analysis, TableName, TableRead, TableUse, TableWrite } from '../lineage/types';
import type { Finding, ReadingOptions, ScriptFile } from './types';

const SOURCE = '_source';
const DECLARATION = /^[ \t]*--[ \t]*rerunway[:： \t]+(reads|writes)\b[:： \t]*(.*)$/gim;

/** What one script does to tables. */
export interface TableUses {
  path: string;
  reads: TableRead[];
  writes: TableWrite[];
  views: TableUse[];
  /** Created, and left empty. */
  creates: TableUse[];
  /** Created and dropped again. */
  scratch: TableUse[];
  /** Dropped, and nothing else. */
  drops: TableUse[];
  findings: Finding[];
}

/** As the scripts spell it. */
export function shownName({ name }: TableName): string {
  return name.replace(`@${SOURCE}.`, '');
}

function useOf({ catalog, name, vague }: TableName & Partial<Pick<Table, 'vague'>>): TableUse {
  const isVague = vague || name.startsWith('@');
  return { catalog, name, evidence: '', via: SOURCE, ...(isVague && { vague: true }) };
}

/** Reads scripts that share one data source. All must be added before any is asked about. */
export class TableReader {
  private readonly linker = new Linker();
  private readonly added: (Pick<TableUses, 'path' | 'creates' | 'scratch' | 'drops'> & {
    analysis: Analysis;
    vouchedFor: boolean;
  })[] = [];

  constructor(private readonly options: ReadingOptions) {}

  add({ path, text }: ScriptFile): void {
    const { engine, database, parameters } = this.options;
    const dataSource = { name: SOURCE, engine };
    const { catalog } = new Catalogs({}).ofDataSource(dataSource);
    const place = database?.includes('.') ? database : `${catalog}.${database}`;
    const aliases: Record<string, string> = database ? { [SOURCE]: place } : {};
    const context = { parameters, aliases, readFile: () => null };
    const ledger = ledgerOf([{ taskType: 'SQL', text, dataSource }], context);

    const catalogs = new Catalogs(aliases);
    const declarations = [...text.matchAll(DECLARATION)];
    for (const [, verb = '', names = ''] of declarations) {
      for (const name of names.match(/[^\s,，、;；]+/g) ?? []) {
        const table = catalogs.tableNamed(name, catalogs.ofDataSource(dataSource));
        if (verb.toLowerCase() === 'reads') ledger.read(table, '');
        else ledger.write(table, '', { mode: 'append', extent: 'part' });
      }
    }

    const analysis = ledger.summary();
    const written = new Set(analysis.writes.map(tableKey));
    const fated = (wanted: string): TableUse[] =>
      [...ledger.fates.values()]
        .filter(({ table, fate }) => fate === wanted && !written.has(tableKey(table)))
        .flatMap(({ table }) => (table.unresolved ? [] : useOf(table)));
    this.linker.add(analysis);
    this.added.push({
      path,
      analysis,
      creates: fated('created'),
      scratch: fated('scratch'),
      drops: fated('dropped'),
      vouchedFor: declarations.length > 0,
    });
  }

  uses(): TableUses[] {
    return this.added.map(({ analysis, vouchedFor, ...rest }) => {
      const linked = this.linker.link(analysis);
      const views = analysis.definitions?.views ?? [];
      // A view's script is a task like any other: it waits for its tables, and its readers for it.
      const named = [analysis, ...views].flatMap((part) => part.reads);
      const unread = [analysis, ...views].flatMap((part) => part.unread);
      const files = [rest.path];
      const findings = unread.map(({ reason, detail }): Finding => ({
        kind: reason,
        files,
        detail,
      }));
      if (unread.length === 0 && [analysis, ...views].some((part) => part.approximate))
        findings.push({ kind: 'approximate', files, detail: '' });
      return {
        ...rest,
        reads: [
          ...named.filter(({ catalog }) => catalog !== PATH_CATALOG),
          ...linked.reads.filter(({ evidence }) =>
            named.some((read) => read.catalog === PATH_CATALOG && read.evidence === evidence),
          ),
        ],
        writes: linked.writes,
        views: views.map(useOf),
        findings: vouchedFor ? [] : findings,
      };
    });
  }
}
