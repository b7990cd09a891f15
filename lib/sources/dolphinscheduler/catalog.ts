import { isDeepStrictEqual } from 'node:util';
import type { Catalog, Project, Schedule, Workflow, WorkflowProblem } from '../../model/catalog';
import { groupBy } from '../../model/collections';
import { SECOND } from '../../model/time';
import { parseQuartz } from '../../schedule/quartz';
import { javaZone } from '../../schedule/java-zones';
import type { Row } from '../database';
import { asText, instantIn, text } from '../sql';
import { OVERLAPS } from './codes';
import type { Connection } from './schema';
import { readWorkflowBodies, type WorkflowBody } from './workflow-bodies';

/** The small columns, read at every refresh. */
interface Outline {
  projects: Row[];
  parameters: Row[];
  users: Row[];
  workflows: Row[];
  schedules: Row[];
  /** Changes when any task does: a task can be edited without its workflow's version moving. */
  relations: Row[];
}

const NO_END = Date.UTC(9999, 0);
const NO_BODY: WorkflowBody = { tasks: [], parameters: {}, problems: [] };
const RELATION_DIGEST = 'COUNT(*) AS total, MAX(id) AS newest, SUM(post_task_version) AS versions';

async function readOutline(connection: Connection): Promise<Outline> {
  const { db, tables, flow } = connection;
  const cast = (column: string, name = column): string => `${asText(db, column)} AS ${name}`;
  const read = async (table: string | undefined, columns: string, order = 'id'): Promise<Row[]> =>
    table ? db.query(`SELECT ${columns} FROM ${table} ORDER BY ${order}`) : [];
  const overlap = connection.has('workflow', 'execution_type') ? 'execution_type + 0' : '0';
  const hasOwners =
    connection.has('user', 'id') &&
    connection.has('user', 'user_name') &&
    connection.has('workflow', 'user_id');
  return {
    users: hasOwners ? await read(tables.user, 'id, user_name') : [],
    projects: await read(tables.project, `${cast('code')}, name`),
    parameters: await read(
      tables.projectParameter,
      `${cast('project_code')}, param_name, param_value`,
    ),
    workflows: await read(
      tables.workflow,
      `${cast('code')}, ${cast('project_code')}, name, description, version,
       ${hasOwners ? 'user_id' : 'NULL'} AS owner,
       release_state + 0 AS online, ${overlap} AS overlap, ${cast('update_time')}`,
    ),
    schedules: await read(
      tables.schedule,
      `id, ${cast(`${flow}_definition_code`, 'workflow')}, crontab, timezone_id,
       release_state + 0 AS online, ${cast('start_time')}, ${cast('end_time')},
       ${cast('create_time')}, ${cast('update_time')}`,
    ),
    relations: await read(tables.relation, RELATION_DIGEST, '1'),
  };
}

function sameRows(a: Row[], b: Row[]): boolean {
  const columns = Object.keys(a[0] ?? {});
  return (
    a.length === b.length &&
    a.every((row, i) =>
      columns.every((it) => row[it] === b[i]?.[it] || `${row[it]}` === `${b[i]?.[it]}`),
    )
  );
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
  private outline: Outline | null = null;
  private bodies = new Map<string, { stamp: string; body: WorkflowBody }>();

  constructor(private readonly connection: Connection) {}

  async read(): Promise<Catalog> {
    const outline = await readOutline(this.connection);
    const changed = (part: keyof Outline): boolean =>
      !this.outline || !sameRows(outline[part], this.outline[part]);
    if (!(Object.keys(outline) as (keyof Outline)[]).some(changed)) return this.latest;
    if (changed('workflows') || changed('relations')) await this.refreshBodies(outline.workflows);
    this.outline = outline;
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
    const digestOf = new Map(digests.map((row) => [row.code, Object.values(row).join()]));
    const stamps = new Map(
      workflows.map((row) => [
        text(row.code),
        `${row.version} ${row.update_time} ${digestOf.get(row.code)}`,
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
