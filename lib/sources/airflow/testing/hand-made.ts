/** A stand-in for weeks of Airflow 3: rows written by the test, in the recorded layout. */
import { randomUUID } from 'node:crypto';
import { DAY, MINUTE, SECOND, type Instant } from '../../../model/time';
import type { Engine } from '../../database-url';
import { at, ZONE } from '../../dolphinscheduler/testing/watcher';
import type { Fields } from '../serialized';
import { Site } from './site';

export const LONG_AGO = at('00:00', '2026-05-01');

export function cron(expression: string, kind = 'DataInterval'): Fields {
  const __type = `airflow.timetables.interval.Cron${kind}Timetable`;
  return { __type, __var: { expression, timezone: ZONE } };
}

export function serialized(fields: Fields, tasks: Fields[] = [{ task_id: 'work' }]): Fields {
  const operators = tasks.map((task) => ({ __var: { task_type: 'PythonOperator', ...task } }));
  return { start_date: LONG_AGO / SECOND, timezone: ZONE, tasks: operators, ...fields };
}

export interface HandMadeRun {
  due: Instant;
  state?: string;
  /** Each task's id, and the minutes after `due` at which it started and ended. */
  tasks?: [string, number, number][];
  row?: Fields;
}

export class HandMade {
  private lastId = 0;

  private constructor(readonly site: Site) {}

  static async open(engine: Engine): Promise<HandMade> {
    const site = await Site.open(engine, '3.1.8');
    await site.replay('down');
    await site.db.run('DELETE FROM dag; DELETE FROM serialized_dag');
    return new HandMade(site);
  }

  async dag(dag_id: string, dag: Fields, row: Fields = {}): Promise<void> {
    const flags = { is_paused: false, is_stale: false, has_import_errors: false };
    await this.site.insert('dag', [{ dag_id, ...flags, max_active_runs: 16, ...row }]);
    await this.edit(dag_id, dag, LONG_AGO);
  }

  async edit(dag_id: string, dag: Fields, when: Instant): Promise<void> {
    const id = randomUUID();
    const stamps = { id, dag_hash: id.slice(0, 8), created_at: when, last_updated: when };
    await this.site.insert('serialized_dag', [{ dag_id, data: { dag }, ...stamps }]);
  }

  /** A scheduled run of a daily DAG, unless `row` says otherwise. */
  async run(dag_id: string, run: HandMadeRun): Promise<void> {
    const { due, state = 'success', tasks = [['work', 0, 1]], row } = run;
    const after = (minutes: number): Instant => due + minutes * MINUTE;
    const keys = { dag_id, run_id: `run_${++this.lastId}` };
    const end = after(tasks.at(-1)?.[2] ?? 0);
    await this.site.insert('dag_run', [
      {
        ...{ ...keys, id: this.lastId, state, run_type: 'scheduled', clear_number: 0 },
        ...{ logical_date: due - DAY, data_interval_end: due, queued_at: due },
        ...{ start_date: due, end_date: end, updated_at: end, ...row },
      },
    ]);
    await this.site.insert(
      'task_instance',
      tasks.map(([task_id, from, to]) => ({
        ...{ ...keys, task_id, map_index: -1, state },
        ...{ start_date: after(from), end_date: after(to) },
      })),
    );
  }

  /** The same run on each of the days before. */
  async habit(dagId: string, run: HandMadeRun, days = 6): Promise<void> {
    for (let back = days; back > 0; back--)
      await this.run(dagId, { ...run, due: run.due - back * DAY });
  }
}
