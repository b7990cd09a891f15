/** Without catch-up, Airflow shifts a timedelta schedule whenever it falls behind. */
import { SECOND, type Instant } from '../../model/time';
import type { AirflowTimetable } from '../../model/timetable';
import { instantOf, keyLiteral, seconds, times, type Connection } from './schema';

export type DeltaTimetable = AirflowTimetable & { every: number };

export function isDelta(timetable: AirflowTimetable | undefined): timetable is DeltaTimetable {
  return typeof timetable?.every === 'number';
}

/** How far a run's tick lies past one of the timetable's. */
export function shiftOf({ every, covers, start }: DeltaTimetable, logicalDate: Instant): number {
  const tick = logicalDate + (covers === 'ticks' ? 0 : covers);
  return (((tick - start) % every) + every) % every;
}

/** The timetable in step with the latest scheduled run, and since when runs have been. Null if that is `known`. */
export async function inStepWithRuns(
  { db, logical }: Connection,
  dagId: string,
  timetable: DeltaTimetable,
  known: AirflowTimetable | undefined,
): Promise<{ timetable: DeltaTimetable; since: Instant } | null> {
  const latest = async (condition: string): Promise<Record<string, unknown> | undefined> =>
    (
      await db.query(`SELECT ${times(db, { dated: logical, due: 'data_interval_end' })} FROM dag_run
        WHERE dag_id = ${keyLiteral(dagId)} AND run_type = 'scheduled' ${condition}
        ORDER BY ${logical} DESC LIMIT 1`)
    )[0];
  const last = instantOf((await latest(''))?.dated);
  if (last === null) return null;
  const { every } = timetable;
  const start = timetable.start + shiftOf(timetable, last);
  if (start === known?.start) return null;
  const stray = await latest(
    `AND (${last / SECOND} - ${seconds(db, logical)}) % ${every / SECOND} <> 0`,
  );
  return {
    timetable: { ...timetable, start },
    since: stray ? (instantOf(stray.due) ?? 0) + every : 0,
  };
}
