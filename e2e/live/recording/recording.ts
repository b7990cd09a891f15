import type { ApiReply } from '../../../lib/sources/dolphinscheduler/api/client';
import type { Engine } from '../database';
import type { DeployedWorkflow } from '../scenario/deployment';
import type { PhaseName } from '../scenario/phases';
import type { Truth } from '../scenario/truth';

export interface Column {
  name: string;
  /** `data_type` in `information_schema`. */
  type: string;
}

/** Every value is the database's own text for it. */
export type Row = Record<string, string | null>;

/** By row key: the values that differ from the phase before, or null for a row that has gone. */
export type TableChanges = Record<string, Row | null>;

export interface RecordedPhase {
  name: PhaseName;
  description: string;
  /** When the tables were read, as an ISO instant. */
  at: string;
  /** Only the workflows and journal entries that are new or changed: see `truthAt`. */
  truth: Truth;
  replies: Record<string, ApiReply>;
  changes: Record<string, TableChanges>;
}

export interface Recording {
  version: string;
  engine: Engine;
  engineVersion: string;
  jvmZone: string;
  /** By name. A schedule may have been added in a later phase. */
  workflows: Record<string, DeployedWorkflow>;
  /** By table name, spelt as the database spells it. */
  columns: Record<string, Column[]>;
  phases: RecordedPhase[];
}

export function phaseOf(recording: Recording, name: PhaseName): RecordedPhase {
  const phase = recording.phases.find((one) => one.name === name);
  if (!phase) throw new Error(`The phase ${name} was not recorded`);
  return phase;
}

function phasesThrough(recording: Recording, name: PhaseName): RecordedPhase[] {
  return recording.phases.slice(0, recording.phases.indexOf(phaseOf(recording, name)) + 1);
}

/** A table's whole rows as they stood after a phase. */
export function rowsAt(recording: Recording, name: PhaseName, table: string): Row[] {
  const columns = recording.columns[table];
  if (!columns) throw new Error(`The table ${table} was not recorded`);
  const blank: Row = Object.fromEntries(columns.map((column) => [column.name, null]));
  const rows = new Map<string, Row>();
  for (const phase of phasesThrough(recording, name)) {
    for (const [key, change] of Object.entries(phase.changes[table] ?? {})) {
      if (change) rows.set(key, { ...(rows.get(key) ?? blank), ...change });
      else rows.delete(key);
    }
  }
  return [...rows.values()];
}

/** Everything that had really happened by the end of a phase. */
export function truthAt(recording: Recording, name: PhaseName): Truth {
  const truths = phasesThrough(recording, name).map((phase) => phase.truth);
  return {
    instances: Object.assign({}, ...truths.map((truth) => truth.instances)),
    tables: phaseOf(recording, name).truth.tables,
    journal: truths.flatMap((truth) => truth.journal),
  };
}
