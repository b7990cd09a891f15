import { entryOf } from '../../model/collections';
import type { TaskAttempt } from '../../model/run';
import type { Flow } from './catalog';
import { hasEnded } from './codes';
import type { Execution, JobRow } from './execution-rows';
import type { Job } from './jobs';

/** Where an execution stands among those that make up one instance. */
export interface Chain {
  /** The first one's id. */
  instanceId: number;
  /** The ids of those before it, oldest first. */
  earlier: number[];
  /** The jobs that it leaves out because they had succeeded, each with the execution that ran it. */
  kept: ReadonlyMap<string, number>;
}

const codesByRow = new WeakMap<Job[], Map<string, string>>();

function taskCodeOf({ jobs, workflow }: Flow, { flowId, jobId }: JobRow): string {
  const codes = entryOf(codesByRow, jobs, () => {
    const entries = jobs.flatMap(({ flowIds, path, task }) =>
      flowIds.map((id) => [`${id}\n${path.at(-1)}`, task.code] as const),
    );
    return new Map(entries);
  });
  // A job that a later upload has removed.
  const gone = flowId === workflow.name ? jobId : `${flowId}:${jobId}`;
  return codes.get(`${flowId}\n${jobId}`) ?? gone;
}

/**
 * The attempts of a whole chain, as of one execution. A kept job counts with its true times. Rows
 * have no id, so each is numbered by its place; they are always given all together.
 */
export function attemptsOf(
  flow: Flow,
  execution: Execution,
  { instanceId, earlier, kept }: Chain,
  rowsByExecution: ReadonlyMap<number, JobRow[]>,
): (TaskAttempt & { executionId: number })[] {
  const rows = [...earlier, execution.id].flatMap((id) => rowsByExecution.get(id) ?? []);
  const codes = rows.map((row) => taskCodeOf(flow, row));
  const counting = new Map<string, JobRow>();
  rows.forEach((row, index) => {
    const code = codes[index]!;
    if (row.executionId === (kept.get(code) ?? execution.id)) counting.set(code, row);
  });
  return rows.map((row, index) => {
    const { executionId, startedAt, endedAt } = row;
    // An executor that dies leaves its jobs' rows running.
    const over = executionId !== execution.id || hasEnded(execution.state);
    return {
      id: index + 1,
      instanceId,
      executionId,
      startedAt,
      endedAt,
      taskCode: codes[index]!,
      state: over && !hasEnded(row.state) ? 'failed' : row.state,
      current: counting.get(codes[index]!) === row,
    };
  });
}
