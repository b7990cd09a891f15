import { DateTime } from 'luxon';
import type { RunSettings } from '../../../lib/sources/dolphinscheduler/api/start-calls';
import type { DsClient, WorkflowKey } from '../api/client';
import type { DependencyItem, TaskBody, TaskDefinition } from '../api/definition';
import { wallClock } from '../wall-clock';
import { WAREHOUSE, type TaskDesign, type WorkflowDesign } from './warehouse';
import { GLOBAL_PARAMETERS, LOCAL_PARAMETERS, type Workspace } from './workspace';

export interface DeployedWorkflow extends WorkflowKey {
  project: string;
  taskCodes: Record<string, number>;
  schedule: { id: number; crontab: string; zone: string; slot: number } | null;
}

/** The warehouse as created on one server, with the codes that the server gave it. */
export class Deployment {
  readonly workflows: Record<string, DeployedWorkflow> = {};
  private readonly projectCodes = new Map<string, number>();
  /** Lets the scenario run again on the same server. */
  private readonly suffix = Date.now().toString(36);

  constructor(
    private readonly client: DsClient,
    private readonly workspace: Workspace,
  ) {}

  get(name: string): DeployedWorkflow {
    const workflow = this.workflows[name];
    if (!workflow) throw new Error(`No workflow ${name} has been created`);
    return workflow;
  }

  scheduleOf(name: string): NonNullable<DeployedWorkflow['schedule']> {
    const { schedule } = this.get(name);
    if (!schedule) throw new Error(`${name} has no schedule`);
    return schedule;
  }

  async create(
    designs = WAREHOUSE,
    localParameters: Record<string, string> = LOCAL_PARAMETERS,
  ): Promise<void> {
    await this.client.ensureTenant();
    for (const design of designs) await this.createWorkflow(design, localParameters);
  }

  /** Gives the workflow a daily slot that first comes at `slot`. */
  async schedule(
    name: string,
    slot: number,
    zone: string,
    settings?: Partial<RunSettings>,
  ): Promise<void> {
    const workflow = this.get(name);
    const crontab = `${wallClock(slot, zone, 's m H')} * * ? *`;
    const day = DateTime.fromMillis(slot, { zone }).startOf('day');
    const id = await this.client.createSchedule(
      workflow,
      {
        crontab,
        timezoneId: zone,
        startTime: wallClock(day.toMillis(), zone),
        endTime: wallClock(day.plus({ years: 5 }).toMillis(), zone),
      },
      settings,
    );
    await this.client.putScheduleOnline(workflow, id);
    workflow.schedule = { id, crontab, zone, slot };
  }

  /** Leaves nothing that would fire tomorrow. */
  async takeOffline(): Promise<void> {
    for (const workflow of Object.values(this.workflows).toReversed()) {
      await this.client.release(workflow, 'OFFLINE');
    }
  }

  private async createWorkflow(
    design: WorkflowDesign,
    localParameters: Record<string, string>,
  ): Promise<void> {
    const project = `${design.project}_${this.suffix}`;
    const projectCode =
      this.projectCodes.get(project) ?? (await this.client.createProject(project));
    this.projectCodes.set(project, projectCode);

    const codes = await this.client.newTaskCodes(projectCode, design.tasks.length);
    const tasks = design.tasks.map((task, index): TaskDefinition => ({
      code: codes[index]!,
      name: task.name,
      body: this.bodyOf(design.name, task, localParameters),
      enabled: !task.disabled,
      retries: task.retries ?? 0,
    }));
    const definition = { name: design.name, parameters: GLOBAL_PARAMETERS, tasks };
    const key = await this.client.createWorkflow(projectCode, definition);
    await this.client.release(key, 'ONLINE');
    const taskCodes = Object.fromEntries(tasks.map((task) => [task.name, task.code]));
    this.workflows[design.name] = { ...key, project, taskCodes, schedule: null };
  }

  private bodyOf(workflow: string, task: TaskDesign, parameters: Record<string, string>): TaskBody {
    if ('calls' in task) return { kind: 'sub-workflow', workflowCode: this.get(task.calls).code };
    if ('waitsFor' in task) {
      return { kind: 'dependent', anyOf: task.waitsFor.map((target) => this.itemFor(target)) };
    }
    const script = this.workspace.script(workflow, task);
    return { kind: 'shell', script, parameters };
  }

  private itemFor(target: string): DependencyItem {
    const [name = '', task] = target.split('/');
    const { projectCode, code, taskCodes } = this.get(name);
    return { projectCode, workflowCode: code, taskCode: task ? taskCodes[task]! : 0 };
  }
}
