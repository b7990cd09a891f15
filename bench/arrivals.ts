import { setTimeout as sleep } from 'node:timers/promises';
import { groupBy } from '../lib/model/collections';
import { DAY, HOUR, SECOND, type Instant } from '../lib/model/time';
import { type Cron, firings, parseQuartz } from '../lib/schedule/quartz';
import { STATE } from '../lib/sources/dolphinscheduler/codes';
import type { DsDatabase } from '../lib/sources/dolphinscheduler/demo/ds-database';
import { tablesOf } from '../lib/sources/dolphinscheduler/demo/ds-schema';
import { nextFiring } from '../lib/sources/dolphinscheduler/demo/triggers';
import { wallText } from '../lib/sources/dolphinscheduler/demo/wall-text';
import { SCHEDULE_ZONE } from '../lib/sources/dolphinscheduler/demo/warehouse/types';
import { MORNING, numberFrom } from './warehouse';

const EVERY = 5 * SECOND;
const [INSTANCES, TASKS] = ['t_ds_workflow_instance', 't_ds_task_instance'] as const;
const TABLES = [INSTANCES, TASKS];
type Table = (typeof TABLES)[number];

/**
 * Stands in for the scheduler of a filled database. For an hour, yesterday's instances start and
 * end again a day later, and the triggers move on. It can put the database back, even after a crash.
 */
export class Arrivals {
  private schedules: { cron: Cron; names: string; next: Instant | null }[] = [];
  /** Of the generated rows. */
  private readonly lastIds = { [INSTANCES]: 0, [TASKS]: 0 };
  private readonly idShifts = { ...this.lastIds };
  private stopPlaying = async (): Promise<void> => {};

  private constructor(private readonly db: DsDatabase) {}

  static async on(db: DsDatabase): Promise<Arrivals> {
    const arrivals = new Arrivals(db);
    await arrivals.prepare();
    await arrivals.rewind();
    return arrivals;
  }

  /** From `MORNING`, at the pace of the clock, until it is rewound. */
  play(): void {
    const [began, stopped] = [Date.now(), new AbortController()];
    const playing = (async () => {
      await this.db.execute(`DELETE FROM ${this.db.nameOf('t_ds_command')}`);
      for (let from = MORNING; ;) {
        await sleep(EVERY, null, { signal: stopped.signal }).catch(() => {});
        if (stopped.signal.aborted) return;
        // The app's clock starts a little later than this one.
        const to = MORNING + Math.floor((Date.now() - began) / SECOND - 3) * SECOND;
        await this.db.atomically(() => this.advance(from, to));
        from = to;
      }
    })();
    this.stopPlaying = () => (stopped.abort(), playing);
  }

  async rewind(): Promise<void> {
    const { db } = this;
    await this.stopPlaying();
    await db.atomically(async () => {
      for (const table of TABLES)
        await db.execute(`DELETE FROM ${db.nameOf(table)} WHERE id > ${this.lastIds[table]}`);
      for (const table of ['t_ds_command', 'qrtz_triggers'] as const) {
        await db.execute(`DELETE FROM ${db.nameOf(table)}`);
        await db.execute(`INSERT INTO ${db.nameOf(table)} SELECT * FROM bench_${table}`);
      }
    });
    for (const schedule of this.schedules) schedule.next = nextFiring(schedule.cron, MORNING);
  }

  private time(instant: Instant): string {
    return `'${wallText(instant, this.db.zone)}'`;
  }

  private async prepare(): Promise<void> {
    const { db } = this;
    const keep = (name: string, select: string): Promise<void> =>
      db.execute(`CREATE TABLE IF NOT EXISTS bench_${name} AS ${select}`);
    for (const table of ['t_ds_command', 'qrtz_triggers'] as const)
      await keep(table, `SELECT * FROM ${db.nameOf(table)}`);

    const owner = db.nameOf(TASKS, 'workflow_instance_id');
    const yesterday = `start_time > ${this.time(MORNING - DAY)}
      AND start_time <= ${this.time(MORNING - DAY + HOUR)}`;
    const chosen = {
      [INSTANCES]: `${yesterday} AND ${db.nameOf(INSTANCES, 'is_sub_workflow')} = 0`,
      [TASKS]: `${owner} IN (SELECT id FROM bench_${INSTANCES})`,
    };
    for (const table of TABLES) {
      await keep(`last_${table}`, `SELECT MAX(id) AS id FROM ${db.nameOf(table)}`);
      await keep(table, `SELECT * FROM ${db.nameOf(table)} WHERE ${chosen[table]}`);
      this.lastIds[table] = await numberFrom(db, `SELECT id FROM bench_last_${table}`);
      const first = await numberFrom(db, `SELECT MIN(id) FROM bench_${table}`);
      this.idShifts[table] = this.lastIds[table] + 1 - first;
    }

    const triggers = await db.query(`SELECT trigger_name AS name, cron_expression AS crontab
      FROM ${db.nameOf('qrtz_cron_triggers')}`);
    this.schedules = [...groupBy(triggers, (row) => String(row.crontab))].flatMap(
      ([text, rows]) => {
        const parsed = parseQuartz(text);
        const names = rows.map(({ name }) => `'${name}'`).join();
        return parsed.ok ? { cron: parsed.cron, names, next: null } : [];
      },
    );
  }

  private async advance(from: Instant, to: Instant): Promise<void> {
    const { db } = this;
    for (const table of TABLES) await this.copy(table, this.time(from - DAY), this.time(to - DAY));
    // Triggers that fire alike move in one statement.
    const moves = this.schedules
      .filter(({ next }) => next !== null && next <= to)
      .map((schedule) => {
        const fired = firings(schedule.cron, SCHEDULE_ZONE, { from, to: to + 1 }).at(-1);
        schedule.next = nextFiring(schedule.cron, to);
        return { ...schedule, set: `prev_fire_time = ${fired}, next_fire_time = ${schedule.next}` };
      });
    for (const [set, alike] of groupBy(moves, (move) => move.set)) {
      await db.execute(`UPDATE ${db.nameOf('qrtz_triggers')} SET ${set}
        WHERE trigger_name IN (${alike.map(({ names }) => names)})`);
    }
  }

  /** Writes the rows that were under way at any time between the two, as they stood at the second. */
  private async copy(table: Table, from: string, to: string): Promise<void> {
    const { db, idShifts } = this;
    const columns = [...tablesOf(db.version, db.engine).get(table)!.columns];
    const changed: Record<string, string> = {
      id: `id + ${idShifts[table]}`,
      workflow_instance_id: `${db.nameOf(TASKS, 'workflow_instance_id')} + ${idShifts[INSTANCES]}`,
      state: `CASE WHEN end_time > ${to} THEN ${STATE.running} ELSE state END`,
      end_time: `CASE WHEN end_time <= ${to} THEN end_time + INTERVAL '1' DAY END`,
    };
    const values = columns.map(
      ([key, { name, kind }]) =>
        changed[key] ?? (kind === 'time' ? `${name} + INTERVAL '1' DAY` : name),
    );
    const clash = {
      mysql: 'ON DUPLICATE KEY UPDATE state = VALUES(state), end_time = VALUES(end_time)',
      postgresql:
        'ON CONFLICT (id) DO UPDATE SET state = excluded.state, end_time = excluded.end_time',
    };
    await db.execute(`INSERT INTO ${db.nameOf(table)} (${columns.map(([, { name }]) => name)})
      SELECT ${values} FROM bench_${table} WHERE start_time <= ${to} AND end_time > ${from}
      ${db.engine === 'mysql' ? clash.mysql : clash.postgresql}`);
  }
}
