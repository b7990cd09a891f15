import type { Lack } from '../../day/types';
import { readColumns, refuseIfForbidden } from '../columns';
import type { Database } from '../database';
import { SourceError } from '../source-error';
import { text } from '../sql';

/** Which DolphinScheduler this is, and what this account can read of it. */
export interface Schema {
  /** `2.0` to `3.4`; within 2.0, where backfills differ, the exact release if it is recorded. */
  version: string;
  lacks: Lack[];
  /** The word in table and column names: 3.3 renamed `process` to `workflow`. */
  flow: 'process' | 'workflow';
  /** Each table's name as the database spells it; absent when it cannot be read. */
  tables: Partial<Record<TableRole, string>>;
  has(role: TableRole, column: string): boolean;
}

type TableRole = keyof ReturnType<typeof tableNames>;

const REQUIRED: TableRole[] = ['project', 'workflow', 'schedule'];
/** A backup copy may leave these out; an account that is refused them has the wrong grants. */
const EXPECTED: TableRole[] = ['instance', 'task', 'relation', 'attempt'];

const LACKS: [Lack, TableRole[]][] = [
  ['instances', ['instance']],
  ['task-definitions', ['task', 'relation']],
  ['task-instances', ['attempt', 'instance']],
  ['triggers', ['trigger']],
  ['commands', ['command']],
];

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- its keys define TableRole
function tableNames(flow: Schema['flow']) {
  return {
    project: 't_ds_project',
    workflow: `t_ds_${flow}_definition`,
    schedule: 't_ds_schedules',
    instance: `t_ds_${flow}_instance`,
    task: 't_ds_task_definition',
    taskLog: 't_ds_task_definition_log',
    relation: `t_ds_${flow}_task_relation`,
    attempt: 't_ds_task_instance',
    command: 't_ds_command',
    errorCommand: 't_ds_error_command',
    serialCommand: 't_ds_serial_command',
    trigger: 'qrtz_triggers',
    dataSource: 't_ds_datasource',
    projectParameter: 't_ds_project_parameter',
    user: 't_ds_user',
    version: 't_ds_version',
  };
}

/** `t_ds_version` cannot be trusted (3.2.2 says 3.3.0), so versions are told apart by their columns. */
function familyOf(has: (table: string, column?: string) => boolean): string {
  if (has('t_ds_serial_command')) return '3.4';
  if (has('t_ds_workflow_definition')) return '3.3';
  if (has('t_ds_project_parameter') || has('t_ds_schedules', 'tenant_code')) return '3.2';
  if (has('t_ds_process_instance', 'state_history')) return '3.1';
  if (has('t_ds_user', 'time_zone') || has('t_ds_task_definition', 'task_group_id')) return '3.0';
  if (has('t_ds_process_definition', 'project_id')) {
    if (!has('t_ds_process_definition', 'code'))
      throw new SourceError('unsupported-version', '1.x');
  }
  return '2.0';
}

export async function readSchema(db: Database): Promise<Schema> {
  const { has, spellingOf } = await readColumns(db);

  const family = familyOf(has);
  const flow = family >= '3.3' ? 'workflow' : 'process';
  const names = tableNames(flow);
  const tables: Schema['tables'] = {};
  for (const role of Object.keys(names) as TableRole[]) {
    const spelling = spellingOf(names[role]);
    if (spelling) tables[role] = spelling;
    else if ([...REQUIRED, ...EXPECTED].includes(role)) await refuseIfForbidden(db, names[role]);
  }
  const missing = REQUIRED.filter((role) => !tables[role]).map((role) => names[role]);
  if (missing.length > 0) throw new SourceError('no-tables', missing.join(', '));

  const [hint] =
    family === '2.0' && tables.version
      ? await db.query(`SELECT version FROM ${tables.version} WHERE version LIKE '2.0.%'`)
      : [];
  return {
    version: hint ? text(hint.version) : family,
    lacks: LACKS.filter(([, roles]) => roles.some((role) => !tables[role])).map(([lack]) => lack),
    flow,
    tables,
    has: (role, column) => has(names[role], column),
  };
}

/** An open database whose layout and zone are known. */
export interface Connection extends Schema {
  db: Database;
  /** The zone of its wall-clock columns. */
  zone: string;
}
