import pLimit from 'p-limit';
import type { Snapshot } from '../../day/types';
import { scopeOf } from '../../executor/dispatch';
import { MINUTE, type Instant } from '../../model/time';
import { atOnce, type Work } from '../../model/work';
import { withoutEarlierScheduler } from '../../plan/execution-changes';
import { logTail } from '../../plan/plan-data';
import { redraft, redrafting, withAddedEdges, type Redraft } from '../../plan/redraft';
import { Comparison } from '../../plan/review';
import type { Outlook, PlanChange, PlanUpdate, PlanWatch, StepRow } from '../../plan/room-types';
import type { Store } from '../../store/store';
import { log } from '../log';
import type { Monitor } from '../monitor';
import { inSlices } from '../slices';
import { tellAdvance, tellReview } from './hooks';
import type { Ledger } from './ledger';
import { outlookOf, rowOf } from './rows';

/** How often a watched plan looks for another server's changes. */
const POLL_MS = 400;
/** A plan goes on verifying for this long after the last viewer has left. */
const LINGER_MS = 30 * MINUTE;

export interface Surroundings {
  store: Store;
  monitor: Pick<
    Monitor,
    | 'sourceId'
    | 'status'
    | 'statusOf'
    | 'commanderOf'
    | 'snapshot'
    | 'subscribe'
    | 'linkTo'
    | 'reloadDecisions'
    | 'demo'
    | 'refresh'
  >;
  now(): Instant;
}

/** A snapshot, and the plan's scope as drafted from it. */
export interface Judgement {
  snapshot: Snapshot;
  drafted: Redraft;
}

interface Review extends Judgement {
  stepsRevision: number;
  /** That of the plan afterwards: if it has moved, another server has judged since. */
  judgedAt: Instant | null;
  /** The stored verdicts differ, and rest on newer data. */
  overruled: boolean;
}

interface Compared extends Pick<Review, 'drafted' | 'stepsRevision'> {
  comparison: Comparison;
}

/** JSON, made once for all viewers. */
type Listener = (event: 'update' | 'watch', json: string) => void;

/** A plan that people are working on: compared with each new snapshot, and told to its viewers. */
export class Room {
  private readonly listeners = new Set<Listener>();
  private readonly inTurn = pLimit(1);
  private readonly stopFollowing: () => void;
  private readonly timer: NodeJS.Timeout;
  private usedAt = performance.now();
  private polling = false;
  private following = false;
  private reviewed: Review | null = null;
  /** How often the monitor has had news, and how things stood when the last whole review began. */
  private publications = 0;
  private reviewedAt = { publications: 0, fresh: false };
  private skipsRevision = 0;
  private outlook: Outlook | null = null;
  private told = { fresh: false, outlook: 'null' };
  private rows: { revision: number; rows: StepRow[] } | null = null;

  constructor(
    readonly ledger: Ledger,
    readonly around: Surroundings,
    private readonly onClose: () => void,
  ) {
    ledger.onAdvance = (since) => {
      if (this.listeners.size > 0) this.tell('update', JSON.stringify(this.updateSince(since)));
      tellAdvance(this, since);
    };
    this.stopFollowing = around.monitor.subscribe(() => {
      this.publications += 1;
      this.follow().catch(() => this.setOutlook(null));
    });
    this.timer = setInterval(() => void this.poll(), POLL_MS).unref();
  }

  close(): void {
    clearInterval(this.timer);
    this.stopFollowing();
    this.onClose();
  }

  snapshot(): Promise<Snapshot | null> {
    return this.around.monitor.snapshot(this.ledger.plan.details.scope.span);
  }

  /** Brings the plan up to date for someone who is about to look at it. */
  async enter(): Promise<void> {
    this.usedAt = performance.now();
    await this.ledger.catchUp();
    await this.review();
  }

  listen(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => {
      this.listeners.delete(listener);
      this.usedAt = performance.now();
    };
  }

  updateSince(revision: number): PlanUpdate {
    const { plan, steps, stepsRevision, states, stateRevisions } = this.ledger;
    // A viewer that is ahead has seen a store that was since restored from a backup.
    const since = revision > plan.revision ? 0 : revision;
    if (this.rows?.revision !== stepsRevision) {
      const rows = steps.map((step) => rowOf(this.around.monitor, step));
      this.rows = { revision: stepsRevision, rows };
    }
    const { caveats, ...details } = plan.details;
    return {
      since,
      revision: plan.revision,
      details,
      log: logTail(this.ledger.log).filter((entry) => entry.revision > since),
      ...(stepsRevision > since && { content: { rows: this.rows.rows, caveats } }),
      states: Object.fromEntries([...states].filter(([id]) => stateRevisions.get(id)! > since)),
    };
  }

  watch(): PlanWatch {
    const fresh =
      this.outlook !== null && this.reviewedAt.fresh && this.around.monitor.status().fresh;
    return { fresh, outlook: this.outlook };
  }

  /** What the plan's verdicts rest on; null unless this server's latest data bears them out. */
  judgement(): Judgement | null {
    const { reviewed } = this;
    const isLatest = this.reviewedAt.publications === this.publications;
    return reviewed && isLatest && this.hasReviewed(reviewed.snapshot) && !reviewed.overruled
      ? reviewed
      : null;
  }

  /** Compares the plan with the latest snapshot, unless that has been done and `again` is false. */
  review(again = false): Promise<void> {
    return this.inTurn(() => this.reviewLatest(again));
  }

  private async reviewLatest(again: boolean): Promise<void> {
    const { ledger, around } = this;
    try {
      // Until lineage is read, a run that is still stale would pass as sound.
      const judging = around.monitor.status().ready && !ledger.plan.details.closed;
      const { skipsRevision } = ledger;
      if (skipsRevision !== this.skipsRevision) await around.monitor.reloadDecisions();
      this.skipsRevision = skipsRevision;
      const began = { publications: this.publications, fresh: around.monitor.status().fresh };
      const snapshot = judging ? await this.snapshot() : null;
      if (!snapshot) return this.setOutlook(null);
      await this.forgetEarlierScheduler();
      await this.takeInAddedEdges(snapshot);
      await this.reviewWith(snapshot, skipsRevision, again);
      if (ledger.skipsRevision !== skipsRevision) return await this.reviewLatest(true);
      this.reviewedAt = began;
      this.tellWatch();
      tellReview(this);
    } catch (error) {
      this.setOutlook(null);
      log.error({ err: error, plan: ledger.plan.id }, 'A plan could not be verified');
    }
  }

  /** Old days are read from the source on demand, which is only worth it for someone watching. */
  private async follow(): Promise<void> {
    const latest = await this.around.monitor.snapshot();
    const old = (latest?.span.from ?? Infinity) > this.ledger.plan.details.scope.span.from;
    if (old && (this.following || this.listeners.size === 0)) return;
    this.following = true;
    await this.review();
    this.following = false;
  }

  private async forgetEarlierScheduler(): Promise<void> {
    const { ledger, around } = this;
    const change = (): PlanChange | null =>
      withoutEarlierScheduler(ledger, scopeOf(around.monitor), around.now());
    if (change()) await ledger.change(change);
  }

  private async takeInAddedEdges(snapshot: Snapshot): Promise<void> {
    const { ledger } = this;
    if (snapshot.graph === this.reviewed?.snapshot.graph) return;
    // Drafted ahead, so that no tick waits for it.
    await inSlices(redrafting(snapshot, ledger.plan.details.scope, ledger.steps));
    await ledger.change(() => {
      const { current } = redraft(snapshot, ledger.plan.details.scope, ledger.steps);
      const steps = withAddedEdges(ledger.steps, current, snapshot);
      return steps && { steps, entries: [] };
    });
  }

  private hasReviewed(snapshot: Snapshot): boolean {
    const { reviewed, ledger } = this;
    return (
      reviewed?.snapshot === snapshot &&
      reviewed.stepsRevision === ledger.stepsRevision &&
      reviewed.judgedAt === ledger.plan.details.judgedAt
    );
  }

  /** The plan as it is now beside a snapshot, with all the slow work done. */
  private *compare(snapshot: Snapshot): Work<Compared> {
    const { monitor } = this.around;
    const { plan, steps, states, stepsRevision } = this.ledger;
    const drafted = yield* redrafting(snapshot, plan.details.scope, steps);
    const unread = (code: string): boolean => Boolean(monitor.statusOf(code)?.problem);
    const comparison = new Comparison(steps, snapshot, drafted.current, unread);
    yield* comparison.changeOf(states);
    return { drafted, comparison, stepsRevision };
  }

  private async reviewWith(
    snapshot: Snapshot,
    skipsRevision: number,
    again: boolean,
  ): Promise<void> {
    const { ledger, around } = this;
    let due = again || !this.hasReviewed(snapshot);
    // Outside the ledger's turn, so that no tick waits for it.
    let compared = due ? await inSlices(this.compare(snapshot)) : null;
    await ledger.change(() => {
      const { plan, steps, states, stepsRevision } = ledger;
      const { judgedAt, closed } = plan.details;
      // A snapshot from before a skip would blame the runs below the skipped step.
      if (closed || ledger.skipsRevision !== skipsRevision) return null;
      due ||= !this.hasReviewed(snapshot);
      if (!due) return null;
      if (compared?.stepsRevision !== stepsRevision) compared = atOnce(this.compare(snapshot));
      const { drafted, comparison } = compared;
      const change = atOnce(comparison.changeOf(states));
      // Viewers hear of additions before the verdicts, so that no "all clear" shows in between.
      const after = { steps, states: new Map([...states, ...change.states]) };
      this.setOutlook(outlookOf(around.monitor, snapshot, after, drafted));
      // Another server may have judged on newer data. A time in the future is from another replay.
      const outdated = judgedAt !== null && snapshot.now < judgedAt && judgedAt <= around.now();
      const differs = change.states.size > 0;
      this.reviewed = {
        snapshot,
        drafted,
        stepsRevision,
        judgedAt,
        overruled: outdated && differs,
      };
      if (outdated || !differs) return null;
      this.reviewed.judgedAt = snapshot.now;
      return { ...change, details: { ...plan.details, judgedAt: snapshot.now } };
    });
  }

  private setOutlook(outlook: Outlook | null): void {
    if (!outlook) this.reviewed = null;
    this.outlook = outlook;
    this.tellWatch(JSON.stringify(outlook));
  }

  private tellWatch(outlook = this.told.outlook): void {
    const { fresh } = this.watch();
    if (fresh === this.told.fresh && outlook === this.told.outlook) return;
    this.told = { fresh, outlook };
    this.tell('watch', `{"fresh":${fresh},"outlook":${outlook}}`);
  }

  private tell(...message: Parameters<Listener>): void {
    for (const listener of this.listeners) listener(...message);
  }

  private async poll(): Promise<void> {
    if (this.listeners.size === 0) {
      if (performance.now() - this.usedAt > LINGER_MS) this.close();
      return;
    }
    this.tellWatch();
    if (this.polling) return;
    this.polling = true;
    // A store that is down shows itself when someone saves; the next poll tries again.
    await this.ledger.catchUp().catch(() => {});
    this.polling = false;
  }
}
