import type { Instance, State } from '../../model/run';
import type { Instant } from '../../model/time';
import { runUpTo } from '../../schedule/airflow-timetable';
import { text } from '../sql';
import type { Dag } from './catalog';
import { codeOf, instantOf, times, type Connection } from './schema';

/** What the ids of the runs that we create begin with. */
export const OWN_RUN = 'rerunway__';

export interface RunRow {
  id: number;
  dagId: string;
  runId: string;
  type: string;
  state: State;
  clears: number;
  logicalDate: Instant | null;
  intervalEnd: Instant | null;
  startedAt: Instant;
  endedAt: Instant | null;
  updatedAt: Instant;
}

const STATES = new Map<unknown, State>([
  ['queued', 'queued'],
  ['running', 'running'],
  ['success', 'succeeded'],
  ['failed', 'failed'],
]);

/** `conf` may hold credentials, and is never read. */
export async function readRuns({ db, logical }: Connection, where: string): Promise<RunRow[]> {
  const rows = await db.query(
    `SELECT id, dag_id, run_id, run_type, state, clear_number, ${times(db, {
      dated: logical,
      due: 'data_interval_end',
      started: 'COALESCE(start_date, queued_at, updated_at)',
      ended: 'end_date',
      updated: 'updated_at',
    })} FROM dag_run WHERE ${where}`,
  );
  return rows.map((row) => {
    const state = STATES.get(row.state) ?? 'unknown';
    const startedAt = instantOf(row.started) ?? instantOf(row.dated) ?? 0;
    const finished = state === 'succeeded' || state === 'failed';
    return {
      id: Number(row.id),
      state,
      startedAt,
      clears: Number(row.clear_number),
      ...{ dagId: text(row.dag_id), runId: text(row.run_id), type: text(row.run_type) },
      logicalDate: instantOf(row.dated),
      intervalEnd: instantOf(row.due),
      endedAt: finished ? Math.max(instantOf(row.ended) ?? 0, startedAt) : null,
      updatedAt: instantOf(row.updated) ?? 0,
    };
  });
}

function originOf({ type, runId }: RunRow): Instance['origin'] {
  if (type === 'scheduled') return 'schedule';
  return type === 'backfill' || runId.startsWith(OWN_RUN) ? 'backfill' : 'manual';
}

function slotOf(run: RunRow, dag: Dag | undefined): Instant | null {
  const { type, logicalDate, intervalEnd } = run;
  // The timetable of the day has already led from its logical date to when it was due.
  if (originOf(run) !== 'manual') return intervalEnd ?? logicalDate;
  if (type.endsWith('set_triggered') || logicalDate === null || !dag?.schedule) return null;
  const planned = runUpTo(dag.schedule, logicalDate);
  return planned.logicalDate === logicalDate ? planned.due : null;
}

/** `firstTaskStart` is that of the tasks as they stand: clearing only some of them restarts the row too. */
export function instanceOf(run: RunRow, dag: Dag | undefined, firstTaskStart: Instant): Instance {
  const { id, state, endedAt, clears } = run;
  const scheduleTime = slotOf(run, dag);
  const otherInterval = scheduleTime !== null && run.intervalEnd !== scheduleTime;
  return {
    id,
    state,
    endedAt,
    scheduleTime,
    version: 1,
    whole: true,
    runTimes: clears + 1,
    workflowCode: codeOf(run.dagId),
    origin: originOf(run),
    ownParameters: otherInterval && dag?.definition?.usesInterval,
    logicalDate: run.logicalDate ?? undefined,
    startedAt: Math.min(run.startedAt, firstTaskStart),
  };
}
