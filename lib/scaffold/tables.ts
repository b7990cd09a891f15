import { ledgerOf } from '../lineage/analyse';
import { Catalogs, PATH_CATALOG, type Table } from '../lineage/catalogs';
import type { Ledger } from '../lineage/ledger';
import { Linker } from '../lineage/link';
import { excerpt } from '../lineage/mask';
import { tableKey } from '../lineage/types';
import type { Analysis, TableName, TableRead, TableUse, TableWrite } from '../lineage/types';
import type { Finding, ReadingOptions, ScriptFile, Statement } from './types';

const SOURCE = '_source';
const DECLARATION = /^[ \t]*--[ \t]*rerunway[:： \t]+(reads|writes)\b[:： \t]*(.*)$/gim;
const CREATE_LIKE =
  /^create\s+(?:\w+\s+){0,2}table\s+(?:if\s+not\s+exists\s+)?[^\s(]+[\s(]+like\s+([^\s),]+)/i;
/** The evidence of a write that is only a CREATE. With a query, it ends in `AS …`. */
const BARE_CREATE = /^create\b[^…]*$/i;

/** What one script does to tables. */
export interface TableUses {
  path: string;
  reads: TableRead[];
  writes: TableWrite[];
  views: TableUse[];
  /** Created, and left empty. */
  creates: TableUse[];
  /** Created, whether or not it is then filled. */
  defines: TableUse[];
  /** Those whose columns it copies with LIKE. */
  models: TableUse[];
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

/** The tables that are dropped and created again with nothing put in, as a set-up script does. */
function emptiedTables(ledger: Ledger, { writes }: Analysis): Table[] {
  const written = new Map(writes.map((write) => [tableKey(write), write]));
  const partitioned = new Set(ledger.definitions.partitioned.map(tableKey));
  return [...ledger.fates].flatMap(([key, { table, fate }]) => {
    if (fate !== 'created' || table.slice) return [];
    const write = written.get(key);
    if (write) return BARE_CREATE.test(write.evidence) ? table : [];
    // An external table keeps its files, but forgets its partitions. `create` tells of a drop.
    return partitioned.has(key) && ledger.create(table, '', false) ? table : [];
  });
}

/** Lineage follows rows, and LIKE copies none. So this script reads each table named after one. */
function queriesOfModels(statements: Statement[]): string {
  if (!statements.some(({ text }) => CREATE_LIKE.test(text))) return '';
  const queries = statements.flatMap(({ text }) => {
    const [, model] = CREATE_LIKE.exec(text) ?? [];
    if (model) return `select 1 from ${model}`;
    return /^(use|set)\b/i.test(text) ? text : [];
  });
  return queries.join('\n;');
}

/** Reads scripts that share one data source. All must be added before any is asked about. */
export class TableReader {
  private readonly linker = new Linker();
  private readonly added: (Omit<TableUses, 'reads' | 'writes' | 'views'> & {
    analysis: Analysis;
    vouchedFor: boolean;
  })[] = [];

  constructor(private readonly options: ReadingOptions) {}

  add({ path, text }: ScriptFile, statements: Statement[]): void {
    const { engine, database, parameters } = this.options;
    const dataSource = { name: SOURCE, engine };
    const { catalog } = new Catalogs({}).ofDataSource(dataSource);
    const place = database?.includes('.') ? database : `${catalog}.${database}`;
    const aliases: Record<string, string> = database ? { [SOURCE]: place } : {};
    const context = { parameters, aliases, readFile: () => null };
    const read = (sql: string): Ledger =>
      ledgerOf([{ taskType: 'SQL', text: sql, dataSource }], context);
    const ledger = read(text);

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
    const isUnwritten = (table: TableUse): boolean => !written.has(tableKey(table));
    const fated = (wanted: string): TableUse[] =>
      [...ledger.fates.values()]
        .filter(({ fate }) => fate === wanted)
        .flatMap(({ table }) => (table.unresolved ? [] : useOf(table)));
    const emptied = emptiedTables(ledger, analysis).map(shownName);
    const likes = queriesOfModels(statements);
    this.linker.add(analysis);
    this.added.push({
      path,
      analysis,
      findings:
        emptied.length > 0
          ? [{ kind: 'emptied', files: [path], detail: excerpt(emptied.join(', ')) }]
          : [],
      creates: fated('created').filter(isUnwritten),
      defines: fated('created'),
      models: likes ? read(likes).summary().reads : [],
      scratch: fated('scratch').filter(isUnwritten),
      drops: fated('dropped').filter(isUnwritten),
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
        findings: [...rest.findings, ...(vouchedFor ? [] : findings)],
      };
    });
  }
}
