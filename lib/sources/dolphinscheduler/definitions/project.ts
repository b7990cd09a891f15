import { z } from 'zod';
import { DsApiError, type DsApi } from '../api/client';
import {
  formOf,
  propertySchema,
  relationSchema,
  taskSchema,
  WORKFLOW_DEFAULTS,
  type Definition,
} from './definition';
import type { DataSourceRef } from './sql-task';

/** The most that one call hands out. */
const CODES_A_CALL = 100;
const EVERYTHING = { pageNo: 1, pageSize: 10_000 };
const CHOICES_SHOWN = 20;

const anything = z.unknown();
const named = z.object({ code: z.int(), name: z.string() });
const isOnline = z.string().transform((state) => state === 'ONLINE');

function listInText<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.preprocess((text) => JSON.parse(String(text || '[]')) ?? [], z.array(item));
}

function pageOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.object({ totalList: z.array(item) }).transform(({ totalList }) => totalList);
}

const place = z.object({ taskCode: z.coerce.string(), x: z.coerce.number(), y: z.coerce.number() });
const workflowSchema = z.object({
  name: z.string(),
  version: z.int(),
  releaseState: isOnline,
  description: z.string().nullish(),
  timeout: z.int(),
  executionType: z.string().nullish(),
  tenantCode: z.string().nullish(),
  globalParams: listInText(propertySchema),
  // An import leaves an empty entry for a task that it does not know.
  locations: listInText(place.nullable().catch(null)),
});
const scheduleSchema = z.object({
  id: z.int(),
  releaseState: isOnline,
  crontab: z.string(),
  timezoneId: z.string().nullish(),
  endTime: z.string(),
});

export type StoredSchedule = z.infer<typeof scheduleSchema>;

export interface StoredWorkflow {
  code: number;
  version: number;
  online: boolean;
  definition: Definition;
}

function choose<T extends { name: string }>(what: string, all: T[], found: T | undefined): T {
  if (found) return found;
  const names = all.map(({ name }) => name).sort();
  const shown = names.slice(0, CHOICES_SHOWN).join(', ') + (names[CHOICES_SHOWN] ? ', …' : '');
  throw new Error(`${what} The token's user can see: ${shown || 'none'}.`);
}

/** The definitions in one project, through the API of any release from 2.0 on. */
export class Project {
  private constructor(
    private readonly api: DsApi,
    private readonly root: string,
    /** 3.3 renamed `process` to `workflow`. */
    readonly word: 'process' | 'workflow',
    private readonly workflows: z.infer<typeof named>[],
  ) {}

  static async open(api: DsApi, name: string | undefined): Promise<Project> {
    const projects = await api.call('GET', '/projects/created-and-authed', {}, z.array(named));
    const { code } = choose(
      name ? `There is no project ${name}.` : 'Name the project with --project.',
      projects,
      projects.find((project) => project.name === name),
    );
    const root = `/projects/${code}`;
    const openAs = async (word: Project['word']): Promise<Project> => {
      const path = `${root}/${word}-definition/simple-list`;
      return new Project(api, root, word, await api.call('GET', path, {}, z.array(named)));
    };
    return openAs('process').catch((error: unknown) => {
      if (error instanceof DsApiError && error.problem.kind === 'http') return openAs('workflow');
      throw error;
    });
  }

  async dataSource(nameOrId: string | undefined): Promise<DataSourceRef> {
    const shape = pageOf(z.object({ id: z.int(), name: z.string(), type: z.string() }));
    const all = await this.api.call('GET', '/datasources', EVERYTHING, shape);
    return choose(
      nameOrId ? `There is no data source ${nameOrId}.` : 'Name one with --data-source.',
      all,
      all.find(({ name }) => name === nameOrId) ?? all.find(({ id }) => `${id}` === nameOrId),
    );
  }

  /** By its name, or by the one that an import gave it. */
  async find(name: string): Promise<StoredWorkflow | null> {
    const exact = this.workflows.filter((it) => it.name === name);
    const imported = this.workflows.filter(
      (it) => it.name.replace(/(\(\d+\))?_import_\d+$/, '') === name,
    );
    const found = exact.length > 0 ? exact : imported;
    if (found.length > 1) {
      const names = found.map((it) => it.name).join(', ');
      throw new Error(`${name} was imported more than once. Choose one with --name: ${names}.`);
    }
    return found[0] ? this.read(found[0].code) : null;
  }

  async read(code: number): Promise<StoredWorkflow> {
    const shape = z.preprocess(
      (data: Record<string, unknown> | null) => ({
        workflow: data?.[`${this.word}Definition`],
        relations: data?.[`${this.word}TaskRelationList`],
        tasks: data?.taskDefinitionList,
      }),
      z.object({
        workflow: workflowSchema,
        relations: z.array(relationSchema),
        tasks: z.array(taskSchema),
      }),
    );
    const { workflow, relations, tasks } = await this.api.call('GET', this.path(code), {}, shape);
    const places = workflow.locations.filter((it) => it !== null);
    const definition: Definition = {
      name: workflow.name,
      description: workflow.description ?? WORKFLOW_DEFAULTS.description,
      timeout: workflow.timeout,
      executionType: workflow.executionType ?? WORKFLOW_DEFAULTS.executionType,
      tenantCode: workflow.tenantCode ?? WORKFLOW_DEFAULTS.tenantCode,
      globalParams: workflow.globalParams,
      locations: new Map(places.map(({ taskCode, x, y }) => [taskCode, { x, y }])),
      tasks,
      relations,
    };
    return { code, version: workflow.version, online: workflow.releaseState, definition };
  }

  async newCodes(count: number): Promise<number[]> {
    const path = `${this.root}/task-definition/gen-task-codes`;
    const codes: number[] = [];
    while (codes.length < count) {
      const genNum = Math.min(CODES_A_CALL, count - codes.length);
      codes.push(...(await this.api.call('GET', path, { genNum }, z.array(z.int()).min(1))));
    }
    return codes;
  }

  async create(definition: Definition): Promise<void> {
    await this.api.call('POST', this.path(), formOf(definition), anything);
  }

  /** It must be offline. The server itself puts it back, in case its reply never arrives. */
  async update({ code, online }: StoredWorkflow, definition: Definition): Promise<void> {
    const form = { ...formOf(definition), releaseState: online ? 'ONLINE' : 'OFFLINE' };
    await this.api.call('PUT', this.path(code), form, anything);
  }

  /** Going offline takes the schedule along. Coming online does not. */
  async release(code: number, releaseState: 'ONLINE' | 'OFFLINE'): Promise<void> {
    await this.api.call('POST', `${this.path(code)}/release`, { releaseState }, anything);
  }

  async onlineSchedules(code: number): Promise<StoredSchedule[]> {
    const filter = { ...EVERYTHING, [`${this.word}DefinitionCode`]: code };
    const all = await this.api.call(
      'GET',
      `${this.root}/schedules`,
      filter,
      pageOf(scheduleSchema),
    );
    return all.filter(({ releaseState }) => releaseState);
  }

  async putScheduleOnline(id: number): Promise<void> {
    await this.api.call('POST', `${this.root}/schedules/${id}/online`, {}, anything);
  }

  /** Only the releases that need a master to put a schedule online answer at this address. */
  async lacksMaster(): Promise<boolean> {
    const reply = await this.api.send('GET', '/monitor/masters').catch(() => null);
    return Array.isArray(reply?.data) && reply.data.length === 0;
  }

  private path(code?: number): string {
    return `${this.root}/${this.word}-definition${code === undefined ? '' : `/${code}`}`;
  }
}
