import { gzipSync } from 'node:zlib';
import { SECOND, type Instant } from '../../../model/time';
import { connect, type Connection } from '../../dolphinscheduler/demo/connection';
import { tableStatements } from './tables';

export const STATUS = {
  queued: 20,
  running: 30,
  paused: 40,
  succeeded: 50,
  killed: 60,
  failed: 70,
};
const JOB_TIME = 10 * SECOND;

export interface JobSpec {
  id: string;
  command?: string;
  /** By default, the job before it. */
  after?: string[];
  /** The id of a flow of the same project. */
  embeds?: string;
  type?: string;
  properties?: Record<string, string>;
}

type Disabled = string | { id: string; children: Disabled[] };

export interface ExecutionOptions {
  flowParameters?: Record<string, string>;
  disabled?: Disabled[];
  [other: string]: unknown;
}

export interface ScheduleSpec {
  cron?: string;
  period?: string;
  /** When it was made, and its first check unless `first` is given. */
  since: Instant;
  first?: Instant;
  next?: Instant;
  status?: string;
  options?: ExecutionOptions;
}

export interface Start {
  user?: string;
  source?: 'schedule' | 'adhoc';
  options?: ExecutionOptions;
}

interface Project {
  id: number;
  version: number;
  flows: Record<string, JobSpec[]>;
}

interface Live extends Start {
  project: Project;
  flow: string;
  at: Instant;
}

/**
 * A stand-in for Azkaban: its tables on a real database, and a scheduler that writes them. It spells
 * blobs and codes by itself, so that it checks the product's spelling and does not share it.
 */
export class StandInAzkaban {
  readonly projects = new Map<string, Project>();
  /** Executions that have not ended, by id. */
  readonly live = new Map<number, Live>();
  readonly locked = new Set<string>();
  private readonly triggers = new Map<string, { id: number; spec: ScheduleSpec }>();
  private lastId = 0;

  private constructor(
    readonly url: string,
    readonly db: Connection,
    readonly version: '3' | '4',
  ) {}

  static async create(url: string, version: '3' | '4' = '4'): Promise<StandInAzkaban> {
    const db = await connect(url);
    for (const statement of tableStatements(db.engine, version)) await db.run(statement);
    return new StandInAzkaban(url, db, version);
  }

  async put(table: string, row: Record<string, unknown>): Promise<void> {
    const literal = (value: unknown): string => {
      if (value instanceof Uint8Array) return `x'${Buffer.from(value).toString('hex')}'`;
      return typeof value === 'string' ? this.db.quote(value) : String(value ?? 'NULL');
    };
    await this.db.run(
      `REPLACE INTO ${table} (${Object.keys(row)}) VALUES (${Object.values(row).map(literal)})`,
    );
  }

  /** A new version. With `yaml` it is Flow 2.0, whose commands are only in those files. */
  async upload(
    name: string,
    flows: Project['flows'],
    more: { yaml?: Record<string, string>; shared?: Record<string, string> } = {},
  ): Promise<Project> {
    const { id = this.projects.size + 1, version: last = 0 } = this.projects.get(name) ?? {};
    const project = { id, version: last + 1, flows };
    this.projects.set(name, project);
    await this.put('projects', { id, name, active: 1, version: project.version });
    for (const flow of Object.keys(flows)) await this.writeFlow(name, flow);
    for (const [flow_name, text] of Object.entries(more.yaml ?? {})) {
      const key = { project_id: id, project_version: project.version, flow_name, flow_version: 1 };
      await this.put('project_flow_files', { ...key, flow_file: Buffer.from(text) });
    }
    if (more.shared) await this.writeProperties(name, 'shared.properties', more.shared);
    for (const job of more.yaml ? [] : Object.values(flows).flat()) {
      const { type = 'command', command, properties } = job;
      await this.writeProperties(name, `jobs/${job.id}.job`, { type, command, ...properties });
    }
    return project;
  }

  async writeProperties(project: string, name: string, properties: object): Promise<void> {
    const { id: project_id, version } = this.projects.get(project)!;
    const property = Buffer.from(JSON.stringify(properties));
    await this.put('project_properties', { project_id, version, name, encoding_type: 1, property });
  }

  async lock(project: string, flow: string): Promise<void> {
    this.locked.add(`${project}/${flow}`);
    await this.writeFlow(project, flow);
  }

  async schedule(
    project: string,
    flow: string,
    spec: ScheduleSpec,
    at = spec.since,
  ): Promise<void> {
    const { id = this.triggers.size + 1 } = this.triggers.get(`${project}/${flow}`) ?? {};
    this.triggers.set(`${project}/${flow}`, { id, spec });
    const { cron = null, period = 'null', since, first = since, next = 2e12 } = spec;
    const checker = (name: string, more: object): object => ({
      checkers: [
        {
          type: 'BasicTimeChecker',
          checkerJson: { id: name, timezone: 'Asia/Shanghai', firstCheckTime: `${first}`, ...more },
        },
      ],
    });
    const actionJson = {
      ...{ projectId: `${this.projects.get(project)!.id}`, projectName: project, flowName: flow },
      submitUser: 'etl',
      executionOptions: { flowParameters: {}, disabled: [], pipelineLevel: null, ...spec.options },
    };
    const data = packed({
      ...{ status: spec.status ?? 'READY', submitTime: `${since}`, resetOnTrigger: 'true' },
      triggerCondition: checker('BasicTimeChecker_1', {
        ...{ cronExpression: cron, period, nextCheckTime: `${next}` },
      }),
      expireCondition: checker('EndTimeChecker_1', { nextCheckTime: '2524608000000' }),
      actions: [{ type: 'ExecuteFlowAction', actionJson }],
    });
    const row = { trigger_id: id, trigger_source: 'SimpleTimeTrigger', modify_time: at };
    await this.put('triggers', { ...row, enc_type: 2, data });
  }

  /** The schedule's own start, at the scan after its slot. */
  async fire(
    project: string,
    flow: string,
    slot: Instant,
    failing: string[] = [],
  ): Promise<number> {
    const { options } = this.triggers.get(`${project}/${flow}`)!.spec;
    const start = { user: 'etl', source: 'schedule', options } as const;
    return this.run(project, flow, slot + 20 * SECOND, start, failing);
  }

  async run(
    project: string,
    flow: string,
    at: Instant,
    start: Start = {},
    failing: string[] = [],
  ): Promise<number> {
    const id = await this.submit(project, flow, at, start);
    await this.finish(id, failing);
    return id;
  }

  async submit(name: string, flow: string, at: Instant, start: Start = {}): Promise<number> {
    const [id, project] = [++this.lastId, this.projects.get(name)!];
    this.live.set(id, { ...start, project, flow, at });
    await this.put('execution_flows', {
      ...{ exec_id: id, project_id: project.id, version: project.version, flow_id: flow },
      ...{ status: STATUS.running, submit_user: start.user ?? 'analyst' },
      ...{ submit_time: at, update_time: at, start_time: at + SECOND, end_time: -1, enc_type: 2 },
      flow_data: packed({ executionId: id, executionOptions: start.options ?? {} }),
      ...(this.version === '4' && { execution_source: start.source ?? 'adhoc' }),
    });
    return id;
  }

  /** Runs its jobs one after another, up to the first of `failing`. Gives the ids of those that ran. */
  async finish(id: number, failing: string[] = []): Promise<string[]> {
    const { project, flow, at, options } = this.live.get(id)!;
    const ran: string[] = [];
    let [clock, failed] = [at + SECOND, false];
    const runFlow = async (name: string, path: string[], disabled: Disabled[]): Promise<void> => {
      for (const job of project.flows[name]!) {
        if (failed || disabled.includes(job.id)) continue;
        if (job.embeds) {
          const inner = disabled.flatMap((it) =>
            typeof it !== 'string' && it.id === job.id ? it.children : [],
          );
          await runFlow(job.embeds, [...path, `${job.id}:${job.embeds}`], inner);
          continue;
        }
        ran.push(job.id);
        failed = failing.includes(job.id);
        await this.put('execution_jobs', {
          ...{ exec_id: id, job_id: job.id, attempt: 0, start_time: clock },
          flow_id: this.version === '3' ? path.join() : path.at(-1),
          ...{ end_time: (clock += JOB_TIME), status: failed ? STATUS.failed : STATUS.succeeded },
        });
      }
    };
    await runFlow(flow, [flow], options?.disabled ?? []);
    this.live.delete(id);
    await this.update(
      id,
      `status = ${failed ? STATUS.failed : STATUS.succeeded}, end_time = ${clock}`,
    );
    return ran;
  }

  async update(id: number, assignments: string): Promise<void> {
    await this.db.run(`UPDATE execution_flows SET ${assignments} WHERE exec_id = ${id}`);
  }

  private async writeFlow(project: string, flow_id: string): Promise<void> {
    const { id: project_id, version, flows } = this.projects.get(project)!;
    const jobs = flows[flow_id]!;
    const json = packed({
      ...{ id: flow_id, props: [{ source: 'shared.properties' }] },
      embeddedFlow: flow_id.includes(':'),
      isLocked: this.locked.has(`${project}/${flow_id}`),
      // Azkaban keeps them in a hash map.
      nodes: jobs.toReversed().map(({ id, embeds, type = 'command' }) => ({
        ...{ id, jobSource: `jobs/${id}.job`, propSource: 'shared.properties' },
        ...(embeds ? { jobType: 'flow', embeddedFlowId: embeds } : { jobType: type }),
      })),
      edges: jobs.flatMap(({ id, after }, index) =>
        (after ?? (index > 0 ? [jobs[index - 1]!.id] : [])).map((source) => ({
          source,
          target: id,
        })),
      ),
    });
    await this.put('project_flows', { project_id, version, flow_id, encoding_type: 2, json });
  }
}

function packed(value: object): Buffer {
  return gzipSync(JSON.stringify(value));
}
