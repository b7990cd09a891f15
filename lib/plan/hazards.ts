import type { Snapshot } from '../day/types';
import { overwrites, tableKey, type Lineage, type TableWrite } from '../lineage/types';
import { hasLineage, instanceOf, taskNames, tasksToRun, type StepTask } from './step-tasks';
import type { Action, Step } from './types';

/** A way in which repeating a step can do harm. Plain JSON; `tasks` are names. */
export type Hazard =
  /** `appends` adds its rows a second time; `reloads` leaves readers with none for a while. */
  | { kind: 'appends' | 'reloads'; tasks: string[]; tables: string[] }
  | { kind: 'sends-mail'; tasks: string[] }
  /** The instance keeps the definition that it started with; a backfill takes the current one. */
  | { kind: 'old-version' };

type Write = StepTask & { write: TableWrite };

export function hazardsOf(snapshot: Snapshot, step: Step, action: Action = step.action): Hazard[] {
  const hazards = hasLineage(snapshot, step, mayHarm)
    ? taskHazards(snapshot, tasksToRun(snapshot, step, action))
    : [];
  if (action !== 'backfill' && action !== 'wait' && isEditedSince(snapshot, step)) {
    hazards.push({ kind: 'old-version' });
  }
  return hazards;
}

function mayHarm({ sendsMail, writes }: Lineage): boolean {
  return sendsMail || writes.some(({ mode }) => mode === 'append' || mode === 'reload');
}

function taskHazards(snapshot: Snapshot, running: StepTask[]): Hazard[] {
  const writes = running.flatMap((one): Write[] =>
    (snapshot.lineageOf(one.task)?.writes ?? []).map((write) => ({ write, ...one })),
  );
  const cleared = new Set(
    writes.filter(({ write }) => overwrites(write)).map(({ write }) => tableKey(write)),
  );
  // A first run duplicates nothing, and neither does one whose table another task clears.
  const appends = writes.filter(
    ({ write, ranBefore }) => write.mode === 'append' && ranBefore && !cleared.has(tableKey(write)),
  );
  const reloads = writes.filter(({ write }) => write.mode === 'reload');
  const mailers = running
    .map(({ task }) => task)
    .filter((task) => snapshot.lineageOf(task)?.sendsMail);

  const hazards: Hazard[] = [];
  if (appends.length > 0) hazards.push(tableHazard('appends', appends));
  if (mailers.length > 0) hazards.push({ kind: 'sends-mail', tasks: taskNames(mailers) });
  if (reloads.length > 0) hazards.push(tableHazard('reloads', reloads));
  return hazards;
}

function tableHazard(kind: 'appends' | 'reloads', writes: Write[]): Hazard {
  const tables = [...new Set(writes.map(({ write }) => write.name))];
  return { kind, tasks: taskNames(writes.map(({ task }) => task)), tables };
}

/** Asks the snapshot first, since the workflow may have been edited after the plan was made. */
function isEditedSince(snapshot: Snapshot, step: Step): boolean {
  // Azkaban always runs the latest upload.
  if (snapshot.schedulerOf(step.workflowCode).kind === 'azkaban') return false;
  const instance = instanceOf(snapshot, step);
  const workflow = snapshot.catalog.workflows.get(step.workflowCode);
  return instance && workflow
    ? instance.version !== workflow.version
    : step.warnings.includes('edited-since');
}
