import type { DayRange, TableName, Unread } from '../lineage/types';
import type { Dependency, Starter } from '../model/catalog';

/** "`downstream` reads what `upstream` writes", for one reason. A pair can have several. */
export interface Edge {
  upstream: string;
  downstream: string;
  kind: 'declared' | 'inferred' | 'manual';
  /** The upstream's task that must succeed; null for the whole workflow. */
  writingTask: string | null;
  /** The downstream's task that waits or reads; null for the whole workflow. */
  readingTask: string | null;
  window: EdgeWindow;
  /** For an OR group: the other dependencies, any one of which would do instead. */
  alternatives: Dependency[];
  /** What a declared edge was made from. */
  dependency?: Dependency;
  table: TableName | null;
  /** The code of the workflow that writes the table, once the upstream has started it. */
  through?: string;
  /** Every run of the writer replaces the whole table. */
  wholeTable?: boolean;
  /** The past days that the reader names, where the writer names none. */
  daysRead?: DayRange;
  /** The reader names no dates in a table that is written part by part. */
  readsUnknownParts: boolean;
  /** Masked excerpts for an inferred edge. */
  evidence: { read: string; write: string } | null;
  /** It stands for a follow-on rule. */
  followOn?: true;
}

/** Which of the upstream's runs a downstream run reads. */
export type EdgeWindow =
  | { kind: 'declared'; name: string }
  /** An Airflow sensor's one run. Until a person gives `daysBack`, which one is a guess. */
  | { kind: 'sensor'; daysBack: number | null }
  /** The run that started it. */
  | ({ kind: 'started' } & Pick<Starter, 'asset' | 'alone'>)
  /** The upstream's runs on these days, counted from the downstream's. */
  | ({ kind: 'days' } & DayRange)
  /** Those that usually finish between the downstream's previous read and this one. */
  | { kind: 'usual' };

export function isGuessed({ window }: Edge): boolean {
  return window.kind === 'sensor' && window.daysBack === null;
}

export interface TableEntry extends TableName {
  /** Workflow codes. */
  writers: string[];
  readers: string[];
  /** It has too many writers to make edges, and nobody has confirmed it. */
  shared: boolean;
}

export interface BlindSpot extends Unread {
  workflowCode: string;
  task: string;
}

export interface Graph {
  /** By downstream workflow code. */
  into: ReadonlyMap<string, Edge[]>;
  /** By upstream workflow code. */
  outOf: ReadonlyMap<string, Edge[]>;
  /** Edges that a person has set aside; they are in neither map. */
  ignored: Edge[];
  /** Declared dependencies whose workflow no longer exists. */
  dangling: { workflowCode: string; task: string; missingCode: string }[];
  /** By `tableKey`. */
  tables: ReadonlyMap<string, TableEntry>;
  /** Workflow codes by the name of a data source or host that they read or write through. */
  dataSources: ReadonlyMap<string, string[]>;
  blindSpots: BlindSpot[];
}
