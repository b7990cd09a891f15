import { dataSourcesOf } from '../graph/data-sources';
import { isInFlight } from '../model/dispatch';
import type { Instant } from '../model/time';
import { awaitsUnlisted, mayStart, nextSteps, type Situation } from '../plan/next-steps';
import { adviceFor, unmet } from '../plan/progress';
import type { Execution, Hindrance, SavedStep } from '../plan/room-types';
import { log } from '../server/log';
import type { Judgement, Room } from '../server/plans/room';
import { isExecutable } from '../server/plans/rows';
import type { Order } from '../sources/commander';
import type { Dispatch } from '../store/dispatches';
import { scopeOf, type Dispatcher, type Outcome } from './dispatch';
import { lastEndOf } from './sighting';
import type { Timings } from './timings';

/** What one look at the store found, and what has been sent since. */
export interface Round {
  /** The last that was taken. A start by another replica meanwhile makes this round's next one fail. */
  turn: number;
  dispatches: Dispatch[];
  /** Nothing more may be sent in it. */
  over: boolean;
  onReply(replied: Promise<Dispatch>): void;
}

/** Starts the steps of one plan that are confirmed and ready. */
export class Starter {
  /** By step id. */
  private readonly hinderedAt = new Map<string, Instant>();

  constructor(
    private readonly room: Room,
    private readonly dispatcher: Dispatcher,
    private readonly timings: Timings,
  ) {}

  /** Gives what stood in the way of the steps that it tried. */
  async start(round: Round): Promise<Map<string, Hindrance>> {
    const { room } = this;
    const hindrances = new Map<string, Hindrance>();
    const [execution, judgement] = [this.running(), room.judgement()];
    if (!execution || !judgement) return hindrances;
    const steps = nextSteps(this.situation(round, judgement), {
      lanes: room.ledger.plan.details.lanes,
      cap: execution.cap,
      dataSourcesOf: (code) => dataSourcesOf(judgement.snapshot.graph, code),
      deadlines: room.watch().outlook?.deadlines ?? {},
      now: room.around.now(),
    });
    for (const step of steps) {
      if (round.over) break;
      const hindrance = await this.startStep(step, round, judgement);
      if (!hindrance) continue;
      hindrances.set(step.id, hindrance);
      this.hinderedAt.set(step.id, room.around.now());
    }
    return hindrances;
  }

  private running(): Execution | null {
    const { execution, closed } = this.room.ledger.plan.details;
    const ours = execution?.scope === scopeOf(this.room.around.monitor);
    return ours && execution.active && !execution.paused && !closed ? execution : null;
  }

  private situation({ dispatches }: Round, { drafted }: Judgement): Situation<SavedStep> {
    const { ledger, around } = this.room;
    const { states, plan, steps } = ledger;
    const { monitor } = around;
    const recent = (at = -Infinity): boolean => around.now() - at < this.timings.retryAfter;
    const sourceOf = (step: SavedStep): string | undefined =>
      monitor.statusOf(step.workflowCode)?.id;
    const outOfReach = new Set(
      steps.flatMap((step) => {
        const launch = states.get(step.id)?.launch;
        return launch?.state === 'unreachable' && recent(launch.at) ? sourceOf(step) : [];
      }),
    );
    const additions = new Set(drafted.additions.map(({ id }) => id));
    const awaitsAddition = ({ id }: SavedStep): boolean => {
      const latest = drafted.current.get(id);
      return latest !== undefined && unmet(latest, (before) => !additions.has(before)).length > 0;
    };
    return {
      ...{ steps, byId: ledger.byId, states },
      flights: dispatches
        // Nobody will see the end of a run whose source is no longer configured.
        .filter(({ state, order }) => isInFlight(state) && monitor.statusOf(order.workflowCode))
        .map(({ runId, order, planId }) => ({
          runId,
          workflowCode: order.workflowCode,
          own: planId === plan.id,
        })),
      isFresh: (code) => monitor.statusOf(code)?.fresh ?? false,
      mustWait: (step) =>
        !isExecutable(monitor, step) ||
        outOfReach.has(sourceOf(step)) ||
        awaitsAddition(step) ||
        (states.get(step.id)?.hindrance !== undefined && recent(this.hinderedAt.get(step.id))),
    };
  }

  private async startStep(
    step: SavedStep,
    round: Round,
    judgement: Judgement,
  ): Promise<Hindrance | null> {
    if (awaitsUnlisted(step, this.room.ledger, judgement.drafted.current)) return 'upstream';
    const outcome = await this.dispatch(step, round, judgement).catch((error: Error) => {
      log.warn({ run: step.id }, `A step could not be started: ${error.message}`);
      return null;
    });
    switch (outcome?.kind) {
      case undefined:
        return 'unreadable';
      case 'obstacle':
        return outcome.obstacle;
      case 'taken': {
        const { state } = outcome.dispatch;
        return state === 'doubtful' ? state : state === 'ended' ? 'changed' : 'under-way';
      }
      case 'not-sent':
        round.over = true;
        return null;
      case 'sent':
        round.turn += 1;
        round.dispatches.push(outcome.dispatch);
        round.onReply(outcome.replied);
        return null;
    }
  }

  private async dispatch(step: SavedStep, round: Round, judgement: Judgement): Promise<Outcome> {
    const { room } = this;
    const { ledger } = room;
    const state = ledger.states.get(step.id)!;
    if (!state.confirmed) return { kind: 'not-sent' };
    const { action, instanceId } = adviceFor(step, state);
    const { workflowCode, slot } = step;
    const lastEndedAt = lastEndOf(judgement.snapshot.runById(step.id));
    return this.dispatcher.dispatch({
      runId: step.id,
      order: { action: action as Order['action'], workflowCode, slot, instanceId, lastEndedAt },
      by: state.confirmed.by,
      plan: { planId: ledger.plan.id, confirmedIn: state.confirmed.revision, turn: round.turn + 1 },
      stillWanted: async () => {
        await room.enter();
        const latest = room.judgement();
        if (round.over || !latest || !this.running()) return false;
        const unchanged = ledger.states.get(step.id) === state;
        return unchanged && mayStart(ledger.byId.get(step.id)!, this.situation(round, latest));
      },
    });
  }
}
