import type { Catalog } from '../../model/catalog';
import { isFinished, ORIGINS, type Instance, type TaskAttempt } from '../../model/run';
import type { Row } from '../database';
import { code, instantOfWall, integer, packed, packedRows, wallSeconds } from '../packed-columns';
import { text } from '../sql';
import { COMMAND, stateOf } from './codes';
import type { Connection } from './schema';
import { startOptions } from './start-options';

/** Small enough that turning a page into objects does not hold up the pages being served. */
export const PAGE_ROWS = 4000;

/** Dry runs and test runs touch no real data. */
function isReal(connection: Pick<Connection, 'has'>): string {
  const flags = ['dry_run', 'test_flag'].filter((column) => connection.has('instance', column));
  return flags.map((column) => `COALESCE(i.${column}, 0) = 0`).join(' AND ') || '1 = 1';
}

export function selectInstances(connection: Connection, where: string): string {
  const { db, tables, flow, version } = connection;
  // Up to 3.2 a rerun overwrites start_time. Later it sets only restart_time, but so can a recovery.
  const started =
    version >= '3.3'
      ? `CASE WHEN command_type = ${COMMAND.REPEAT_RUNNING} AND restart_time > start_time
          THEN restart_time ELSE start_time END`
      : 'start_time';
  const backfill = `command_type = ${COMMAND.COMPLEMENT_DATA} OR history_cmd LIKE 'COMPLEMENT%'`;
  const origin = (name: Instance['origin']): number => ORIGINS.indexOf(name);
  const cells = packed(db, [
    'id',
    code(`${flow}_definition_code`),
    integer(`${flow}_definition_version`, 0),
    integer('state'),
    integer('command_type'),
    integer('run_times', 1),
    wallSeconds(db, 'schedule_time'),
    wallSeconds(db, `COALESCE(${started}, command_start_time, schedule_time)`),
    wallSeconds(db, 'end_time'),
    `CASE WHEN is_sub_${flow} = 1 THEN ${origin('parent')}
      WHEN schedule_time IS NULL THEN ${origin('manual')}
      WHEN ${backfill} THEN ${origin('backfill')} ELSE ${origin('schedule')} END`,
  ]);
  return `SELECT ${cells} AS cells,
      CASE WHEN schedule_time IS NULL OR ${backfill} OR run_times > 1 THEN command_param END AS asked
    FROM ${tables.instance} i WHERE ${where} AND ${isReal(connection)}`;
}

type InstanceCells = [
  number,
  string,
  number,
  number,
  number,
  number,
  number,
  number,
  number,
  number,
];

export function instanceOf(row: Row, zone: string, catalog: Catalog): Instance {
  const [
    id,
    workflowCode,
    version,
    stateCode,
    command,
    runTimes,
    scheduled,
    started,
    ended,
    origin,
  ] = JSON.parse(text(row.cells)) as InstanceCells;
  const state = stateOf(stateCode);
  const scheduleTime = instantOfWall(zone, scheduled);
  const startedAt = instantOfWall(zone, started) ?? scheduleTime ?? 0;
  const { whole, ownParameters } = startOptions(
    text(row.asked),
    row.asked ? catalog.workflows.get(workflowCode) : undefined,
  );
  // 2.0 can record a run that was stopped in a DEPENDENT task as a success.
  const cutShort = state === 'succeeded' && command === COMMAND.STOP;
  return {
    id,
    workflowCode,
    version,
    state,
    origin: ORIGINS[origin] ?? 'manual',
    whole: whole && !cutShort,
    ownParameters,
    scheduleTime,
    startedAt,
    // A recovery leaves the old end_time in place while it runs.
    endedAt: isFinished(state) ? Math.max(instantOfWall(zone, ended) ?? 0, startedAt) : null,
    runTimes,
  };
}

type AttemptCells = [number, number, string, number, number, number, number];

/** At most `PAGE_ROWS` rows may meet the condition. */
export async function readAttempts(
  { db, tables, flow, zone }: Connection,
  where: string,
): Promise<TaskAttempt[]> {
  const cells = packed(db, [
    'id',
    integer(`${flow}_instance_id`),
    code('task_code'),
    integer('state'),
    integer('flag', 1),
    wallSeconds(db, 'start_time'),
    wallSeconds(db, 'end_time'),
  ]);
  const rows = await packedRows<AttemptCells>(db, cells, `${tables.attempt} WHERE ${where}`);
  return rows.map(([id, instanceId, taskCode, stateCode, flag, started, ended]) => {
    const state = stateOf(stateCode);
    return {
      id,
      instanceId,
      taskCode,
      state,
      current: flag === 1,
      startedAt: instantOfWall(zone, started),
      endedAt: isFinished(state) ? instantOfWall(zone, ended) : null,
    };
  });
}

export async function newestId(
  { db }: Pick<Connection, 'db'>,
  table: string | undefined,
): Promise<number> {
  const [row] = table ? await db.query(`SELECT MAX(id) AS id FROM ${table}`) : [];
  return Number(row?.id ?? 0);
}

/** The attempts with an id above `after`, up to `last`. */
export async function* attemptPages(
  connection: Connection,
  { after, last }: { after: number; last: number },
  where = '1 = 1',
): AsyncIterable<TaskAttempt[]> {
  const { db, tables } = connection;
  for (let first = after + 1; first <= last;) {
    const end = first + PAGE_ROWS;
    const page = await readAttempts(connection, `id >= ${first} AND id < ${end} AND ${where}`);
    yield page;
    // Ids can have wide gaps. Asking only after an empty page lets the next be read while one is stored.
    const [next] =
      page.length > 0
        ? [{ id: end }]
        : await db.query(`SELECT MIN(id) AS id FROM ${tables.attempt} WHERE id >= ${end}`);
    first = Number(next?.id ?? Infinity);
  }
}
