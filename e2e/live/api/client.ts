import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { logIn, whoAmI } from '../../../lib/sources/dolphinscheduler/api/account';
import {
  type ApiReply,
  DsApi,
  type Fields,
  type Method,
} from '../../../lib/sources/dolphinscheduler/api/client';
import {
  backfillCall,
  type Call,
  DEFAULT_RUN_SETTINGS,
  EXECUTE_TYPES,
  executeCall,
  flowWord,
  runFields,
  type RunSettings,
} from '../../../lib/sources/dolphinscheduler/api/start-calls';
import { atLeast } from '../release';
import type { LiveServer } from '../server/live-server';
import { definitionFields, type WorkflowDefinition } from './definition';

export interface WorkflowKey {
  projectCode: number;
  code: number;
}

export interface ScheduleDefinition {
  crontab: string;
  timezoneId: string;
  startTime: string;
  endTime: string;
}

const ACTIONS = { ...EXECUTE_TYPES, stop: 'STOP', pause: 'PAUSE' };
export type InstanceAction = keyof typeof ACTIONS;

const time = z.string().nullable().default(null);
const instanceSchema = z.object({
  id: z.number(),
  state: z.string(),
  commandType: z.string().nullable().default(null),
  scheduleTime: time,
  startTime: time,
  endTime: time,
  runTimes: z.number(),
});
const taskSchema = z.object({
  id: z.number(),
  name: z.string(),
  taskType: z.string(),
  state: z.string(),
  startTime: time,
  endTime: time,
});
export type ApiInstance = z.infer<typeof instanceSchema>;
export type ApiTask = z.infer<typeof taskSchema>;

const withCode = z.object({ code: z.number() });
const withId = z.object({ id: z.number() });
const TIMEOUT_MS = 60_000;
const FIRST_PAGE = { pageNo: 1, pageSize: 100 };

/** The calls that the scenario needs, spelt as each release wants them. */
export class DsClient {
  readonly version: string;
  private readonly word: string;
  private readonly usual: RunSettings;
  private api: DsApi;

  constructor(
    private readonly server: LiveServer,
    private readonly tenant: string,
  ) {
    this.version = server.version;
    this.word = flowWord(server.version);
    this.usual = { ...DEFAULT_RUN_SETTINGS, tenantCode: tenant };
    this.api = new DsApi(server.apiUrl);
  }

  async signIn(): Promise<void> {
    const { apiUrl, user, password } = this.server;
    this.api = await logIn(apiUrl, user, password, TIMEOUT_MS);
  }

  /** The reply's data; a refusal throws. */
  call(method: Method, path: string, fields: Fields = {}): Promise<unknown> {
    return this.api.call(method, path, fields, z.unknown());
  }

  /** Gives its id. */
  async ensureTenant(): Promise<number> {
    const tenants = z
      .array(z.object({ id: z.number(), tenantCode: z.string() }))
      .parse(await this.call('GET', '/tenants/list'));
    const known = tenants.find(({ tenantCode }) => tenantCode === this.tenant);
    if (known) return known.id;
    await this.call('POST', '/tenants', { tenantCode: this.tenant, queueId: 1 });
    return this.ensureTenant();
  }

  /** An ordinary user with a token. */
  async createUser(userName: string): Promise<{ id: number; password: string; token: string }> {
    const password = `a1${randomBytes(6).toString('hex')}`;
    const token = randomBytes(16).toString('hex');
    await this.call('POST', '/users/create', {
      ...{ userName, userPassword: password, email: `${userName}@example.com`, state: 1 },
      tenantId: await this.ensureTenant(),
    });
    const { id } = await whoAmI(await logIn(this.server.apiUrl, userName, password, TIMEOUT_MS));
    const expireTime = `${new Date().getFullYear() + 2}-01-01 00:00:00`;
    await this.call('POST', '/access-tokens', { userId: id, expireTime, token });
    return { id, password, token };
  }

  /** A worker group of the server's one worker, and an environment, both of that name. */
  async createPlaceToRun(
    name: string,
  ): Promise<Pick<RunSettings, 'workerGroup' | 'environmentCode'>> {
    const addresses = await this.call('GET', '/worker-groups/worker-address-list');
    await this.call('POST', '/worker-groups', { name, addrList: String(addresses) });
    const environment = { name, description: name, config: `export PLACE=${name}` };
    const workerGroups = JSON.stringify([name]);
    const code = await this.call('POST', '/environment/create', { ...environment, workerGroups });
    return { workerGroup: name, environmentCode: String(code) };
  }

  /** True once a master and a worker have registered; the API answers well before that. */
  async canRunWork(): Promise<boolean> {
    const paths = atLeast(this.version, '3.2.2') ? ['MASTER', 'WORKER'] : ['masters', 'workers'];
    const lists = await Promise.all(paths.map((p) => this.call('GET', `/monitor/${p}`)));
    return lists.every((servers) => Array.isArray(servers) && servers.length > 0);
  }

  async createProject(projectName: string): Promise<number> {
    await this.call('POST', '/projects', { projectName, description: '' });
    // 2.0 answers with the id alone, so look the code up.
    const found = await this.page('/projects', withCode, { searchVal: projectName });
    return withCode.parse(found[0]).code;
  }

  async newTaskCodes(projectCode: number, genNum: number): Promise<number[]> {
    const path = `/projects/${projectCode}/task-definition/gen-task-codes`;
    return z.array(z.number()).parse(await this.call('GET', path, { genNum }));
  }

  async createWorkflow(projectCode: number, workflow: WorkflowDefinition): Promise<WorkflowKey> {
    const path = `/projects/${projectCode}/${this.word}-definition`;
    const fields = { ...definitionFields(workflow, this.version), tenantCode: this.tenant };
    const { code } = withCode.parse(await this.call('POST', path, fields));
    return { projectCode, code };
  }

  async release(workflow: WorkflowKey, releaseState: 'ONLINE' | 'OFFLINE'): Promise<void> {
    const path = `/projects/${workflow.projectCode}/${this.word}-definition/${workflow.code}`;
    await this.call('POST', `${path}/release`, { releaseState });
  }

  async createSchedule(
    workflow: WorkflowKey,
    schedule: ScheduleDefinition,
    settings: Partial<RunSettings> = {},
  ): Promise<number> {
    const fields = {
      ...runFields(this.version, String(workflow.code), { ...this.usual, ...settings }),
      schedule: JSON.stringify(schedule),
    };
    const path = `/projects/${workflow.projectCode}/schedules`;
    return withId.parse(await this.call('POST', path, fields)).id;
  }

  async putScheduleOnline(workflow: WorkflowKey, scheduleId: number): Promise<void> {
    const path = `/projects/${workflow.projectCode}/schedules/${scheduleId}/online`;
    await this.call('POST', path);
  }

  /** A plain start. `scheduleTime` is there to show whether the release heeds it. */
  start(workflow: WorkflowKey, scheduleTime: string): Promise<ApiReply> {
    const { path, fields } = this.backfillOf(workflow, scheduleTime);
    return this.post({ path, fields: { ...fields, execType: 'START_PROCESS' } });
  }

  /** Exactly one run, at `scheduleTime` in the zone of the server's JVM. */
  backfill(workflow: WorkflowKey, scheduleTime: string): Promise<ApiReply> {
    return this.post(this.backfillOf(workflow, scheduleTime));
  }

  execute(workflow: WorkflowKey, instanceId: number, action: InstanceAction): Promise<ApiReply> {
    return this.post(
      executeCall(this.version, String(workflow.projectCode), instanceId, ACTIONS[action]),
    );
  }

  /** Oldest first. Instances started by a parent are not listed: see `childOf`. */
  async instances(workflow: WorkflowKey): Promise<ApiInstance[]> {
    const filter = this.word === 'process' ? 'processDefineCode' : 'workflowDefinitionCode';
    const path = `/projects/${workflow.projectCode}/${this.word}-instances`;
    return byId(await this.page(path, instanceSchema, { [filter]: workflow.code }));
  }

  /** Every attempt, oldest first. */
  async tasks(projectCode: number, instanceId: number): Promise<ApiTask[]> {
    const filter = { [`${this.word}InstanceId`]: instanceId };
    return byId(await this.page(`/projects/${projectCode}/task-instances`, taskSchema, filter));
  }

  /** The instance that a sub-workflow task runs; null when the server no longer links one. */
  async childOf(projectCode: number, taskId: number): Promise<ApiInstance | null> {
    const path = `/projects/${projectCode}/${this.word}-instances`;
    const link = await this.api.send('GET', `${path}/query-sub-by-parent`, { taskId });
    if (link.code !== 0) return null;
    const [id] = Object.values(z.record(z.string(), z.number()).parse(link.data));
    return instanceSchema.parse(await this.call('GET', `${path}/${id}`));
  }

  private backfillOf({ projectCode, code }: WorkflowKey, time: string): Call {
    const key = { projectCode: String(projectCode), workflowCode: String(code) };
    return backfillCall(this.version, key, time, this.usual);
  }

  private post({ path, fields }: Call): Promise<ApiReply> {
    return this.api.send('POST', path, fields);
  }

  private async page<T>(path: string, item: z.ZodType<T>, filter: Fields): Promise<T[]> {
    const data = await this.call('GET', path, { ...FIRST_PAGE, ...filter });
    return z.object({ totalList: z.array(item) }).parse(data).totalList;
  }
}

function byId<T extends { id: number }>(items: T[]): T[] {
  return items.toSorted((a, b) => a.id - b.id);
}
