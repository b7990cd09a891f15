import type { Catalog } from '../../model/catalog';
import { isFinished, ORIGINS, type Instance, type TaskAttempt } from '../../model/run';
import type { Row } from '../database';
import { code, instantOfWall, integer, packed, packedRows, wallSeconds } from '../packed-columns';
import { queryByIds, text } from '../sql';
import { COMMAND, stateOf } from './codes';
import type { Connection } from './schema';
import { startOptions } from './start-options';

/** Dry runs and test runs touch no real data. */
function isReal(connection: Pick<Connection, 'has'>): string {
  const flags = ['dry_run', 'test_flag'].filter((column) => connection.has('instance', column));
  return flags.map((column) => `COALESCE(i.${column}, 0) = 0`).join(' AND ') || '1 = 1';
}

const BACKFILL = `command_type = ${COMMAND.COMPLEMENT_DATA} OR history_cmd LIKE 'COMPLEMENT%'`;
/** The starts whose `command_param` may name tasks or values. */
const MAY_HAVE_ASKED = `schedule_time IS NULL OR ${BACKFILL} OR run_times > 1`;

function instanceCells({ db, flow, version }: Connection): string {
  // Up to 3.2 a rerun overwrites start_time. Later it sets only restart_time, but so can a recovery.
  const started =
    version >= '3.3'
      ? `CASE WHEN command_type = ${COMMAND.REPEAT_RUNNING} AND restart_time > start_time
          THEN restart_time ELSE start_time END`
      : 'start_time';
  const origin = (name: Instance['origin']): number => ORIGINS.indexOf(name);
  return packed(db, [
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
      WHEN ${BACKFILL} THEN ${origin('backfill')} ELSE ${origin('schedule')} END`,
    `CASE WHEN ${MAY_HAVE_ASKED} THEN 1 ELSE 0 END`,
  ]);
}

function instancesWhere(connection: Connection, where: string): string {
  return `${connection.tables.instance} i WHERE ${where} AND ${isReal(connection)}`;
}

export function selectInstances(connection: Connection, where: string): string {
  return `SELECT ${instanceCells(connection)} AS cells,
      CASE WHEN ${MAY_HAVE_ASKED} THEN command_param END AS asked
    FROM ${instancesWhere(connection, where)}`;
}

/** For many rows, in any order. The few whose `command_param` matters are read again with it. */
export async function readInstances(
  connection: Connection,
  catalog: Catalog,
  where: string,
): Promise<Instance[]> {
  const { db, zone } = connection;
  const all = await packedRows<InstanceCells>(
    db,
    instanceCells(connection),
    instancesWhere(connection, where),
  );
  const asking = all.filter((cells) => cells.at(-1)).map(([id]) => id);
  const again = await queryByIds(db, asking, (list) =>
    selectInstances(connection, `id IN ${list}`),
  );
  return all
    .filter((cells) => !cells.at(-1))
    .map((cells) => instanceFrom(cells, '', zone, catalog))
    .concat(again.map((row) => instanceOf(row, zone, catalog)));
}

type InstanceCells = [
  id: number,
  workflowCode: string,
  ...rest: Eight<number>,
  mayHaveAsked: number,
];
type Eight<T> = [T, T, T, T, T, T, T, T];

export function instanceOf(row: Row, zone: string, catalog: Catalog): Instance {
  return instanceFrom(JSON.parse(text(row.cells)), text(row.asked), zone, catalog);
}

function instanceFrom(
  cells: InstanceCells,
  asked: string,
  zone: string,
  catalog: Catalog,
): Instance {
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
  ] = cells;
  const state = stateOf(stateCode);
  const scheduleTime = instantOfWall(zone, scheduled);
  const startedAt = instantOfWall(zone, started) ?? scheduleTime ?? 0;
  const { whole, ownParameters } = startOptions(
    asked,
    asked ? catalog.workflows.get(workflowCode) : undefined,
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
