import { accepted, type ApiReply } from '../../../lib/sources/dolphinscheduler/api/client';
import type { ApiInstance, DsClient, InstanceAction } from '../api/client';
import type { Database } from '../database';
import type { LiveServer } from '../server/live-server';
import { waitUntil } from '../wait';
import { wallClock } from '../wall-clock';
import { Deployment } from './deployment';
import { observeInstances, type Truth } from './truth';
import { Workspace } from './workspace';

/** What the phases act on, and the moves that they share. */
export class Stage {
  readonly workspace = new Workspace();
  readonly deployment: Deployment;
  private replies: Record<string, ApiReply> = {};
  private instances: Truth['instances'] = {};
  private serverIsUp = true;

  constructor(
    readonly server: LiveServer,
    readonly client: DsClient,
    readonly database: Database,
  ) {
    this.deployment = new Deployment(client, this.workspace);
  }

  async connect(): Promise<void> {
    let failure: unknown;
    const ready = async (): Promise<boolean> => {
      try {
        await this.client.signIn();
        return await this.client.canRunWork();
      } catch (error) {
        failure = error;
        return false;
      }
    };
    await waitUntil('DolphinScheduler is ready', ready, 300).catch((error: Error) => {
      throw new Error(error.message, { cause: failure });
    });
    this.serverIsUp = true;
  }

  async stopServer(): Promise<void> {
    await this.server.control?.stop();
    this.serverIsUp = false;
  }

  async observe(): Promise<Truth> {
    // With the server down nothing runs, so what it last said still holds.
    if (this.serverIsUp) this.instances = await observeInstances(this.client, this.deployment);
    const { workspace, instances } = this;
    return { instances, tables: workspace.tables(), journal: workspace.journal() };
  }

  /** The replies to commands since the last call, by what was asked. */
  takeReplies(): Record<string, ApiReply> {
    const { replies } = this;
    this.replies = {};
    return replies;
  }

  async latest(name: string): Promise<ApiInstance | undefined> {
    return (await this.client.instances(this.deployment.get(name))).at(-1);
  }

  async reaches(name: string, ...states: string[]): Promise<void> {
    await waitUntil(`${name} is in ${states.join(' or ')}`, async () => {
      return states.includes((await this.latest(name))?.state ?? '');
    });
  }

  /** The old result stays on show for a while after a command, so wait for a new attempt. */
  async repeat(name: string, action: InstanceAction): Promise<void> {
    const before = await this.lastTaskId(name);
    accepted(await this.ask(name, action));
    await waitUntil(
      `${name} has a new attempt`,
      async () => (await this.lastTaskId(name)) > before,
    );
  }

  /** Sends a command for the workflow's latest instance; the server may refuse it. */
  async ask(name: string, action: InstanceAction): Promise<ApiReply> {
    const instance = await this.latest(name);
    if (!instance) throw new Error(`${name} has no instance to ${action}`);
    const reply = await this.client.execute(this.deployment.get(name), instance.id, action);
    this.replies[`${action} ${name}`] = reply;
    return reply;
  }

  /** Starts a new instance and waits for it to succeed. */
  async launch(name: string, how: 'start' | 'backfill', scheduleTime: number): Promise<void> {
    const before = (await this.latest(name))?.id;
    const digits = wallClock(scheduleTime, this.server.jvmZone);
    const reply = await this.client[how](this.deployment.get(name), digits);
    this.replies[`${how} ${name}`] = accepted(reply);
    await waitUntil(`${name} has started`, async () => (await this.latest(name))?.id !== before);
    await this.reaches(name, 'SUCCESS');
  }

  async taskIsRunning(name: string, task: string): Promise<void> {
    await waitUntil(`${name}/${task} is running`, async () => {
      const attempts = await this.attempts(name);
      return attempts.some((one) => one.name === task && one.state === 'RUNNING_EXECUTION');
    });
  }

  private async attempts(name: string): ReturnType<DsClient['tasks']> {
    const instance = await this.latest(name);
    return instance ? this.client.tasks(this.deployment.get(name).projectCode, instance.id) : [];
  }

  private async lastTaskId(name: string): Promise<number> {
    return (await this.attempts(name)).at(-1)?.id ?? 0;
  }
}
