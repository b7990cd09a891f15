import type { Instant } from '../../model/time';
import type { Command } from '../../plan/commands';
import { attentionsOf, type Attention } from '../../plan/execution';
import { MAX_LANES } from '../../plan/forecast';
import { outcomeOf, type Outcome } from '../../plan/progress';
import type { StepState } from '../../plan/room-types';
import type { PlanScope, Step } from '../../plan/types';
import { Monitor } from '../../server/monitor';
import { savePlan } from '../../server/plans/plans';
import type { Room } from '../../server/plans/room';
import { parseSettings } from '../../server/settings';
import { openStore } from '../../store/store';
import { Executor } from '../executor';
import { ask, confirmRun } from './confirm';

export interface StepView extends Pick<
  Step,
  'id' | 'workflow' | 'workflowCode' | 'slot' | 'action' | 'reason' | 'instanceId'
> {
  state: StepState;
  attention: Attention | null;
}

export interface PlanView {
  id: string;
  revision: number;
  outcome: Outcome;
  steps: StepView[];
}

/** The server without its pages: the real monitor, plans and executor, and what a person does there. */
export class Desk {
  private constructor(
    readonly monitor: Monitor,
    readonly executor: Executor,
  ) {}

  static async open(environment: Record<string, string>, now: () => Instant): Promise<Desk> {
    const settings = parseSettings(environment);
    const store = await openStore(settings.storeUrl);
    const monitor = new Monitor({ settings, store: async () => store, now });
    await monitor.settle();
    return new Desk(monitor, new Executor({ store, monitor, now }));
  }

  async close(): Promise<void> {
    await this.executor.stop();
    await this.executor.rooms.close();
    await this.monitor.stop();
    await this.executor.rooms.around.store.close();
  }

  /** Null while the source cannot be read. */
  async makePlan(scope: PlanScope): Promise<string | null> {
    const snapshot = await this.monitor.snapshot(scope.span);
    return snapshot && savePlan(this.executor.rooms.around, snapshot, scope, null);
  }

  /** Reads the preview and confirms it, cautions and all. False if that was refused. */
  async confirm(planId: string, steps: string[] | 'all'): Promise<boolean> {
    return !('refused' in (await confirmRun(await this.room(planId), { steps, cap: MAX_LANES })));
  }

  /** False if it was refused. */
  async ask(planId: string, command: Command, seen: number): Promise<boolean> {
    return !('refused' in (await ask(await this.room(planId), command, seen)));
  }

  async view(planId: string): Promise<PlanView> {
    const room = await this.room(planId);
    await room.enter();
    const { plan, steps, states } = room.ledger;
    const attentions = attentionsOf(steps, states);
    const { closed, caveats } = plan.details;
    return {
      id: planId,
      revision: plan.revision,
      outcome: outcomeOf(plan.tally, room.watch(), { closed, lacks: caveats.lacks }),
      steps: steps.map(({ id, workflow, workflowCode, slot, action, reason, instanceId }) => ({
        ...{ id, workflow, workflowCode, slot, action, reason, instanceId },
        state: states.get(id) ?? {},
        attention: attentions.get(id) ?? null,
      })),
    };
  }

  private async room(planId: string): Promise<Room> {
    const room = await this.executor.rooms.of(planId);
    if (!room) throw new Error(`The plan ${planId} is lost`);
    return room;
  }
}
