import type { DataSource } from '../../lineage/types';
import type { Task, Workflow, WorkflowProblem } from '../../model/catalog';
import { chunked, groupBy } from '../../model/collections';
import type { Row } from '../database';
import { code as longCode, packed, packedRows } from '../packed-columns';
import { asText, idLists, queryByIds, text } from '../sql';
import { DATA_SOURCE_ENGINES } from './codes';
import type { Connection } from './schema';
import { NO_CONTENT, parseGlobalParams, parseTaskParams } from './task-params';

/** The bulky part of a workflow, read again only when its definition changes. */
export type WorkflowBody = Pick<Workflow, 'tasks' | 'parameters' | 'problems'>;

/** Their scripts are read together, and are few enough to be parsed between two replies. */
const WORKFLOWS_AT_ONCE = 100;

async function readDataSources({ db, tables }: Connection): Promise<Map<number, DataSource>> {
  const rows = tables.dataSource
    ? await db.query(`SELECT id, name, type + 0 AS kind FROM ${tables.dataSource}`)
    : [];
  return new Map(
    rows.map((row) => [
      Number(row.id),
      { name: text(row.name), engine: DATA_SOURCE_ENGINES[Number(row.kind)] ?? 'other' },
    ]),
  );
}

async function readRelations(connection: Connection, codes: string[]): Promise<Row[]> {
  const { db, tables, flow, lacks } = connection;
  if (lacks.includes('task-definitions')) return [];
  return queryByIds(
    db,
    codes,
    (list) => `SELECT ${asText(db, `${flow}_definition_code`)} AS workflow,
        ${flow}_definition_version AS version, ${asText(db, 'pre_task_code')} AS pre,
        ${asText(db, 'post_task_code')} AS task, post_task_version AS task_version
      FROM ${tables.relation} WHERE ${flow}_definition_code IN ${list} ORDER BY id`,
  );
}

/** By code. No index begins with it, so all are looked up in one pass and then fetched by id. */
async function readTaskIds(
  { db, tables }: Connection,
  relations: Row[],
): Promise<Map<string, number>> {
  const [list, more] = idLists(relations.map(({ task }) => text(task)));
  if (!list) return new Map();
  const cells = packed(db, [longCode('code'), 'id']);
  const from = `${tables.task} ${more ? '' : `WHERE code IN ${list}`}`;
  const rows = await packedRows<[string, number]>(db, cells, from);
  return new Map(rows.sort(([, a], [, b]) => a - b));
}

/** The definitions that the relations name, by `code@version`; the latest also by `code`. */
async function readTasks(
  { db, tables }: Connection,
  relations: Row[],
  ids: ReadonlyMap<string, number>,
): Promise<Map<string, Row>> {
  const select = (
    table: string | undefined,
    key: string,
    wanted: (string | number)[],
  ): Promise<Row[]> =>
    queryByIds(
      db,
      table ? wanted : [],
      (list) => `SELECT ${asText(db, 'code')} AS code, version, name, task_type, task_params,
        flag + 0 AS enabled FROM ${table} WHERE ${key} IN ${list}`,
    );
  const tasks = new Map<string, Row>();
  const latest = relations.flatMap(({ task }) => ids.get(text(task)) ?? []);
  for (const row of await select(tables.task, 'id', latest)) {
    tasks.set(text(row.code), row).set(`${row.code}@${row.version}`, row);
  }
  const older = relations.filter((it) => !tasks.has(`${it.task}@${it.task_version}`));
  for (const row of await select(
    tables.taskLog,
    'code',
    older.map(({ task }) => text(task)),
  )) {
    const key = `${row.code}@${row.version}`;
    if (!tasks.has(key)) tasks.set(key, row);
  }
  return tasks;
}

function bodyOf(
  workflow: Row,
  relations: Row[],
  definitions: Map<string, Row>,
  dataSources: Map<number, DataSource>,
): WorkflowBody {
  const problems: WorkflowProblem[] = [];
  const orFlag = <T>(subject: string, parse: () => T, otherwise: T): T => {
    try {
      return parse();
    } catch {
      problems.push({ kind: 'malformed-task', subject });
      return otherwise;
    }
  };
  const current = relations.filter((row) => Number(row.version) === Number(workflow.version));
  const byTask = groupBy(current.length > 0 ? current : relations, (row) => text(row.task));
  byTask.delete('0');
  const codes = new Map([...byTask.keys()].map((code) => [code, code]));
  const tasks = [...byTask].map(([code, rows]): Task => {
    const row = definitions.get(`${code}@${rows[0]?.task_version}`) ?? definitions.get(code);
    const name = text(row?.name) || code;
    const type = text(row?.task_type);
    const enabled = Number(row?.enabled ?? 1) !== 0;
    // The very strings that are those tasks' codes, and not a copy for each.
    const after = [...new Set(rows.flatMap((it) => codes.get(text(it.pre)) ?? []))];
    const { waitsFor, calls, parameters, outputs, scripts } = orFlag(
      name,
      () => parseTaskParams(type, text(row?.task_params), dataSources),
      NO_CONTENT,
    );
    // Spelt out, since an object made by spreading takes twice the memory.
    return { code, name, type, enabled, after, waitsFor, calls, parameters, outputs, scripts };
  });
  const globals = text(workflow.global_params);
  const parameters = orFlag('global_params', () => parseGlobalParams(globals), {});
  return { tasks, parameters, problems };
}

export async function readWorkflowBodies(
  connection: Connection,
  codes: string[],
): Promise<Map<string, WorkflowBody>> {
  if (codes.length === 0) return new Map();
  const { db, tables } = connection;
  const workflows = await queryByIds(
    db,
    codes,
    (list) => `SELECT ${asText(db, 'code')} AS code, version, global_params
      FROM ${tables.workflow} WHERE code IN ${list}`,
  );
  const relations = await readRelations(connection, codes);
  const ids = await readTaskIds(connection, relations);
  const dataSources = await readDataSources(connection);
  const byWorkflow = groupBy(relations, (row) => text(row.workflow));
  const relationsOf = (row: Row): Row[] => byWorkflow.get(text(row.code)) ?? [];
  const bodies = new Map<string, WorkflowBody>();
  for (const some of chunked(workflows, WORKFLOWS_AT_ONCE)) {
    const definitions = await readTasks(connection, some.flatMap(relationsOf), ids);
    for (const row of some)
      bodies.set(text(row.code), bodyOf(row, relationsOf(row), definitions, dataSources));
  }
  return bodies;
}
