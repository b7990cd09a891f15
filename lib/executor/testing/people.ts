import type { Span } from '../../model/time';
import type { Command } from '../../plan/commands';
import { isVerified } from '../../plan/progress';
import type { PlanScope } from '../../plan/types';
import type { Random } from '../../sources/dolphinscheduler/demo/random';
import type { Repair } from '../../sources/dolphinscheduler/demo/simulation';
import type { Warehouse } from '../../sources/dolphinscheduler/demo/warehouse/types';
import { upstreamsOf } from './broken-projects';
import type { PlanView, StepView } from './desk';
import type { Replica } from './replica';
import type { UnreliableScheduler } from './unreliable-scheduler';

interface Assignment {
  scope: PlanScope;
  id?: string;
  confirmed?: boolean;
  closed?: boolean;
  view?: PlanView;
}

const BY_HAND_CHANCE = 0.2;
const LOOK_CHANCE = 0.5;
const PROJECTS_PER_SECOND_PLAN = 6;
const PLANS_MADE_AT_ONCE = 12;

/**
 * They make and confirm plans, do some steps by hand and tick them, and answer the executor's
 * questions. What a server did not acknowledge, they do again.
 */
export class People {
  readonly assignments: Assignment[] = [];
  /** `plan step` for each tick that a server acknowledged. */
  readonly ticks = new Set<string>();
  /** Workflow codes. */
  private readonly byHand: Set<string>;
  private readonly startedByHand = new Set<string>();

  constructor(
    private readonly warehouse: Warehouse,
    span: Span,
    private readonly scheduler: UnreliableScheduler,
    private readonly random: Random,
    private readonly count: (event: string) => void,
  ) {
    const { workflows, projects } = warehouse;
    const codes = workflows.map(({ code }) => String(code));
    this.byHand = new Set(codes.filter(() => random.chance(BY_HAND_CHANCE)));
    for (const [index, project] of projects.entries()) {
      const scope = { span, projects: [project.name] };
      this.assignments.push({ scope });
      if (index % PROJECTS_PER_SECOND_PLAN !== 0) continue;
      // Somebody else runs a plan for one report, with steps that the first plan has too.
      const { code } = workflows.findLast((workflow) => workflow.project === project)!;
      this.assignments.push({ scope: { ...scope, target: String(code) } });
    }
  }

  get open(): Assignment[] {
    return this.assignments.filter(({ closed }) => !closed);
  }

  async act(server: () => Replica): Promise<void> {
    const repaired = await this.scheduler.repairedAt();
    const unmade = this.open.filter(({ id }) => !id).slice(0, PLANS_MADE_AT_ONCE);
    const made = this.open.filter(({ id }) => id && this.random.chance(LOOK_CHANCE));
    await Promise.all([...made, ...unmade].map((it) => this.workOn(it, server(), repaired)));
  }

  private async workOn(
    assignment: Assignment,
    server: Replica,
    repaired: ReadonlyMap<string, unknown>,
  ): Promise<void> {
    assignment.id ??= (await server.call('makePlan', assignment.scope)) ?? undefined;
    const view = assignment.id && (await server.call('view', assignment.id));
    if (!view) return;
    assignment.view = view;
    const ask = (command: Command): Promise<boolean | undefined> =>
      server.call('ask', view.id, command, view.revision);
    if (view.outcome === 'all-clear' || view.outcome === 'closed') {
      assignment.closed = await ask({ kind: 'close' });
      return;
    }

    const own = view.steps.filter(({ workflowCode }) => this.byHand.has(workflowCode));
    const others = view.steps.filter((step) => !own.includes(step));
    const toConfirm = others
      .filter(({ attention }) => !assignment.confirmed || attention === 'not-started')
      .map(({ id }) => id);
    if (toConfirm.length > 0 && (await server.call('confirm', view.id, toConfirm))) {
      assignment.confirmed = true;
    }
    for (const { id, workflowCode, attention } of others) {
      if (attention !== 'doubtful') continue;
      // They say that it did not start only when that is true, and will stay true.
      const started = this.scheduler.taken.some((it) => it.workflowCode === workflowCode);
      if (started || this.scheduler.expects(workflowCode)) continue;
      if (await ask({ kind: 'send-again', stepIds: [id] })) this.count('question answered');
    }
    for (const step of own) {
      const tick = `${view.id} ${step.id}`;
      // Ticked before the work is done, so the executor must not take a tick's word for it.
      if (this.ticks.has(tick)) await this.startByHand(step, repaired);
      else if (!isVerified(step.state) && !this.startedByHand.has(step.workflowCode)) {
        if (await ask({ kind: 'tick', stepIds: [step.id] })) this.ticks.add(tick);
      }
    }
  }

  private async startByHand(step: StepView, repaired: ReadonlyMap<string, unknown>): Promise<void> {
    const workflow = this.warehouse.workflows.find(
      ({ code }) => String(code) === step.workflowCode,
    );
    const ready = upstreamsOf(workflow!).every(({ code }) => repaired.has(String(code)));
    if (!ready || this.startedByHand.has(step.workflowCode)) return;
    this.startedByHand.add(step.workflowCode);
    await this.scheduler.perform({ ...step, action: step.action as Repair['action'] });
  }
}
