/**
 * Azkaban records neither the slot of an execution nor which other one it repeats. Both are worked
 * out here, so that a repeat is the same instance run again, as it is in other schedulers.
 */
import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { SLOT_REACH, type Instance } from '../../model/run';
import { dateOf, DAY, daySpan, type Instant } from '../../model/time';
import { firingsOf } from '../../schedule/slots';
import { attemptsOf, type Chain } from './attempts';
import type { Flow } from './catalog';
import { hasEnded } from './codes';
import type { DateParameter } from './date-parameter';
import type { Execution, ExecutionRows } from './execution-rows';
import type { Job } from './jobs';
import { isDisabled, LABELS, NO_OPTIONS, workParameters, type Options } from './options';

/** How many executions back a person's continuation may reach. */
const CONTINUATION_REACH = 20;

export interface Match
  extends
    Chain,
    Pick<Instance, 'origin' | 'whole' | 'ownParameters' | 'scheduleTime' | 'slotGuessed'> {
  /** For a continuation, the start of the execution that began from the top. */
  beganAt: Instant | null;
}

interface Predecessor {
  execution: Execution;
  match: Match;
}

export interface MatchSettings {
  zone: string;
  date: DateParameter | undefined;
  /** The account that Rerunway starts flows with. */
  username: string | undefined;
}

function latestSlot({ trigger }: Flow, from: Instant, until: Instant): Instant | null {
  if (!trigger) return null;
  const { window } = trigger.schedule;
  const span = { from: Math.max(from, window.from), to: Math.min(until + 1, window.to) };
  return span.from < span.to ? (firingsOf(trigger.schedule, span).at(-1) ?? null) : null;
}

/** A start with no slot is filed by when it was submitted, which queueing does not move. */
export function startOf(execution: Execution, { beganAt, scheduleTime }: Match): Instant {
  return beganAt ?? (scheduleTime === null ? null : execution.startedAt) ?? execution.submittedAt;
}

export class Matcher {
  private readonly unscheduled = new LRUCache<number, Match>({ max: 50_000 });

  constructor(
    private readonly rows: ExecutionRows,
    private readonly settings: MatchSettings,
  ) {}

  /** Null for a row that is still being written. Only one that is not plainly scheduled costs a blob. */
  async match(flow: Flow, execution: Execution): Promise<Match | null> {
    const { id, scheduled, submittedAt, submitUser } = execution;
    const known = this.unscheduled.get(id);
    if (known) return known;
    const first = { instanceId: id, earlier: [], kept: new Map(), beganAt: null };
    const prompt = latestSlot(flow, submittedAt - SLOT_REACH, submittedAt);
    const onSchedule = (): Match => {
      const scheduleTime = prompt ?? latestSlot(flow, submittedAt - DAY, submittedAt);
      const slotGuessed = scheduled === null || scheduleTime === null;
      return { ...first, origin: 'schedule', whole: true, scheduleTime, slotGuessed };
    };
    const seemsScheduled =
      scheduled === null && prompt !== null && submitUser === flow.trigger?.submitUser;
    if (scheduled || (seemsScheduled && submitUser !== this.settings.username)) return onSchedule();

    const options = await this.rows.optionsOf(execution);
    if (seemsScheduled && !options?.flowParameters[LABELS.order] && (options || execution.endedAt))
      return onSchedule();
    if (!options) {
      const unknown = { whole: false, ownParameters: true, scheduleTime: null };
      return execution.endedAt ? { ...first, ...unknown, origin: 'manual' } : null;
    }
    const match = { ...first, ...(await this.matchStart(flow, execution, options)) };
    this.unscheduled.set(id, match);
    return match;
  }

  /** Each job that has succeeded as of this execution, with the execution that ran it. */
  async doneJobs(flow: Flow, { execution, match }: Predecessor): Promise<Map<string, number>> {
    const rows = await this.rows.jobsOf([...match.earlier, execution.id]);
    const done = attemptsOf(flow, execution, match, rows).filter(
      ({ current, state }) => current && state === 'succeeded',
    );
    return new Map(done.map(({ taskCode, executionId }) => [taskCode, executionId]));
  }

  private async matchStart(
    flow: Flow,
    execution: Execution,
    options: Options,
  ): Promise<Omit<Match, keyof Chain | 'beganAt'> | Match> {
    const own = this.slotOf(flow, execution, options);
    const leftOut = flow.jobs.filter(
      ({ task, path }) => task.enabled && isDisabled(options.disabled, path),
    );
    const base =
      (leftOut.length > 0 && (await this.continuedByHand(flow, execution, options))) ||
      (await this.labelled(flow, execution, options));
    const kept = base && (await this.keptJobs(flow, base, leftOut));
    const otherDate = this.dateIn(flow, options) && own.scheduleTime !== base?.match.scheduleTime;
    if (!base || !kept || otherDate) return { ...own, whole: leftOut.length === 0 };
    const { match } = base;
    return {
      ...match,
      kept,
      scheduleTime: match.scheduleTime ?? (own.slotGuessed ? null : own.scheduleTime),
      origin: own.origin === 'backfill' || match.origin === 'backfill' ? own.origin : match.origin,
      whole: kept.size === leftOut.length,
      earlier: [...match.earlier, base.execution.id],
      beganAt: kept.size > 0 ? startOf(base.execution, match) : null,
    };
  }

  /** The date that it was given, unless that is only what the schedule passes every time. */
  private dateIn({ trigger }: Flow, { flowParameters }: Options): string | undefined {
    const name = this.settings.date?.name ?? '';
    const value = flowParameters[name];
    return value === trigger?.options.flowParameters[name] ? undefined : value;
  }

  /** `backfill` stands for a start that was told which slot to process. */
  private slotOf(
    flow: Flow,
    { submittedAt, scheduled }: Execution,
    options: Options,
  ): Pick<Match, 'origin' | 'scheduleTime' | 'ownParameters' | 'slotGuessed'> {
    const { date, zone } = this.settings;
    const given = this.dateIn(flow, options);
    const label = Number(options.flowParameters[LABELS.slot]) || null;
    // A person who prepares one of our executions again copies its labels, and may change its date.
    if (label && (!given || given === date?.valueAt(label, zone)))
      return { origin: given || !date ? 'backfill' : 'manual', scheduleTime: label };

    const usual = flow.trigger?.options ?? NO_OPTIONS;
    const schedule = flow.trigger?.schedule;
    const slot = given
      ? (schedule && date?.slotWith(given, schedule, zone, submittedAt)) || null
      : latestSlot(flow, daySpan(dateOf(submittedAt, zone), zone).from, submittedAt);
    const otherDay = given && !slot && given !== date?.valueAt(submittedAt, zone);
    const ownParameters = Boolean(otherDay) || !this.sameWork(options, usual);
    const scheduleTime = ownParameters ? null : slot;
    // Before 4.0, it may also have been started by a schedule that has since been replaced.
    const beforeSchedule = scheduled === null && submittedAt < (schedule?.window.from ?? Infinity);
    return {
      ...{ scheduleTime, ownParameters, slotGuessed: beforeSchedule || (!given && !!scheduleTime) },
      origin: given && scheduleTime ? 'backfill' : 'manual',
    };
  }

  private sameWork(a: Options, b: Options): boolean {
    const name = this.settings.date?.name;
    return isDeepStrictEqual(workParameters(a, name), workParameters(b, name));
  }

  /** "Prepare execution" copies an execution's parameters, and disables the jobs that succeeded. */
  private async continuedByHand(
    flow: Flow,
    execution: Execution,
    options: Options,
  ): Promise<Predecessor | null> {
    const order = options.flowParameters[LABELS.order];
    const datedSlot = this.dateIn(flow, options) && this.slotOf(flow, execution, options);
    for (const earlier of await this.rows.before(execution, CONTINUATION_REACH)) {
      const theirs = await this.rows.optionsOf(earlier);
      if (!theirs || theirs.flowParameters[LABELS.order] !== order) continue;
      const match = this.sameWork(options, theirs) && (await this.match(flow, earlier));
      if (!match || (datedSlot && datedSlot.scheduleTime !== match.scheduleTime)) continue;
      const unfinished = hasEnded(earlier.state) && earlier.state !== 'succeeded';
      return unfinished ? { execution: earlier, match } : null;
    }
    return null;
  }

  private async labelled(
    flow: Flow,
    { id, workflowCode }: Execution,
    options: Options,
  ): Promise<Predecessor | null> {
    const follows = Number(options.flowParameters[LABELS.follows]);
    if (!Number.isInteger(follows) || follows >= id) return null;
    const [execution] = await this.rows.withIds([follows]);
    const match = execution?.workflowCode === workflowCode && (await this.match(flow, execution));
    return match ? { execution, match } : null;
  }

  /** Null unless the jobs left out stand for the ones that the base ran, or that it left out too. */
  private async keptJobs(
    flow: Flow,
    base: Predecessor,
    leftOut: Job[],
  ): Promise<Map<string, number> | null> {
    if (leftOut.length === 0) return new Map();
    const done = await this.doneJobs(flow, base);
    const kept = new Map([...done].filter(([code]) => leftOut.some((it) => it.task.code === code)));
    // A job that is kept while one before it goes again would hold older data than its input.
    const outdated = leftOut.some(({ task }) =>
      task.after.some((code) => done.has(code) && !kept.has(code)),
    );
    return outdated || (base.match.whole && kept.size < leftOut.length) ? null : kept;
  }
}
