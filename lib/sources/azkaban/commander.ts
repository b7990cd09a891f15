import type { Obstacle } from '../../model/dispatch';
import { SLOT_REACH } from '../../model/run';
import { SECOND } from '../../model/time';
import { firingsOf } from '../../schedule/slots';
import type { Commander, Inspection, Order, Reply, Trace } from '../commander';
import type { ActivityReader, Matched } from './activity';
import type { Answer, AzkabanApi } from './api';
import type { CatalogReader, Flow } from './catalog';
import { hasEnded } from './codes';
import { NOT_ENDED, type Execution, type ExecutionRows } from './execution-rows';
import type { Matcher, MatchSettings } from './matcher';
import {
  disabling,
  formOf,
  isDisabled,
  LABELS,
  NO_OPTIONS,
  runsAlone,
  without,
  type Options,
} from './options';

export interface Readers {
  catalog: CatalogReader;
  rows: ExecutionRows;
  matcher: Matcher;
  activity: ActivityReader;
}

interface Baseline {
  projectId: number;
  newestId: number;
  /** The paused execution that the order lets go on. */
  paused?: number;
}

/** The flow of an order, as the database has it now. */
interface Situation {
  flow: Flow;
  /** The instances of the order's run. */
  own: Matched[];
  /** The one that the order names. */
  base: Matched | undefined;
  othersRunning: boolean;
}

const STATES_FOR: Record<Order['action'], string[]> = {
  backfill: ['succeeded', 'failed', 'stopped'],
  rerun: ['succeeded', 'failed', 'stopped'],
  recover: ['failed'],
  resume: ['stopped', 'paused'],
};

function isAboutToFire({ trigger }: Flow, slot: number | null): boolean {
  if (!trigger?.schedule.online || slot === null || slot < trigger.nextCheck) return false;
  const planned = firingsOf(trigger.schedule, { from: slot, to: slot + 1 }).length > 0;
  return planned && Date.now() < slot + SLOT_REACH;
}

function obstacleTo(order: Order, { flow, own, base }: Situation): Obstacle | null {
  if (!flow.workflow.online) return 'offline';
  if (order.instanceId !== null && !base) return 'gone';
  const resumed = order.action === 'resume' && base?.execution.state === 'paused' ? base : null;
  const going = own.some((it) => it !== resumed && !hasEnded(it.execution.state));
  if (going || isAboutToFire(flow, order.slot)) return 'under-way';
  // The order's times are to the second.
  const seen = order.lastEndedAt === undefined ? Infinity : (order.lastEndedAt ?? 0) + SECOND;
  if (own.some(({ execution }) => (execution.endedAt ?? 0) >= seen)) return 'changed';
  const fits = base
    ? STATES_FOR[order.action].includes(base.execution.state)
    : order.action === 'backfill' && !own.some(({ match }) => match.whole);
  return fits ? null : 'changed';
}

function replyTo({ execid = 0, error, message }: Answer): Reply {
  const said = error ?? message;
  if (execid > 0 && !error) return { kind: 'accepted' };
  // With an id, the row was written before something else failed. With no words, nothing is known.
  if (execid > 0 || !said)
    return { kind: 'unknown', message: `Azkaban answered: ${said ?? 'nothing'}` };
  const passing = /already running|concurrent runs|queue capacity/.test(said);
  const hint = /^Project .* doesn't exist/.test(said)
    ? ' It says so too when the account lacks the EXECUTE permission.'
    : '';
  return { kind: passing ? 'unreachable' : 'refused', message: `Azkaban answered: ${said}${hint}` };
}

/** Starts flows. Every repeat is a new execution, which carries its order and its slot. */
export class AzkabanCommander implements Commander {
  constructor(
    private readonly api: AzkabanApi,
    private readonly readers: Readers,
    private readonly settings: MatchSettings,
  ) {}

  async inspect(order: Order): Promise<Inspection> {
    const newestId = (await this.readers.rows.edge('newest'))?.id ?? 0;
    const situation = await this.situation(order);
    if (!situation) return { obstacle: 'gone' };
    const obstacle = obstacleTo(order, situation);
    if (obstacle) return { obstacle };
    const { flow, base, othersRunning } = situation;
    const paused = base?.execution.state === 'paused' ? base.execution.id : undefined;
    if (!paused && othersRunning && runsAlone(await this.usualOptions(situation)))
      return { obstacle: 'serial' };
    const baseline: Baseline = { projectId: flow.projectId, newestId, paused };
    return { baseline: JSON.stringify(baseline) };
  }

  async send(order: Order, inTime?: () => boolean): Promise<Reply> {
    let fields: Record<string, string>;
    try {
      const situation = await this.situation(order);
      const obstacle = situation ? obstacleTo(order, situation) : 'gone';
      if (!situation || obstacle)
        return { kind: 'unreachable', message: `The run changed just now (${obstacle}).` };
      fields = await this.callFor(order, situation);
    } catch (error) {
      return { kind: 'unreachable', message: (error as Error).message };
    }
    const answer = await this.api.call(fields, inTime);
    if ('kind' in answer) return answer;
    return fields.ajax === 'resumeFlow' && !answer.error ? { kind: 'accepted' } : replyTo(answer);
  }

  async trace(order: Order, baseline: string): Promise<Trace> {
    const { rows } = this.readers;
    const { projectId, newestId, paused } = JSON.parse(baseline) as Baseline;
    if (paused) return (await rows.withIds([paused]))[0]?.state === 'paused' ? 'absent' : 'started';
    const newer = await rows.where(`exec_id > ${Number(newestId)} AND project_id = ${+projectId}`);
    for (const execution of newer) {
      if (execution.workflowCode !== order.workflowCode || execution.scheduled) continue;
      if ((await rows.optionsOf(execution))?.flowParameters[LABELS.order] === order.id)
        return execution.state === 'queued' ? 'queued' : 'started';
    }
    return 'absent';
  }

  private async situation({ workflowCode, slot, instanceId }: Order): Promise<Situation | null> {
    const { catalog, rows, activity } = this.readers;
    const projectId = catalog.flows.get(workflowCode)?.projectId;
    await catalog.read(projectId ? [projectId] : []);
    const flow = catalog.flows.get(workflowCode);
    if (!flow) return null;
    // One statement each, so that each has an index. An execution only moves down this list.
    const conditions = [
      NOT_ENDED,
      slot !== null && `end_time >= ${Number(slot)}`,
      instanceId !== null && `exec_id >= ${Number(instanceId)}`,
    ];
    const executions = new Map<number, Execution>();
    for (const condition of conditions.filter(Boolean)) {
      for (const it of await rows.where(`project_id = ${flow.projectId} AND ${condition}`))
        if (it.workflowCode === workflowCode) executions.set(it.id, it);
    }
    const all = await activity.matched([...executions.values()].sort((a, b) => a.id - b.id));
    const base = all.find(({ match }) => match.instanceId === instanceId);
    const own = all.filter((it) => it === base || (slot && it.match.scheduleTime === slot));
    return { flow, own, base, othersRunning: all.some((it) => !hasEnded(it.execution.state)) };
  }

  /** The schedule's own, except for a start that was none of the schedule's. */
  private async usualOptions({ flow, base }: Situation): Promise<Options> {
    if (!base || (flow.trigger && base.match.scheduleTime !== null))
      return flow.trigger?.options ?? NO_OPTIONS;
    const options = await this.readers.rows.optionsOf(base.execution);
    if (!options) throw new Error(`The options of execution ${base.execution.id} cannot be read.`);
    const leftOut = flow.jobs.filter(
      ({ task, path }) => isDisabled(options.disabled, path) && !base.match.kept.has(task.code),
    );
    return { ...options, disabled: disabling(leftOut.map(({ path }) => path)) };
  }

  private async callFor(order: Order, situation: Situation): Promise<Record<string, string>> {
    const { flow, base } = situation;
    if (base?.execution.state === 'paused')
      return { ajax: 'resumeFlow', execid: String(base.execution.id) };
    const { date, zone } = this.settings;
    const usual = await this.usualOptions(situation);
    const continues = base && (order.action === 'recover' || order.action === 'resume');
    const done = continues ? await this.readers.matcher.doneJobs(flow, base) : new Map();
    const leftOut = flow.jobs.filter(
      ({ task, path }) => done.has(task.code) || isDisabled(usual.disabled, path),
    );
    const flowParameters = {
      ...without(usual.flowParameters, Object.values(LABELS)),
      [LABELS.order]: order.id,
      ...(base && { [LABELS.follows]: String(base.execution.id) }),
      ...(order.slot !== null && {
        [LABELS.slot]: String(order.slot),
        ...(date && { [date.name]: date.valueAt(order.slot, zone) }),
      }),
    };
    // The schedule's list stands as it is where the flow's jobs could not be read.
    const disabled = done.size > 0 ? disabling(leftOut.map(({ path }) => path)) : usual.disabled;
    return {
      ...formOf({ ...usual, flowParameters, disabled }),
      ajax: 'executeFlow',
      project: flow.workflow.project.name,
      flow: flow.workflow.name,
    };
  }
}
