import { Dispatcher, scopeOf } from '../executor/dispatch';
import { decide, isEnding, windowOf, type Decision, type Evidence } from '../follow-on/decide';
import type { FollowOn } from '../model/decisions';
import { isVoid } from '../model/dispatch';
import { runId } from '../model/run';
import { dateOf, SECOND, type Instant } from '../model/time';
import { sourceIdIn } from '../sources/prefixed';
import type { Dispatch } from '../store/dispatches';
import {
  endDay,
  readDays,
  readFollowOns,
  reopenDay,
  reserveSlot,
  type DayKey,
  type FollowOnDay,
} from '../store/follow-ons';
import { log } from './log';
import type { Monitor } from './monitor';
import type { Surroundings } from './plans/room';

export type RuleSurroundings = Surroundings & { monitor: Monitor };

const ROUND_EVERY = 3 * SECOND;
/** After a start that the scheduler was not ready for, or could not be told of. */
const RETRY_AFTER = 30 * SECOND;

export function runIdOf(workflowCode: string, slot: Instant): string {
  return runId({ workflowCode, slot, instance: null });
}

/** Null until something has been read. A source that is no longer configured holds no workflow. */
export async function evidenceIn({ monitor, now }: RuleSurroundings): Promise<Evidence | null> {
  const snapshot = await monitor.snapshot();
  const fresh = new Map(monitor.statuses().map(({ name, fresh }) => [name, fresh]));
  // While any source is loading, a run that read bad input from it passes as sound.
  const judged = monitor.status().ready && monitor.knowsZone();
  const isFresh = (code: string): boolean => judged && (fresh.get(sourceIdIn(code)) ?? true);
  return snapshot && { snapshot, now: now(), isFresh };
}

/**
 * Runs the follow-on rules that are switched on. A day's run has one slot, and a run is ordered at
 * most once, so any number of replicas may do this and any of them may die at any moment.
 */
export class FollowOnRunner {
  private readonly dispatcher: Dispatcher;
  /** By target. */
  private readonly triedAt = new Map<string, Instant>();
  private readonly errors = new Map<string, string>();
  private timer?: NodeJS.Timeout;
  private working: Promise<void> | undefined;
  private stopped = false;

  constructor(private readonly around: RuleSurroundings) {
    this.dispatcher = new Dispatcher(around);
  }

  start(): void {
    this.working = this.logged('', this.round()).then(() => {
      if (!this.stopped) this.timer = setTimeout(() => this.start(), ROUND_EVERY).unref();
    });
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.timer);
    await this.working;
  }

  async round(): Promise<void> {
    const { store, monitor } = this.around;
    const rules = await readFollowOns(store, monitor.sourceId);
    const zoneKnown = monitor.knowsZone();
    const evidence = await evidenceIn(this.around);
    if (!evidence) return;
    // Another replica has changed them.
    if (JSON.stringify(rules) !== JSON.stringify(evidence.snapshot.decisions.followOns))
      await monitor.reloadDecisions();
    const standing = rules.filter(({ on }) => on);
    // In a zone that only stands in, both the day and the time limit would be wrong.
    if (standing.length === 0 || !zoneKnown) return;
    const date = dateOf(evidence.now, evidence.snapshot.zone);
    const days = await readDays(store, { scope: scopeOf(monitor), date });
    await Promise.all(
      standing.map((rule) => {
        const day = days.find(({ target }) => target === rule.target);
        return this.logged(rule.target, this.advance(rule, this.keyOf(rule, date), day, evidence));
      }),
    );
  }

  /** The order that started the day's run, or that only a person may follow with another. */
  async orderOf({ target, slot, setAside }: FollowOnDay): Promise<Dispatch | undefined> {
    const orders = slot === null ? [] : await this.dispatcher.attemptsAt(runIdOf(target, slot));
    return orders.findLast(
      ({ state, attempt }) =>
        state !== 'dismissed' &&
        (!isVoid(state) || (attempt > setAside && state !== 'unreachable')),
    );
  }

  /** Lets the rule go on with a day that ended without a start. With `dismiss`, also after a doubt. */
  async reopen(rule: FollowOn, date: string, options: { dismiss: boolean }): Promise<void> {
    const key = this.keyOf(rule, date);
    const [day] = await readDays(this.around.store, key);
    const order = day && (await this.orderOf(day));
    if (order?.state === 'doubtful' && options.dismiss) await this.dispatcher.dismiss(order);
    await reopenDay(this.around.store, key, order?.attempt);
  }

  private keyOf({ target }: FollowOn, date: string): DayKey {
    return { scope: scopeOf(this.around.monitor), target, date };
  }

  private async advance(
    rule: FollowOn,
    key: DayKey,
    day: FollowOnDay | undefined,
    evidence: Evidence,
  ): Promise<void> {
    const { store, monitor } = this.around;
    const { now, snapshot } = evidence;
    if (day?.ending || (day && (await this.orderOf(day)))) return;
    // With execution off, as under a replayed clock, the record of the real day is left alone.
    if (!monitor.mayExecute(rule.target)) return;
    if (rule.on!.at >= windowOf(rule, key.date, snapshot.zone).to) return;

    const decision = decide(rule, evidence);
    if (isEnding(decision)) return endDay(store, key, { ...decision, at: now });
    if (decision.kind !== 'ready' || now - (this.triedAt.get(rule.target) ?? 0) < RETRY_AFTER)
      return;
    this.triedAt.set(rule.target, now);
    await this.startTarget(rule, key);
  }

  private async startTarget(rule: FollowOn, key: DayKey): Promise<void> {
    const { store, monitor, now } = this.around;
    const { target, upstreams } = rule;
    const decideAgain = async (): Promise<Decision | null> => {
      const evidence = await evidenceIn(this.around);
      const sameDay = evidence && dateOf(evidence.now, evidence.snapshot.zone) === key.date;
      return sameDay ? decide(rule, evidence) : null;
    };
    // Someone may have started it by hand since the last reading.
    await Promise.all([target, ...upstreams].map((code) => monitor.refresh(code)));
    if ((await decideAgain())?.kind !== 'ready') return void this.triedAt.delete(target);

    // Later than every run that it follows, which is what links it to them.
    const slot = await reserveSlot(store, key, Math.floor(now() / SECOND) * SECOND);
    const outcome = await this.dispatcher.dispatch({
      runId: runIdOf(target, slot),
      order: { action: 'backfill', workflowCode: target, slot, instanceId: null },
      by: rule.on!.by,
      stillWanted: async () => {
        const rules = await readFollowOns(store, monitor.sourceId);
        const stands = rules.some((it) => it.target === target && it.at === rule.at && it.on);
        const [day] = await readDays(store, key);
        const open = day && !day.ending && !(await this.orderOf(day));
        return stands && !!open && !this.stopped && (await decideAgain())?.kind === 'ready';
      },
    });
    if (outcome.kind !== 'sent') return;
    const { state } = await outcome.replied;
    log.info({ target, date: key.date, state }, 'A follow-on rule ordered its target');
  }

  /** One rule's trouble holds up no other, and is logged once. */
  private async logged(target: string, work: Promise<void>): Promise<void> {
    try {
      await work;
    } catch (error) {
      const { message } = error as Error;
      if (this.errors.get(target) !== message)
        log.error({ target }, `A follow-on rule is held up: ${message}`);
      this.errors.set(target, message);
    }
  }
}
