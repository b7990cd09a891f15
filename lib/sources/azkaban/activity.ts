import type { Activity, Watch } from '../../model/activity';
import type { Instance } from '../../model/run';
import { DAY, within, type Span } from '../../model/time';
import { attemptsOf } from './attempts';
import type { CatalogReader, Flow } from './catalog';
import { NOT_ENDED, type Execution, type ExecutionRows } from './execution-rows';
import { startOf, type Match, type Matcher } from './matcher';

const PAGE = 2000;
/** Rows can commit out of id order, so each refresh starts from the newest id of a few refreshes ago. */
const OVERLAPPING_REFRESHES = 3;
/** The same allowance for the first refresh, in rows. */
const FIRST_OVERLAP = 200;
/** Repeats of an old day's runs are looked for in this long after it, and in this long before now. */
const REPEAT_REACH = 14 * DAY;

export interface Matched {
  flow: Flow;
  execution: Execution;
  match: Match;
}

function instanceOf({ execution, match }: Matched): Instance {
  const { workflowCode, version, state, endedAt } = execution;
  const { origin, whole, ownParameters, scheduleTime, slotGuessed } = match;
  return {
    workflowCode,
    version,
    state,
    endedAt,
    ...{ origin, whole, ownParameters, scheduleTime, slotGuessed },
    id: match.instanceId,
    startedAt: startOf(execution, match),
    runTimes: match.earlier.length + 1,
  };
}

/** Turns executions into instances, and follows them by primary key. */
export class ActivityReader {
  /** For each instance that has been repeated: the ids of its executions so far, ascending. */
  private readonly repeats = new Map<number, number[]>();
  private readonly cursors: number[];
  /** Executions whose row was only half written when it was read. */
  private readonly unwritten = new Set<number>();

  constructor(
    private readonly rows: ExecutionRows,
    private readonly matcher: Matcher,
    private readonly catalog: CatalogReader,
    newestId: number,
  ) {
    this.cursors = [newestId - FIRST_OVERLAP];
  }

  latestExecutionOf(instanceId: number): number {
    return this.repeats.get(instanceId)?.at(-1) ?? instanceId;
  }

  /** For each instance among the executions, the latest. Those of deleted flows are left out. */
  async matched(executions: Execution[]): Promise<Matched[]> {
    const latest = new Map<number, Matched>();
    for (const execution of executions) {
      const flow = this.catalog.flows.get(execution.workflowCode);
      const match = flow && (await this.matcher.match(flow, execution));
      if (match === null) this.unwritten.add(execution.id);
      if (!match) continue;
      const { instanceId } = match;
      if (match.earlier.length > 0) {
        const ids = [...(this.repeats.get(instanceId) ?? []), ...match.earlier, execution.id];
        this.repeats.set(
          instanceId,
          [...new Set(ids)].sort((a, b) => a - b),
        );
      }
      // People can repeat one execution twice, and then neither repeat knows of the other.
      const earlier = this.repeats.get(instanceId)?.filter((id) => id < execution.id) ?? [];
      latest.set(instanceId, { flow, execution, match: { ...match, earlier } });
    }
    return [...latest.values()];
  }

  async *readHistory(span: Span, wanted: { attempts: boolean }): AsyncIterable<Activity> {
    const newest = await this.rows.edge('newest');
    const own = await this.rows.idRange(
      `end_time >= ${span.from} AND end_time < ${span.to + REPEAT_REACH}`,
    );
    const recentFrom = Math.max(span.from, (newest?.submittedAt ?? 0) - REPEAT_REACH);
    const recent = await this.rows.idRange(`end_time >= ${recentFrom}`);
    const belongs = (it: Matched): boolean =>
      within(span, it.match.scheduleTime ?? startOf(it.execution, it.match));

    let after = 0;
    for (const range of [own, recent]) {
      for (after = Math.max(after, (range?.low ?? 0) - 1); range && after < range.high;) {
        const page = await this.rows.where(
          `exec_id > ${after} AND exec_id <= ${range.high}`,
          `ORDER BY exec_id LIMIT ${PAGE}`,
        );
        after = page.at(-1)?.id ?? range.high;
        yield await this.activity((await this.matched(page)).filter(belongs), wanted.attempts);
      }
    }
    const going = await this.current(await this.rows.where(NOT_ENDED));
    yield await this.activity(going.filter(belongs), wanted.attempts);
  }

  async readChanges({ instanceIds }: Watch): Promise<Activity> {
    const since = this.cursors[0]!;
    const watched = new Map(instanceIds.map((id) => [this.latestExecutionOf(id), id]));
    const older = [...watched.keys(), ...this.unwritten].filter((id) => id <= since);
    const executions = [
      ...(await this.rows.withIds(older)),
      ...(await this.rows.where(`exec_id > ${since}`)),
    ];
    const matched = await this.current(executions);
    const activity = await this.activity(matched, true);

    const found = new Set(executions.map(({ id }) => id));
    for (const { execution } of matched) this.unwritten.delete(execution.id);
    this.cursors.push(Math.max(this.cursors.at(-1)!, executions.at(-1)?.id ?? 0));
    if (this.cursors.length > OVERLAPPING_REFRESHES) this.cursors.shift();
    const deleted = [...watched].filter(([executionId]) => !found.has(executionId));
    return { ...activity, deletedInstanceIds: deleted.map(([, id]) => id) };
  }

  /** Without those that are known to have been repeated since. */
  private async current(executions: Execution[]): Promise<Matched[]> {
    return (await this.matched(executions)).filter(
      ({ execution, match }) => this.latestExecutionOf(match.instanceId) === execution.id,
    );
  }

  private async activity(matched: Matched[], withAttempts: boolean): Promise<Activity> {
    // After the executions, so that one that has ended never comes with unfinished jobs.
    const ids = matched.flatMap(({ execution, match }) => [...match.earlier, execution.id]);
    const jobs = await this.rows.jobsOf(withAttempts ? ids : []);
    return {
      instances: matched.map(instanceOf),
      attempts: matched.flatMap(({ flow, execution, match }) =>
        attemptsOf(flow, execution, match, jobs),
      ),
      deletedInstanceIds: [],
    };
  }
}
