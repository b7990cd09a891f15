import type { Parameters } from '../model/catalog';

export interface ScriptFile {
  /** From the folder, with forward slashes, as it is on disk. */
  path: string;
  text: string;
}

export interface ReadingOptions {
  /** Lower case: `hive`, `postgresql`, ... */
  engine: string;
  /** The database or schema of tables that are named without one. */
  database?: string;
  parameters: Parameters;
}

export interface Statement {
  /** With no semicolon at its end and no comment at its start. */
  text: string;
  returnsRows: boolean;
}

export interface SqlTask {
  /** Its file's path, spelt the same on every system. */
  id: string;
  path: string;
  name: string;
  statements: Statement[];
  reads: string[];
  writes: string[];
  /** The ids of the tasks that it waits for, less those that the others imply. */
  after: string[];
  /** 1 for a task that waits for nothing; otherwise one more than the latest that it waits for. */
  depth: number;
}

/** An error stops everything. A doubt may hide an edge, and stops everything unless accepted. */
const SEVERITIES = {
  'no-scripts': 'error',
  'too-many': 'error',
  'too-long': 'error',
  'not-utf8': 'error',
  unopened: 'error',
  outside: 'error',
  'same-name': 'error',
  'long-name': 'error',
  unsplittable: 'error',
  'loose-comment': 'error',
  emptied: 'error',
  cycle: 'error',
  'two-writers': 'error',
  'unresolved-name': 'doubt',
  'missing-file': 'doubt',
  unparsed: 'doubt',
  approximate: 'doubt',
  'too-large': 'doubt',
  'opaque-program': 'doubt',
  'needs-alias': 'doubt',
  'maybe-same': 'note',
  'earlier-days': 'note',
  'bound-name': 'note',
  'bound-in-string': 'note',
  'own-variable': 'note',
  'many-queries': 'note',
  'no-tables': 'note',
  empty: 'note',
} as const;

type Severity = (typeof SEVERITIES)[keyof typeof SEVERITIES];

export interface Finding {
  kind: keyof typeof SEVERITIES;
  /** For a cycle, each feeds the next and the first is also the last. */
  files: string[];
  /** Tables, a limit, or a masked excerpt. */
  detail: string;
}

export interface Scaffold {
  /** In order of id. None if the files themselves could not be had. */
  tasks: SqlTask[];
  findings: Finding[];
  /** Tables that are read, and that no script writes or creates. */
  inputs: string[];
  /** The scheduler's parameters that the scripts use, and that have no value yet. */
  unsetParameters: string[];
}

export function findingsOf({ findings }: Scaffold, severity: Severity): Finding[] {
  return findings.filter(({ kind }) => SEVERITIES[kind] === severity);
}
