import { applyCommand, type StepVerb } from '../plan/commands';
import { adviceFor, outcomeOf, progressOf, tallyOf } from '../plan/progress';
import { redraft, withAdditions } from '../plan/redraft';
import { atOnce } from '../model/work';
import { Comparison } from '../plan/review';
import type { LogEntry, Outlook, SavedStep, StepState } from '../plan/room-types';
import type { PlanScope } from '../plan/types';
import { at, World } from './world';

/** `a` loads at 01:00, `b` reads it at 02:00 and `c` reads that at 03:00, trusting the clock. */
export function chainWorld(): World {
  return new World()
    .workflow('a', { cron: '01:00', writes: ['ods.a'] })
    .workflow('b', { cron: '02:00', reads: ['ods.a'], writes: ['dwd.b'] })
    .workflow('c', { cron: '03:00', reads: ['dwd.b'], writes: ['ads.c'] });
}

/** A plan over a hand-written world, worked through the pure functions with no store. */
export class WorkedPlan {
  steps: SavedStep[];
  readonly states = new Map<string, StepState>();
  readonly log: LogEntry[] = [];
  private readonly scope: PlanScope;

  constructor(
    readonly world: World,
    scope: Partial<PlanScope> = {},
  ) {
    const draft = world.plan(scope);
    this.scope = draft.scope;
    this.steps = draft.steps.map((step, position) => ({ ...step, position, addedAt: world.now }));
    world.decide({ marked: new Map(draft.marks.map((id) => [id, world.now])) });
    this.review();
  }

  redraft() {
    return redraft(this.world.snapshot(), this.scope, this.steps);
  }

  review(time?: string): this {
    if (time) this.world.now = at(time);
    const comparison = new Comparison(this.steps, this.world.snapshot(), this.redraft().current);
    const { states, entries } = atOnce(comparison.changeOf(this.states));
    states.forEach((state, id) => this.states.set(id, state));
    this.log.push(...entries);
    return this;
  }

  add(): this {
    this.steps = withAdditions(this.steps, this.redraft(), this.world.now);
    return this.review();
  }

  /** Does it to every step of those workflows. */
  act(kind: StepVerb, ...workflows: string[]): this {
    const stepIds = this.steps
      .filter((step) => workflows.includes(step.workflow))
      .map(({ id }) => id);
    const request = { id: kind, seen: 1, command: { kind, stepIds, text: 'because' } };
    const stamp = { by: 'on-call', at: this.world.now, revision: 1 };
    const byId = new Map(this.steps.map((step) => [step.id, step]));
    applyCommand(request, stamp, byId, this.states).states.forEach((state, id) =>
      this.states.set(id, state),
    );
    const skipped = [...this.states].filter(([, { mark }]) => mark?.kind === 'skip');
    this.world.decide({ accepted: new Map(skipped.map(([id, { mark }]) => [id, mark!.at])) });
    return this.review();
  }

  /** `'a ready'`, in checklist order. */
  phases(): string[] {
    const progress = progressOf(this.steps, this.states);
    return this.steps.map(({ id, workflow }) => `${workflow} ${progress.get(id)!.phase}`);
  }

  /** The workflow's first step, as it stands. */
  of(workflow: string) {
    const step = this.steps.find((each) => each.workflow === workflow)!;
    const state = this.states.get(step.id) ?? {};
    return {
      ...state,
      ...adviceFor(step, state),
      ...progressOf(this.steps, this.states).get(step.id)!,
    };
  }

  outcome(fresh = true) {
    const tally = tallyOf(progressOf(this.steps, this.states), this.states);
    const { additions, caveats } = this.redraft();
    const { unknownSlots } = caveats;
    const outlook = { additions: { count: additions.length }, unknownSlots } as Outlook;
    return outcomeOf(tally, { fresh, outlook }, { closed: null, lacks: this.world.lacks });
  }
}
