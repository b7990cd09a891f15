import { isSecretName } from '../../lineage/mask';
import type { DataSource, JinjaDays, Script } from '../../lineage/types';
import { DAY, HOUR } from '../../model/time';
import { runsFrom, type AirflowSchedule } from '../../schedule/airflow-timetable';
import { dayNumber } from '../../schedule/java-calendar';
import { wallToInstant } from '../../schedule/zone-offsets';
import { text } from '../sql';
import { bare, fieldsOf, listOf, type Fields } from './serialized';

/** The type and default database of each connection, by its id. */
export type Connections = ReadonlyMap<string, { type: string; schema: string }>;

/** They steer or wait, and write no table. */
const CONTROL = /Sensor$|^(?:Empty|Dummy|LatestOnly|TriggerDagRun)Operator$|^ExternalTaskMarker$/;
/** By a word in the connection's type, or else in the operator's class. */
const ENGINES: [RegExp, string][] = [
  [/hive|spark|impala|kyuubi/i, 'hive'],
  [/mysql/i, 'mysql'],
  [/postgres/i, 'postgresql'],
  [/mssql/i, 'sqlserver'],
  [/oracle/i, 'oracle'],
  [/clickhouse/i, 'clickhouse'],
  [/trino|presto/i, 'trino'],
];
const PARAMETER = /\{\{\s*params(?:\.(\w+)|\[.(\w+).\])\s*\}\}/g;
/** Each a week, a day and an hour after the last, so that they meet every hour, weekday and season. */
const PROBES = Array.from({ length: 48 }, (_, index) => index * (8 * DAY + HOUR));

export function operatorOf(task: Fields): string {
  return text(task.task_type ?? task._task_type);
}

/** Templates print dates in UTC, while the day of a run is that of its own zone. */
export function jinjaDaysOf(schedule: AirflowSchedule | null): JinjaDays {
  if (!schedule) return { logicalDate: null, intervalEnd: null };
  const { zone, timetable } = schedule;
  const midnight = wallToInstant(zone, (dayNumber(zone, timetable.start) + 1) * DAY);
  const runs = PROBES.map((after) => runsFrom(schedule, midnight + after).next().value);
  const steady = (end: 'logicalDate' | 'due'): number | null => {
    const days = new Set(runs.map((it) => dayNumber('UTC', it[end]) - dayNumber(zone, it.due)));
    return days.size === 1 ? ([...days][0] ?? null) : null;
  };
  return { logicalDate: steady('logicalDate'), intervalEnd: steady('due') };
}

/** Airflow writes them as a list of pairs, or before 2.10 as an object. */
function parametersOf(params: unknown): [string, unknown][] {
  const pairs = Array.isArray(params)
    ? (params as [string, unknown][])
    : Object.entries(fieldsOf(params));
  return pairs.map(([name, value]) => [name, fieldsOf(value).default ?? value]);
}

function dataSourceOf(task: Fields, connections: Connections): DataSource {
  const operator = operatorOf(task);
  const name = text(task.conn_id ?? task.hive_cli_conn_id) || operator;
  const { type = operator, schema = '' } = connections.get(name) ?? {};
  const engine = ENGINES.find(([word]) => word.test(type))?.[1] ?? '';
  // Elsewhere a connection's database lies above the schema by which tables are named.
  const named = ['hive', 'mysql', 'clickhouse'].includes(engine)
    ? text(task.database ?? task.schema) || schema
    : '';
  return /^\w+$/.test(named) ? { name, engine, database: named } : { name, engine };
}

/** The texts that a task runs. Python is not stored, so it becomes a blind spot. */
export function scriptsOf(
  task: Fields,
  dagParams: unknown,
  jinja: JinjaDays,
  connections: Connections,
): Script[] {
  const operator = operatorOf(task);
  if (task._is_empty || task._is_sensor || CONTROL.test(operator)) return [];
  if (operator === 'EmailOperator') return [{ taskType: 'SQL', text: '', sendsMail: true }];
  const values = new Map([...parametersOf(dagParams), ...parametersOf(task.params)]);
  const filled = (template: string): string =>
    template.replace(PARAMETER, (whole, dotted?: string, indexed?: string) => {
      const name = dotted ?? indexed ?? '';
      const value = isSecretName(name) ? null : values.get(name);
      return typeof value === 'string' || typeof value === 'number' ? String(value) : whole;
    });
  // A transfer's query is only half of what it does.
  const sql = /[a-z\d]To[A-Z]/.test(operator) ? null : (task.sql ?? task.hql);
  const templates = listOf(sql ?? bare(task.bash_command)).filter((it) => typeof it === 'string');
  if (templates.length === 0)
    return [{ taskType: text(task._operator_name) || operator, text: '' }];
  return templates.map((template): Script => {
    if (template.startsWith('Truncated.'))
      return { taskType: 'TRUNCATED', text: '[core] max_templated_field_length' };
    if (!sql) return { taskType: 'SHELL', text: filled(template), jinja };
    const dataSource = dataSourceOf(task, connections);
    return { taskType: 'SQL', text: filled(template), jinja, dataSource };
  });
}
