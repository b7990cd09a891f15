import { isDeepStrictEqual } from 'node:util';
import type { Trigger } from '../../model/activity';
import type { Catalog, Project, Schedule, Starter, Workflow } from '../../model/catalog';
import { groupBy } from '../../model/collections';
import type { Instant } from '../../model/time';
import type { AirflowTimetable } from '../../model/timetable';
import { runUpTo, type AirflowSchedule } from '../../schedule/airflow-timetable';
import { deltaText } from '../../schedule/delta-text';
import { text } from '../sql';
import { readDags, readLastPauses, readSerialized, readStamps, triggerOf } from './dag-rows';
import type { DagRow, Stamp } from './dag-rows';
import { definitionOf, type Definition } from './definition';
import { inStepWithRuns, isDelta, shiftOf } from './delta-step';
import { codeOf, instantOf, type Connection } from './schema';
import { decodeDag } from './serialized';
import type { Connections } from './task-scripts';

/** Airflow has no projects. */
const PROJECT: Project = { code: 'dags', name: '', parameters: {} };
const DAGS_PER_QUERY = 50;

/** A DAG as it was last read. */
export interface Dag {
  hash: string;
  /** Null when its serialized form cannot be read. */
  definition: Definition | null;
  /** The definition's, but for a delta that has shifted. */
  schedule: AirflowSchedule | null;
  firstRun: Instant | null;
  /** Its schedule has been as it is now since then. */
  changedAt: Instant;
}

function scheduleOf(row: DagRow, dag: Dag | undefined): Schedule[] {
  if (!dag?.schedule || !dag.definition) return [];
  const { timetable, zone } = dag.schedule;
  const { every, covers, start } = timetable;
  const { endDate, catchUp } = dag.definition;
  const lastDue =
    endDate !== null && covers === 'ticks' ? runUpTo(dag.schedule, endDate).due : endDate;
  // Before its oldest run, either the DAG did not exist or its runs have been purged.
  const firstDue = dag.firstRun === null ? null : runUpTo(dag.schedule, dag.firstRun).due;
  const createdAt = firstDue ?? (catchUp && !row.paused ? start : dag.changedAt);
  return [
    {
      id: codeOf(row.dagId),
      crontab: typeof every === 'string' ? every : deltaText(every),
      ...{ timetable, zone, online: !row.paused, changedAt: dag.changedAt },
      window: { from: start, to: lastDue === null ? Infinity : lastDue + 1 },
      createdAt: Math.min(createdAt, dag.changedAt),
    },
  ];
}

function workflowOf(row: DagRow, dag: Dag | undefined, startedBy: Starter[]): Workflow {
  const { dagId, description, owner, paused, maxActiveRuns } = row;
  const { tasks = [], problems = [], catchUp = false } = dag?.definition ?? {};
  const fault = row.importError ? 'import-error' : dag?.definition ? null : 'unknown-timetable';
  return {
    code: codeOf(dagId),
    name: dagId,
    description,
    owner,
    project: PROJECT,
    tasks,
    // A clear runs the DAG's present code, so there are no older versions to tell of.
    ...{ version: 1, online: !paused, parameters: {}, dag: { catchUp, maxActiveRuns } },
    overlap: maxActiveRuns === 1 ? 'wait' : 'parallel',
    schedules: scheduleOf(row, dag),
    problems: fault ? [{ kind: fault, subject: dagId }, ...problems] : problems,
    ...(startedBy.length > 0 && { startedBy }),
  };
}

/** Reads the small columns each time, and a serialized DAG only when its hash has changed. */
export class CatalogReader {
  latest: Catalog = { projects: [PROJECT], workflows: new Map() };
  /** As they were when the catalog was last read. By schedule id. */
  triggers = new Map<string, Trigger>();
  /** By DAG id. */
  readonly dags = new Map<string, Dag>();
  private pauses?: ReadonlyMap<string, Instant>;

  constructor(
    private readonly connection: Connection,
    private readonly connections: Connections,
  ) {}

  async read(): Promise<Catalog> {
    this.pauses ??= await readLastPauses(this.connection);
    const rows = await readDags(this.connection);
    const stamps = await readStamps(this.connection);
    const live = new Set(rows.map(({ dagId }) => dagId));
    for (const dagId of this.dags.keys()) if (!live.has(dagId)) this.dags.delete(dagId);
    // Airflow 2 deletes the serialized form of a DAG that no longer imports; ours then stands.
    const changed = [...stamps].filter(
      ([id, { hash }]) => live.has(id) && this.dags.get(id)?.hash !== hash,
    );
    for (let first = 0; first < changed.length; first += DAGS_PER_QUERY) {
      await this.fetch(new Map(changed.slice(first, first + DAGS_PER_QUERY)));
    }
    const triggers = new Map<string, Trigger>();
    for (const row of rows) {
      const dag = this.dags.get(row.dagId);
      if (!dag?.schedule || !dag.definition) continue;
      const { timetable } = dag.schedule;
      const next = row.paused ? null : row.nextLogicalDate;
      if (isDelta(timetable) && next !== null && shiftOf(timetable, next) !== 0)
        await this.realign(row.dagId, dag, timetable);
      const trigger = triggerOf(row, dag.schedule, dag.definition.catchUp);
      if (trigger) triggers.set(codeOf(row.dagId), trigger);
    }
    this.triggers = triggers;
    return this.assemble(rows);
  }

  private async fetch(stamps: Map<string, Stamp>): Promise<void> {
    for (const row of await readSerialized(this.connection, [...stamps.values()])) {
      const dagId = text(row.dag_id);
      const { hash = '', writtenAt = 0 } = stamps.get(dagId) ?? {};
      const serialized = decodeDag(row.json, row.data_compressed);
      const definition =
        serialized && definitionOf(dagId, serialized, !this.connection.is3, this.connections);
      const dag: Dag = {
        hash,
        definition,
        schedule: definition?.schedule ?? null,
        firstRun: instantOf(row.first_run),
        changedAt: Math.max(writtenAt, this.pauses?.get(dagId) ?? 0),
      };
      const before = this.dags.get(dagId);
      if (before && isDeepStrictEqual(before.definition?.schedule, definition?.schedule))
        Object.assign(dag, { schedule: before.schedule, changedAt: before.changedAt });
      else await this.realign(dagId, dag);
      this.dags.set(dagId, dag);
    }
  }

  private async realign(dagId: string, dag: Dag, known?: AirflowTimetable): Promise<void> {
    const written = dag.definition?.schedule;
    if (!written || !isDelta(written.timetable)) return;
    const found = await inStepWithRuns(this.connection, dagId, written.timetable, known);
    if (!found) return;
    dag.schedule = { ...written, timetable: found.timetable };
    dag.changedAt = Math.max(dag.changedAt, found.since);
  }

  private assemble(rows: DagRow[]): Catalog {
    const sent = [...this.dags].flatMap(([dagId, { definition }]) =>
      (definition?.sent ?? []).map((signal) => ({ ...signal, workflowCode: codeOf(dagId) })),
    );
    const senders = groupBy(sent, ({ key }) => key);
    const before = this.latest.workflows;
    const workflows = rows.map((row) => {
      const dag = this.dags.get(row.dagId);
      const startedBy = (dag?.definition?.awaited ?? []).flatMap(({ key, asset, alone }) =>
        (senders.get(key) ?? []).map(({ workflowCode, taskCode }) => ({
          workflowCode,
          taskCode,
          asset,
          alone,
        })),
      );
      const workflow = workflowOf(row, dag, startedBy);
      const known = before.get(workflow.code);
      return known && isDeepStrictEqual(known, workflow) ? known : workflow;
    });
    if (workflows.length !== before.size || workflows.some((it) => it !== before.get(it.code)))
      this.latest = {
        projects: [PROJECT],
        workflows: new Map(workflows.map((it) => [it.code, it])),
      };
    return this.latest;
  }
}
