import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { groupBy } from '../../model/collections';
import type { State } from '../../model/run';
import type { Instant } from '../../model/time';
import type { Database, Row } from '../database';
import type { SourceError } from '../source-error';
import { queryByIds, text } from '../sql';
import { decodeBlob } from './blobs';
import { flowCode, hasEnded, stateOf, timeOf } from './codes';
import { NO_OPTIONS, optionsSchema, type Options } from './options';

/** A row of `execution_flows`, without its blob. */
export interface Execution {
  id: number;
  projectId: number;
  workflowCode: string;
  version: number;
  state: State;
  submitUser: string;
  submittedAt: Instant;
  startedAt: Instant | null;
  endedAt: Instant | null;
  /** Null where Azkaban does not record it: before 4.0. */
  scheduled: boolean | null;
}

/** A row of `execution_jobs`. A job that was skipped or never reached has none. */
export interface JobRow {
  executionId: number;
  flowId: string;
  jobId: string;
  state: State;
  startedAt: Instant | null;
  endedAt: Instant | null;
}

const executionBlob = z.object({ executionOptions: optionsSchema.default(NO_OPTIONS) });

function executionOf(row: Row): Execution {
  const [projectId, state] = [Number(row.project_id), stateOf(row.status)];
  const source = text(row.execution_source);
  return {
    id: Number(row.exec_id),
    projectId,
    state,
    version: Number(row.version),
    workflowCode: flowCode(projectId, text(row.flow_id)),
    submitUser: text(row.submit_user),
    submittedAt: timeOf(row.submit_time) ?? timeOf(row.update_time) ?? 0,
    startedAt: timeOf(row.start_time),
    endedAt: hasEnded(state) ? (timeOf(row.end_time) ?? timeOf(row.update_time)) : null,
    scheduled: source ? source === 'schedule' : null,
  };
}

/** Every statement here goes by the primary key or by an index that all releases have. */
export class ExecutionRows {
  /** An execution's options never change, and its blob can be megabytes. */
  private readonly options = new LRUCache<number, Options>({ max: 50_000 });

  private constructor(
    private readonly db: Database,
    readonly hasSource: boolean,
  ) {}

  static async open(db: Database): Promise<ExecutionRows> {
    await db.query('SELECT exec_id FROM execution_jobs WHERE exec_id = 0');
    try {
      await db.query('SELECT execution_source FROM execution_flows WHERE exec_id = 0');
      return new ExecutionRows(db, true);
    } catch (error) {
      if (!(error as SourceError).problem.detail.includes('execution_source')) throw error;
      return new ExecutionRows(db, false);
    }
  }

  /** In order of id, unless `ending` says otherwise. */
  async where(condition: string, ending = 'ORDER BY exec_id'): Promise<Execution[]> {
    return (await this.db.query(this.statement(`${condition} ${ending}`))).map(executionOf);
  }

  async withIds(ids: Iterable<number>): Promise<Execution[]> {
    const rows = await queryByIds(this.db, ids, (list) => this.statement(`exec_id IN ${list}`));
    return rows.map(executionOf).sort((a, b) => a.id - b.id);
  }

  /** The executions of the same flow just before this one, newest first. */
  before({ id, projectId }: Execution, limit: number): Promise<Execution[]> {
    return this.where(
      `project_id = ${projectId} AND exec_id < ${id}
        AND flow_id = (SELECT flow_id FROM execution_flows WHERE exec_id = ${id})`,
      `ORDER BY exec_id DESC LIMIT ${limit}`,
    );
  }

  async edge(which: 'first' | 'newest'): Promise<Execution | undefined> {
    const order = which === 'first' ? 'ASC' : 'DESC';
    return (await this.where('exec_id > 0', `ORDER BY exec_id ${order} LIMIT 1`))[0];
  }

  /** The lowest and highest id of those that meet a condition on `end_time`. */
  async idRange(condition: string): Promise<{ low: number; high: number } | null> {
    const [row] = await this.db.query(
      `SELECT MIN(exec_id) AS low, MAX(exec_id) AS high FROM execution_flows WHERE ${condition}`,
    );
    return row?.low ? { low: Number(row.low), high: Number(row.high) } : null;
  }

  /** Null while the row is only half written, and for good if its blob is damaged. */
  async optionsOf({ id }: Execution): Promise<Options | null> {
    const known = this.options.get(id);
    if (known) return known;
    const [row] = await this.db.query(
      `SELECT enc_type, flow_data FROM execution_flows WHERE exec_id = ${id}`,
    );
    const options = decodeBlob(row?.flow_data, row?.enc_type, executionBlob)?.executionOptions;
    this.options.set(id, options);
    return options ?? null;
  }

  /** By execution id, oldest first. */
  async jobsOf(executionIds: Iterable<number>): Promise<Map<number, JobRow[]>> {
    const rows = await queryByIds(
      this.db,
      executionIds,
      (list) => `SELECT exec_id, flow_id, job_id, attempt, status, start_time, end_time
        FROM execution_jobs WHERE exec_id IN ${list}`,
    );
    const jobs = rows
      .sort(
        (a, b) =>
          Number(a.start_time) - Number(b.start_time) || Number(a.attempt) - Number(b.attempt),
      )
      .map((row) => ({
        executionId: Number(row.exec_id),
        flowId: text(row.flow_id),
        jobId: text(row.job_id),
        state: stateOf(row.status),
        startedAt: timeOf(row.start_time),
        endedAt: timeOf(row.end_time),
      }));
    return groupBy(jobs, (job) => job.executionId);
  }

  private statement(condition: string): string {
    return `SELECT exec_id, project_id, version, flow_id, status, submit_user, submit_time,
      update_time, start_time, end_time${this.hasSource ? ', execution_source' : ''}
      FROM execution_flows WHERE ${condition}`;
  }
}

/** Also true of the few rows that ended without a time. */
export const NOT_ENDED = '(end_time IS NULL OR end_time <= 0)';
