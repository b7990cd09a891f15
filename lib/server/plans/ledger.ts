import pLimit from 'p-limit';
import { entryOf } from '../../model/collections';
import { progressOf, retallied, tallyOf } from '../../plan/progress';
import type {
  Plan,
  PlanChange,
  SavedStep,
  StepState,
  StepStates,
  StoredEntry,
  Tally,
} from '../../plan/room-types';
import { commitChange, readChanges, type StoredChanges } from '../../store/plans';
import type { Store } from '../../store/store';

function skipped(state?: StepState): boolean {
  return state?.mark?.kind === 'skip';
}

/**
 * One plan in memory, kept level with the store. Changes are made one at a time, each on the latest
 * revision, so that none is lost to another from this server or from a second one.
 */
export class Ledger {
  plan: Plan;
  /** In checklist order. */
  steps: SavedStep[] = [];
  byId = new Map<string, SavedStep>();
  readonly states = new Map<string, StepState>();
  /** Oldest first. */
  log: StoredEntry[] = [];
  /** The revisions in which the steps, and each state, last changed. */
  stepsRevision = 1;
  readonly stateRevisions = new Map<string, number>();
  /** The last in which a skip was given or taken back, and with it a run's acceptance. */
  skipsRevision = 0;
  /** Called after each advance, with the revision before it. */
  onAdvance: (since: number) => void = () => {};
  /** By step id, the steps that come straight after it. */
  private followers = new Map<string, SavedStep[]>();
  /** The revision whose tally this server worked out. Another's may have counted by other rules. */
  private talliedRevision = 0;
  private readonly inTurn = pLimit(1);

  private constructor(
    private readonly store: Store,
    private readonly sourceId: string,
    stored: StoredChanges,
  ) {
    this.plan = stored.plan;
    this.absorb(stored);
  }

  static async load(store: Store, sourceId: string, planId: string): Promise<Ledger | null> {
    const stored = await readChanges(store, sourceId, planId, 0);
    return stored && new Ledger(store, sourceId, stored);
  }

  /** Takes in what another server has stored. */
  catchUp(): Promise<void> {
    return this.inTurn(() => this.read());
  }

  /** Stores the change that `decide` makes of the latest state. It may be asked more than once. */
  change(decide: (revision: number) => PlanChange | null): Promise<void> {
    return this.inTurn(async () => {
      for (;;) {
        await this.read();
        const revision = this.plan.revision + 1;
        const change = decide(revision);
        if (!change || (await this.commit(revision, change))) return;
      }
    });
  }

  private async read(): Promise<void> {
    const stored = await readChanges(this.store, this.sourceId, this.plan.id, this.plan.revision);
    if (stored) this.absorb(stored);
  }

  private async commit(revision: number, change: PlanChange): Promise<boolean> {
    const changedStates = [...(change.states ?? [])];
    const states = new Map([...this.states, ...changedStates]);
    const tally = this.tallyAfter(change, states);
    const plan = { ...this.plan, revision, tally, details: change.details ?? this.plan.details };
    const skipChanged = changedStates.flatMap(([id, state]) =>
      skipped(state) === skipped(this.states.get(id)) ? [] : this.byId.get(id)!,
    );
    if (!(await commitChange(this.store, this.sourceId, plan, change, skipChanged))) return false;
    this.talliedRevision = revision;
    this.absorb({
      plan,
      entries: change.entries.map((entry) => ({ ...entry, revision })),
      steps: (change.steps ?? []).map((step) => ({ revision, step })),
      states: changedStates.map(([stepId, state]) => ({ revision, stepId, state })),
    });
    return true;
  }

  private tallyAfter(change: PlanChange, states: StepStates): Tally {
    if (change.steps || this.talliedRevision !== this.plan.revision)
      return tallyOf(progressOf(change.steps ?? this.steps, states), states);
    const touched = [...(change.states?.keys() ?? [])].flatMap((id) => [
      this.byId.get(id)!,
      ...(this.followers.get(id) ?? []),
    ]);
    return retallied(this.plan.tally, [...new Set(touched)], this.states, states);
  }

  private absorb({ plan, steps, states, entries }: StoredChanges): void {
    const since = this.plan.revision;
    this.plan = plan;
    this.log = this.log.concat(entries);
    for (const { revision, step } of steps) {
      this.byId.set(step.id, step);
      this.stepsRevision = Math.max(this.stepsRevision, revision);
    }
    if (steps.length > 0) {
      this.steps = [...this.byId.values()].sort((a, b) => a.position - b.position);
      this.followers = new Map();
      for (const step of this.steps)
        for (const id of step.after) entryOf(this.followers, id, () => []).push(step);
    }
    for (const { revision, stepId, state } of states) {
      if (skipped(state) !== skipped(this.states.get(stepId))) this.skipsRevision = plan.revision;
      this.states.set(stepId, state);
      this.stateRevisions.set(stepId, revision);
    }
    this.onAdvance(since);
  }
}
