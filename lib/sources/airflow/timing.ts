import { FixedOffsetZone, IANAZone } from 'luxon';
import type { WorkflowProblem } from '../../model/catalog';
import { SECOND, type Instant } from '../../model/time';
import type { AirflowTimetable } from '../../model/timetable';
import type { AirflowSchedule } from '../../schedule/airflow-timetable';
import { parseUnixCron } from '../../schedule/unix-cron';
import { text } from '../sql';
import { bare, fieldsOf, taskFields, type Fields, type SerializedDag } from './serialized';

/** When a DAG runs. */
export interface Timing {
  /** Null when no slot can be foreseen. */
  schedule: AirflowSchedule | null;
  endDate: Instant | null;
  /** The tree of assets that it is scheduled on. */
  assets: unknown;
  problems: WorkflowProblem[];
}

const REGULAR = /^airflow\..*\.(?:Cron|Delta)(DataInterval|Trigger)Timetable$/;
/** These have no slots to miss, so nothing is hidden by not knowing them. */
const SLOTLESS = /^airflow\..*\.(?:Null|Once|Continuous|(?:Dataset|Asset)Triggered)Timetable$/;

function zoneOf(zone: unknown): string | null {
  if (typeof zone === 'number') return FixedOffsetZone.instance(zone / 60).name;
  const name = text(zone ?? 'UTC');
  return IANAZone.isValidZone(name) ? name : null;
}

/** Airflow 2 leaves a date that came from `default_args` there, or in the tasks. */
function dateOf(dag: SerializedDag, name: 'start_date' | 'end_date'): Instant | null {
  const ofTasks = dag.tasks.map((task) => bare(taskFields(task)[name]));
  const dated = ofTasks.filter((date) => typeof date === 'number');
  const outermost = dated.sort((a, b) => a - b).at(name === 'start_date' ? 0 : -1);
  const date =
    bare(dag[name]) ??
    bare(fieldsOf(bare(dag.default_args))[name]) ??
    (name === 'start_date' || dated.length === ofTasks.length ? outermost : null);
  return typeof date === 'number' ? Math.floor(date) * SECOND : null;
}

/** The timetable that Airflow 2 makes of a `schedule_interval`. */
function fromInterval(interval: unknown): Fields {
  const every = bare(interval);
  if (every === null || every === undefined || every === '@once' || every === '@continuous')
    return { __type: 'airflow.timetables.simple.NullTimetable' };
  const [kind, field] = typeof every === 'string' ? ['Cron', 'expression'] : ['Delta', 'delta'];
  const type = `airflow.timetables.interval.${kind}DataIntervalTimetable`;
  return { __type: type, __var: { [field]: every } };
}

/** Null for calendar deltas, and for whatever else does not fall on whole seconds. */
function millisecondsOf(value: unknown): number | null {
  return typeof value === 'number' && Number.isInteger(value) ? value * SECOND : null;
}

function timetableOf(type: string, fields: Fields, start: Instant): AirflowTimetable | null {
  const [, kind] = REGULAR.exec(type) ?? [];
  const { expression, delta, interval = 0 } = fields;
  const every =
    typeof expression === 'string'
      ? parseUnixCron(expression) && expression
      : millisecondsOf(delta);
  const covers = kind === 'DataInterval' ? 'ticks' : millisecondsOf(interval);
  return kind && every && covers !== null ? { kind: 'airflow', every, covers, start } : null;
}

export function timingOf(dag: SerializedDag): Timing {
  const outer = fieldsOf(dag.timetable ?? fromInterval(dag.schedule_interval));
  const { asset_condition, dataset_condition, timetable: inner } = fieldsOf(outer.__var);
  const assets = asset_condition ?? dataset_condition;
  // A DAG that runs both on assets and by the clock holds one timetable inside another.
  const { __type, __var } = assets && inner ? fieldsOf(inner) : outer;
  const [type, fields] = [text(__type), fieldsOf(__var)];
  const timing = { schedule: null, endDate: dateOf(dag, 'end_date'), assets, problems: [] };
  if (SLOTLESS.test(type)) return timing;

  const timetable = timetableOf(type, fields, dateOf(dag, 'start_date') ?? 0);
  const zoneName = fields.timezone ?? dag.timezone;
  const zone = zoneOf(zoneName);
  if (timetable && zone) return { ...timing, schedule: { timetable, zone } };
  const subject = timetable ? zoneName : (fields.expression ?? type.split('.').at(-1));
  return { ...timing, problems: [{ kind: 'unknown-timetable', subject: text(subject) }] };
}
