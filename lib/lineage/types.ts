/** A piece of a task's text, and what is needed to read it. */
export interface Script {
  /** `SQL`, `SHELL`, `DATAX`, `SQOOP`, `SEATUNNEL`, ... */
  taskType: string;
  /** May hold credentials: never show it raw. */
  text: string;
  /** The connection that SQL text runs on, when the scheduler names one. */
  dataSource?: DataSource;
  /** The text is in this file instead, outside the scheduler's database. */
  file?: string;
  /** The rows that the SQL text selects are loaded into this table. */
  into?: { table: string; dataSource: DataSource };
  /** Command-line options for the client that runs the SQL text, such as `--database dw`. */
  options?: string;
  sendsMail?: boolean;
  /** The text is an Airflow template. */
  jinja?: JinjaDays;
}

/** The days that a template prints, counted from the day on which the run is due; null if that varies. */
export type JinjaDays = Record<'logicalDate' | 'intervalEnd', number | null>;

export interface DataSource {
  name: string;
  /** Lower case: `hive`, `mysql`, `doris`, ...; empty when only an alias can tell. */
  engine: string;
  database?: string;
}

export interface TableName {
  /**
   * `hive` for Hive and Spark alike; otherwise the engine or its configured alias. `path` for a
   * folder that leads to no known table, which then serves as the name.
   */
  catalog: string;
  /** Lower-case `database.table`; `@source.table` when only the data source is known. */
  name: string;
}

export interface TableUse extends TableName {
  /** A short excerpt of the script, with credentials masked. */
  evidence: string;
  /** The scheduler's data source, or the host, that it goes through. */
  via: string | null;
  /** The column that `days` is about, when it is known. */
  dateColumn?: string;
  /** Its database, or the engine behind its catalog, is not known: it may have another name. */
  vague?: true;
  /** It is reached by MySQL's protocol, and no alias says whether MySQL or Doris answers. */
  maybeDoris?: true;
}

/** Days counted from the run's schedule date, both ends included: yesterday is -1 to -1. */
export interface DayRange {
  first: number;
  last: number;
}

export interface TableRead extends TableUse {
  /** Null when no date predicate could be read. */
  days: DayRange | null;
  /** A folder of new files for LOAD DATA, which often no scheduled task fills. */
  landing?: true;
  /** The task has just replaced part of the table, so this only counts if another writes it too. */
  afterOwnWrite?: true;
  /** It stands for the tables behind a materialized view that the task refreshes. */
  refreshes?: true;
}

export interface TableWrite extends TableUse {
  /** `reload` deletes or truncates and then loads, so readers can see the gap. */
  mode: 'overwrite' | 'reload' | 'upsert' | 'append';
  /** `table`: each run replaces all of it. `part`: a partition or some rows. */
  extent: 'table' | 'part';
  /** The dates written; null when unknown or not by date. */
  days: DayRange | null;
}

export interface Unread {
  reason:
    | 'unresolved-name'
    | 'missing-file'
    | 'unparsed'
    | 'too-large'
    | 'opaque-program'
    | 'needs-alias';
  /** Masked. */
  detail: string;
}

export interface Lineage {
  /** Views are replaced by their tables; what the script wrote before reading is left out. */
  reads: TableRead[];
  /** Without temporary tables. */
  writes: TableWrite[];
  unread: Unread[];
  /** Some tables were found by scanning text that no parser accepted. */
  approximate: boolean;
  /** The clock, not a parameter, decides which data it processes. A load timestamp does not count. */
  datesFromClock: boolean;
  sendsMail: boolean;
}

export interface View extends TableName {
  reads: TableRead[];
  unread: Unread[];
  approximate: boolean;
}

/** What a script declares that changes how other scripts are read. */
export interface Definitions {
  views: View[];
  /** The folders of external tables. */
  locations: { path: string; table: TableName }[];
  /** Doris and StarRocks tables in which a row replaces an earlier one with its key. */
  keyed: TableName[];
  /** Hive tables, in which an overwrite that names no partition may replace only some. */
  partitioned: TableName[];
}

/** One task on its own: views and folders that are defined elsewhere are not yet followed. */
export interface Analysis extends Lineage {
  /** Absent when it declares nothing. */
  definitions?: Definitions;
  /** It runs without end, so there is nothing to rerun. */
  streaming: boolean;
}

export interface AnalysisContext {
  /** The scheduler's parameters, as typed. */
  parameters: Record<string, string>;
  /** `catalog` or `catalog.database`, by data source, host or catalog name. */
  aliases: Record<string, string>;
  /** The text of a file that a script names; null when it is not to be had. */
  readFile: (path: string) => string | null;
}

export function tableKey(table: TableName): string {
  return `${table.catalog}:${table.name}`;
}

export function overwrites(write: TableWrite): boolean {
  return write.mode === 'overwrite' || write.mode === 'reload';
}
