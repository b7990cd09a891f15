import { groupBy } from '../../model/collections';
import { isFinished, type State, type TaskAttempt } from '../../model/run';
import type { Row } from '../database';
import { queryByIds, text } from '../sql';
import { instantOf, times, type Connection } from './schema';

type Attempt = Omit<TaskAttempt, 'id'>;

/** A task in any other state (none, skipped, upstream failed, removed) has done nothing. */
const STATES = new Map<unknown, State>([
  ['running', 'running'],
  ['restarting', 'running'],
  ['deferred', 'running'],
  ['up_for_reschedule', 'running'],
  ['scheduled', 'queued'],
  ['queued', 'queued'],
  ['up_for_retry', 'queued'],
  ['failed', 'failed'],
  ['success', 'succeeded'],
]);
/** A mapped task is in the first of these that any of its instances is in. */
const PRECEDENCE: State[] = ['running', 'queued', 'failed', 'succeeded'];
/** Beside instances that have run, these keep a mapped task from having succeeded. */
const UNDONE = new Map<unknown, State>([
  [null, 'queued'],
  ['upstream_failed', 'failed'],
]);

/** A task's instances, or those of one of its tries, as one attempt. */
function merged(rows: Row[], current: boolean): Attempt[] {
  const ran = rows.filter((row) => STATES.has(row.state));
  const states = rows.map((row) => STATES.get(row.state) ?? UNDONE.get(row.state));
  const state = PRECEDENCE.find((it) => states.includes(it));
  if (!ran[0] || !state) return [];
  // A task that waits for its turn still holds the times of its last try.
  const started = ran.filter((row) => STATES.get(row.state) !== 'queued');
  const starts = started.flatMap((row) => instantOf(row.started) ?? []);
  const ends = started.flatMap((row) => instantOf(row.ended) ?? []);
  return [
    {
      instanceId: Number(ran[0].run),
      taskCode: text(ran[0].task_id),
      state,
      current,
      startedAt: starts.length > 0 ? Math.min(...starts) : null,
      endedAt: isFinished(state) && ends.length > 0 ? Math.max(...ends) : null,
    },
  ];
}

function readTasks({ db }: Connection, runIds: number[], replaced: boolean): Promise<Row[]> {
  const [of, tries] = replaced ? ['h', ', h.try_number'] : ['t', ''];
  // Through the task's own row, which is the way that the history's index goes.
  const history = `JOIN task_instance_history h ON h.dag_id = t.dag_id AND h.task_id = t.task_id
    AND h.run_id = t.run_id AND h.map_index = t.map_index`;
  return queryByIds(
    db,
    runIds,
    (list) => `SELECT r.id AS run, t.task_id, ${of}.state ${tries},
      ${times(db, { started: `MIN(${of}.start_date)`, ended: `MAX(${of}.end_date)` })}
    FROM dag_run r JOIN task_instance t ON t.dag_id = r.dag_id AND t.run_id = r.run_id
    ${replaced ? history : ''} WHERE r.id IN ${list} GROUP BY r.id, t.task_id, ${of}.state ${tries}`,
  );
}

function oldestFirst(a: Attempt, b: Attempt): number {
  const start = ({ startedAt }: Attempt): number => startedAt ?? Number.MAX_SAFE_INTEGER;
  const order = start(a) - start(b) || Number(a.current) - Number(b.current);
  return order || (a.taskCode < b.taskCode ? -1 : 1);
}

/** By run id. Airflow gives an attempt no number, so each run's are counted from 1 as they started. */
export async function readAttempts(
  connection: Connection,
  runIds: number[],
): Promise<Map<number, TaskAttempt[]>> {
  const attempts: Attempt[] = [];
  for (const replaced of connection.has('task_instance_history') ? [false, true] : [false]) {
    const rows = await readTasks(connection, runIds, replaced);
    const tries = groupBy(rows, (row) => `${row.run} ${row.try_number} ${row.task_id}`);
    for (const own of tries.values()) attempts.push(...merged(own, !replaced));
  }
  return new Map(
    [...groupBy(attempts, ({ instanceId }) => instanceId)].map(([runId, own]) => [
      runId,
      own.sort(oldestFirst).map((attempt, index) => ({ id: index + 1, ...attempt })),
    ]),
  );
}
