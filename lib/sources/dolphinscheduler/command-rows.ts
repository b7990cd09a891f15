import type { Workflow } from '../../model/catalog';
import type { Instant, Span } from '../../model/time';
import { asText, text } from '../sql';
import { DEFAULT_RUN_SETTINGS, type RunSettings } from './api/start-calls';
import { COMMAND, OVERLAPS } from './codes';
import { readTriggers, slotsOf } from './pending';
import type { Connection } from './schema';

const FAILURE_STRATEGIES = ['END', 'CONTINUE'];
const WARNING_TYPES = ['NONE', 'SUCCESS', 'FAILURE', 'ALL', 'GLOBAL'];
const PRIORITIES = ['HIGHEST', 'HIGH', 'MEDIUM', 'LOW', 'LOWEST'];

export interface Definition extends Pick<Workflow, 'online' | 'overlap'> {
  projectCode: string;
  warningGroupId: number;
}

export interface QueuedCommand {
  type: number;
  /** 0 when it is to make a new instance. */
  instanceId: number;
  slots: Span[];
}

/** Picks one workflow's rows. Going through `BigInt` keeps anything but a number out of the SQL. */
export function ofWorkflow({ flow }: Connection, code: string): string {
  return `${flow}_definition_code = ${BigInt(code)}`;
}

export async function readDefinition(
  connection: Connection,
  code: string,
): Promise<Definition | null> {
  const { db, tables, version } = connection;
  // 2.0 has the column and ignores it.
  const overlap = version >= '3.0' ? 'execution_type + 0' : '0';
  const [row] = await db.query(`SELECT ${asText(db, 'project_code')} AS project, warning_group_id,
      release_state + 0 AS online, ${overlap} AS overlap
    FROM ${tables.workflow} WHERE code = ${BigInt(code)}`);
  if (!row) return null;
  return {
    projectCode: text(row.project),
    online: Number(row.online) === 1,
    overlap: OVERLAPS[Number(row.overlap)] ?? 'parallel',
    warningGroupId: Number(row.warning_group_id),
  };
}

/** From `t_ds_command`, or from `t_ds_error_command`, to which a master moves those it cannot use. */
export async function readCommands(
  { db, flow, zone }: Connection,
  table: string | undefined,
  where: string,
): Promise<QueuedCommand[]> {
  if (!table) return [];
  const rows = await db.query(`SELECT command_type + 0 AS kind, ${flow}_instance_id AS instance,
      ${asText(db, 'schedule_time')} AS schedule_time, command_param AS asked
    FROM ${table} WHERE ${where} AND COALESCE(dry_run, 0) = 0`);
  return rows.map(({ kind, instance, schedule_time, asked }) => ({
    type: Number(kind),
    // Before 3.2 an error command names its instance only in its parameters.
    instanceId:
      Number(instance) || Number(/"ProcessInstanceId":"?(\d+)/.exec(text(asked))?.[1] ?? 0),
    slots: slotsOf(
      { schedule_time, backfill: Number(kind) === COMMAND.COMPLEMENT_DATA ? asked : null },
      zone,
    ),
  }));
}

/** 3.4 keeps the waiting and running instances of a serial workflow in a queue of their own. */
export async function readSerialQueue(connection: Connection, code: string): Promise<number[]> {
  const { db, tables } = connection;
  if (!tables.serialCommand) return [];
  const rows = await db.query(`SELECT workflow_instance_id AS instance
    FROM ${tables.serialCommand} WHERE ${ofWorkflow(connection, code)}`);
  return rows.map(({ instance }) => Number(instance));
}

/** The earliest slot that Quartz has yet to fire for the workflow. */
export async function readNextFire(connection: Connection, code: string): Promise<Instant> {
  const schedules = await connection.db.query(`SELECT id FROM ${connection.tables.schedule}
    WHERE ${ofWorkflow(connection, code)} AND release_state = 1`);
  if (schedules.length === 0) return Infinity;
  const names = schedules.map(({ id }) => `'job_${Number(id)}'`);
  const triggers = await readTriggers(connection, `trigger_name IN (${names})`);
  return Math.min(...[...triggers.values()].map(({ nextFire }) => nextFire ?? Infinity));
}

/** Those of the workflow's schedule; without one, those of its latest run. */
export async function readRunSettings(connection: Connection, code: string): Promise<RunSettings> {
  const { db, tables, flow, version } = connection;
  const first = async (table: string | undefined, order: string): ReturnType<typeof db.query> =>
    db.query(`SELECT failure_strategy + 0 AS strategy, warning_type + 0 AS warning,
        warning_group_id, ${flow}_instance_priority + 0 AS priority, worker_group,
        ${asText(db, 'environment_code')} AS environment,
        ${version >= '3.2' ? 'tenant_code' : 'NULL'} AS tenant
      FROM ${table} WHERE ${ofWorkflow(connection, code)} ORDER BY ${order} LIMIT 1`);
  const [scheduled] = await first(tables.schedule, 'release_state DESC, id DESC');
  const row = scheduled ?? (await first(tables.instance, 'id DESC'))[0] ?? {};
  const named = (names: string[], value: unknown): string | undefined => names[Number(value ?? -1)];
  const usual = DEFAULT_RUN_SETTINGS;
  return {
    failureStrategy: named(FAILURE_STRATEGIES, row.strategy) ?? usual.failureStrategy,
    warningType: named(WARNING_TYPES, row.warning) ?? usual.warningType,
    warningGroupId: Number(row.warning_group_id ?? usual.warningGroupId),
    priority: named(PRIORITIES, row.priority) ?? usual.priority,
    workerGroup: text(row.worker_group) || usual.workerGroup,
    environmentCode: text(row.environment) || usual.environmentCode,
    tenantCode: text(row.tenant) || usual.tenantCode,
  };
}
