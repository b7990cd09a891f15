import { isDeepStrictEqual } from 'node:util';
import type { Catalog, Project, Schedule, Workflow, WorkflowProblem } from '../../model/catalog';
import { groupBy } from '../../model/collections';
import { SECOND } from '../../model/time';
import { parseQuartz } from '../../schedule/quartz';
import { javaZone } from '../../schedule/java-zones';
import type { Row } from '../database';
import { asText, instantIn, text } from '../sql';
import { digestOf } from '../table-digest';
import { OVERLAPS } from './codes';
import type { Connection } from './schema';
import { readWorkflowBodies, type WorkflowBody } from './workflow-bodies';

/** The small columns, which are checked at every refresh. */
type Part = 'projects' | 'parameters' | 'users' | 'workflows' | 'schedules';
type Outline = Record<Part, Row[]>;
/** A table, if it can be read, and expressions by the name that they are read as. */
type Selection = [table: string | undefined, columns: Record<string, string>];

const NO_END = Date.UTC(9999, 0);
const NO_BODY: WorkflowBody = { tasks: [], parameters: {}, problems: [] };
/** Changes when any task does: a task can be edited without its workflow's version moving. */
const RELATION_DIGEST = 'COUNT(*) AS total, MAX(id) AS newest, SUM(post_task_version) AS versions';

function selectionsOf(connection: Connection): Record<Part, Selection> {
  const { db, tables, flow } = connection;
  const plain = (...names: string[]): Selection[1] =>
    Object.fromEntries(names.map((name) => [name, name]));
  const cast = (...names: string[]): Selection[1] =>
    Object.fromEntries(names.map((name) => [name, asText(db, name)]));
  const hasOwners =
    connection.has('user', 'id') &&
    connection.has('user', 'user_name') &&
    connection.has('workflow', 'user_id');
  const online = 'release_state + 0';
  return {
    users: [hasOwners ? tables.user : undefined, plain('id', 'user_name')],
    projects: [tables.project, { ...cast('code'), ...plain('name') }],
    parameters: [
      tables.projectParameter,
      { ...cast('project_code'), ...plain('param_name', 'param_value') },
    ],
    workflows: [
      tables.workflow,
      {
        ...cast('code', 'project_code', 'update_time'),
        ...plain('name', 'description', 'version'),
        ...(hasOwners && { owner: 'user_id' }),
        online,
        overlap: connection.has('workflow', 'execution_type') ? 'execution_type + 0' : '0',
      },
    ],
    schedules: [
      tables.schedule,
      {
        ...plain('id', 'crontab', 'timezone_id'),
        ...cast('start_time', 'end_time', 'create_time', 'update_time'),
        workflow: asText(db, `${flow}_definition_code`),
        online,
      },
    ],
  };
}

async function readOutline(connection: Connection): Promise<Outline> {
  const parts: [string, Row[]][] = [];
  for (const [part, [table, columns]] of Object.entries(selectionsOf(connection))) {
    const list = Object.entries(columns).map(([name, value]) => `${value} AS ${name}`);
    const select = `SELECT ${list.join(', ')} FROM ${table} ORDER BY id`;
    parts.push([part, table ? await connection.db.query(select) : []]);
  }
  return Object.fromEntries(parts) as Outline;
}

/** Changes when the outline or any task does. */
async function readDigests(connection: Connection): Promise<string> {
  const { db, tables } = connection;
  const digests: unknown[] = [];
  for (const [table, columns] of Object.values(selectionsOf(connection)))
    if (table) digests.push(await digestOf(db, table, Object.values(columns)));
  const [relations] = tables.relation
    ? await db.query(`SELECT ${RELATION_DIGEST} FROM ${tables.relation}`)
    : [];
  return [...digests, ...Object.values(relations ?? {})].join('\n');
}

/** With no zone Quartz uses the JVM's; with one that Java does not know, GMT. */
function scheduleZone(id: string, storageZone: string): string {
  return id ? (javaZone(id) ?? 'UTC') : storageZone;
}

function scheduleOf(row: Row, workflowOnline: boolean, storageZone: string): Schedule {
  const zone = scheduleZone(text(row.timezone_id), storageZone);
  const createdAt = instantIn(storageZone, row.create_time) ?? 0;
  return {
    id: text(row.id),
    crontab: text(row.crontab),
    zone,
    // Unlike every other column, the window's digits are in the schedule's own zone.
    window: {
      from: instantIn(zone, row.start_time) ?? 0,
      to: (instantIn(zone, row.end_time) ?? NO_END) + SECOND,
    },
    online: workflowOnline && Number(row.online) === 1,
    createdAt,
    changedAt: instantIn(storageZone, row.update_time) ?? createdAt,
  };
}

function scheduleProblems(row: Row): WorkflowProblem[] {
  const [crontab, zone] = [text(row.crontab), text(row.timezone_id)];
  const parsed = parseQuartz(crontab);
  const problems: WorkflowProblem[] = [];
  if (!parsed.ok) problems.push({ kind: 'bad-crontab', subject: crontab });
  else if (parsed.cron.warnings.length > 0) {
    problems.push({ kind: 'misread-crontab', subject: crontab });
  }
  if (zone && !javaZone(zone)) problems.push({ kind: 'unknown-zone', subject: zone });
  return problems;
}

/** Reads projects, workflows and schedules, fetching scripts only for definitions that changed. */
export class CatalogReader {
  latest: Catalog = { projects: [], workflows: new Map() };
  private digests: string | null = null;
  private bodies = new Map<string, { stamp: string; body: WorkflowBody }>();

  constructor(private readonly connection: Connection) {}

  async read(): Promise<Catalog> {
    // First, so that an edit during the reading shows at the next one.
    const digests = await readDigests(this.connection);
    if (digests === this.digests) return this.latest;
    const outline = await readOutline(this.connection);
    await this.refreshBodies(outline.workflows);
    this.digests = digests;
    this.latest = this.assemble(outline, (code) => this.bodies.get(code)?.body);
    return this.latest;
  }

  async readWithoutTasks(): Promise<Catalog> {
    return this.assemble(await readOutline(this.connection), () => NO_BODY);
  }

  private async refreshBodies(workflows: Row[]): Promise<void> {
    const { db, tables, flow } = this.connection;
    const digests = tables.relation
      ? await db.query(`SELECT ${asText(db, `${flow}_definition_code`)} AS code, ${RELATION_DIGEST}
          FROM ${tables.relation} GROUP BY ${flow}_definition_code`)
      : [];
    const digestsByCode = new Map(digests.map((row) => [row.code, Object.values(row).join()]));
    const stamps = new Map(
      workflows.map((row) => [
        text(row.code),
        `${row.version} ${row.update_time} ${digestsByCode.get(row.code)}`,
      ]),
    );
    const outdated = [...stamps.keys()].filter(
      (it) => this.bodies.get(it)?.stamp !== stamps.get(it),
    );
    const fresh = await readWorkflowBodies(this.connection, outdated);
    const previous = this.bodies;
    this.bodies = new Map();
    for (const [code, stamp] of stamps) {
      const body = fresh.get(code) ?? previous.get(code)?.body;
      if (body) this.bodies.set(code, { stamp, body });
    }
  }

  private assemble(outline: Outline, bodyOf: (code: string) => WorkflowBody | undefined): Catalog {
    const parameters = groupBy(outline.parameters, (row) => text(row.project_code));
    const projects = new Map<string, Project>();
    for (const row of outline.projects) {
      const code = text(row.code);
      const values = (parameters.get(code) ?? []).map((it) => [
        it.param_name,
        text(it.param_value),
      ]);
      projects.set(code, { code, name: text(row.name), parameters: Object.fromEntries(values) });
    }
    const schedules = groupBy(outline.schedules, (row) => text(row.workflow));
    const users = new Map(outline.users.map((row) => [text(row.id), text(row.user_name)]));
    const workflows = new Map<string, Workflow>();
    for (const row of outline.workflows) {
      const [code, projectCode] = [text(row.code), text(row.project_code)];
      const body = bodyOf(code);
      if (!body) continue;
      // The scheduler still fires a workflow whose project row is gone.
      const project = projects.get(projectCode) ?? {
        code: projectCode,
        name: projectCode,
        parameters: {},
      };
      projects.set(projectCode, project);
      const online = Number(row.online) === 1;
      const own = schedules.get(code) ?? [];
      const workflow: Workflow = {
        code,
        ...body,
        name: text(row.name),
        description: text(row.description),
        owner: users.get(text(row.owner)),
        project,
        version: Number(row.version),
        online,
        overlap: OVERLAPS[Number(row.overlap)] ?? 'parallel',
        schedules: own.map((it) => scheduleOf(it, online, this.connection.zone)),
        problems: [...own.flatMap(scheduleProblems), ...body.problems],
      };
      // Whatever was worked out for an unchanged workflow is cached by its identity.
      const known = this.latest.workflows.get(code);
      workflows.set(code, known && isDeepStrictEqual(known, workflow) ? known : workflow);
    }
    const byName = [...projects.values()].sort((a, b) => a.name.localeCompare(b.name, 'en'));
    return { projects: byName, workflows };
  }
}
