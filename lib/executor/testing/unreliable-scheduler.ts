import pLimit from 'p-limit';
import { onTestFinished } from 'vitest';
import { SECOND, type Instant } from '../../model/time';
import { EXECUTE_TYPES } from '../../sources/dolphinscheduler/api/start-calls';
import { COMMAND, STATE } from '../../sources/dolphinscheduler/codes';
import { openDsDatabase, type DsDatabase } from '../../sources/dolphinscheduler/demo/ds-database';
import type { DsVersion } from '../../sources/dolphinscheduler/demo/ds-schema';
import type { Random } from '../../sources/dolphinscheduler/demo/random';
import { Simulation, type Repair } from '../../sources/dolphinscheduler/demo/simulation';
import type { Warehouse } from '../../sources/dolphinscheduler/demo/warehouse/types';
import { relayTo } from '../../sources/dolphinscheduler/testing/server-access';
import { StandInApi, type Answer } from '../../sources/dolphinscheduler/testing/stand-in-api';
import { instantIn } from '../../sources/sql';
import { createTestDatabase } from '../../testing/databases';

/** These strike once in each episode, each at a start of its own: they hold every plan up. */
export const HEAVY_FAULTS = [
  'kill -9 before the start',
  'kill -9 after the start',
  'kill -9, and the request arrives late',
  'database gone after the start',
  'API down after the start',
  'no master',
] as const;
export const LIGHT_FAULTS = [
  'request lost',
  'reply lost',
  'request arrives late',
  'error in HTTP 200, not started',
  'error in HTTP 200, started',
  'HTTP 504, started',
  'refused',
  'accepted, then thrown away',
] as const;
type Fault = (typeof HEAVY_FAULTS | typeof LIGHT_FAULTS)[number];

const TOKEN = 'fault-test-token';
const LIGHT_FAULT_CHANCE = 0.35;
const FIRST_LOST_COMMAND_ID = 1_000_000;

export interface SchedulerOptions {
  version: DsVersion;
  zone: string;
  now: Instant;
  warehouse: Warehouse;
  random: Random;
  /** Kills the servers, whose call is waiting for its reply. */
  kill(): Promise<void>;
  count(event: string): void;
}

export interface Taken extends Repair {
  at: Instant;
}

/** The simulated scheduler on PostgreSQL, behind a stand-in API and a network that both misbehave. */
export class UnreliableScheduler {
  /** Every start that reached it, by hand or through the API, in order. */
  readonly taken: Taken[] = [];
  now: Instant;
  private readonly inTurn = pLimit(1);
  private readonly heavy = new Map<number, Fault>();
  private later: { at: Instant; workflowCode?: string; happen(): Promise<unknown> }[] = [];
  private requests = 0;
  private api!: StandInApi;

  private constructor(
    private readonly options: SchedulerOptions,
    private readonly db: DsDatabase,
    private readonly simulation: Simulation,
    private readonly network: Awaited<ReturnType<typeof relayTo>>,
  ) {
    const { now, random, warehouse } = options;
    this.now = now;
    while (this.heavy.size < HEAVY_FAULTS.length) {
      const request = random.int(1, Math.floor(warehouse.workflows.length * 0.7));
      if (!this.heavy.has(request)) this.heavy.set(request, HEAVY_FAULTS[this.heavy.size]!);
    }
  }

  static async start(options: SchedulerOptions): Promise<UnreliableScheduler> {
    const { version, zone, now, warehouse } = options;
    const { url, drop } = await createTestDatabase('postgresql');
    onTestFinished(drop);
    const db = await openDsDatabase(url, version, zone);
    onTestFinished(() => db.close());
    const simulation = new Simulation(
      db,
      { size: 0, seed: 1, now, days: 1, outage: true, warehouse },
      true,
    );
    await simulation.install();
    await simulation.advanceTo(now);

    const scheduler = new UnreliableScheduler(options, db, simulation, await relayTo(url));
    const api = (scheduler.api = await StandInApi.start({
      ...{ url, version, zone },
      users: [{ name: 'robot', token: TOKEN, admin: true, timeZone: 'America/New_York' }],
      perform: (repair) => scheduler.perform(repair),
    }));
    onTestFinished(() => api.close());
    api.fault = (start, take) => scheduler.misbehave(start, take);
    return scheduler;
  }

  get environment(): Record<string, string> {
    return {
      RERUNWAY_SOURCE: this.network.url,
      RERUNWAY_SOURCE_ZONE: this.options.zone,
      RERUNWAY_SOURCE_API: this.api.url,
      RERUNWAY_SOURCE_TOKEN: TOKEN,
      RERUNWAY_EXECUTE: 'on',
    };
  }

  async advance(seconds: number): Promise<void> {
    await this.inTurn(() => this.simulation.advanceTo((this.now += seconds * SECOND)));
    const due = this.later.filter(({ at }) => at <= this.now);
    this.later = this.later.filter(({ at }) => at > this.now);
    for (const { happen } of due) await happen();
  }

  perform({ action, workflowCode, slot, instanceId }: Repair): Promise<void> {
    return this.inTurn(async () => {
      const repair = { action, workflowCode, slot, instanceId };
      this.taken.push({ ...repair, at: this.now });
      this.simulation.request(repair);
      await this.simulation.advanceTo(this.now);
    });
  }

  /** A request for it is still somewhere in the network. */
  expects(workflowCode: string): boolean {
    return this.later.some((it) => it.workflowCode === workflowCode);
  }

  /** When each repaired workflow ended well, by code. */
  async repairedAt(): Promise<Map<string, Instant>> {
    const { db, options } = this;
    const code = db.nameOf('t_ds_workflow_instance', 'workflow_definition_code');
    const rows = await this.inTurn(() =>
      db.query(`SELECT ${code} AS code, CAST(end_time AS TEXT) AS ended
        FROM ${db.nameOf('t_ds_workflow_instance')} WHERE state = ${STATE.succeeded}`),
    );
    const ends = rows.map((row) => [String(row.code), instantIn(db.zone, row.ended) ?? 0] as const);
    return new Map(ends.filter(([, ended]) => ended > options.now));
  }

  private after(most: number, happen: () => Promise<unknown>, workflowCode?: string): void {
    const at = this.now + this.options.random.int(3, most) * SECOND;
    this.later.push({ at, happen, workflowCode });
  }

  private async misbehave(start: Repair, take: () => Promise<Answer>): Promise<Answer> {
    const { random, count, kill, version } = this.options;
    const request = ++this.requests;
    const fault =
      this.heavy.get(request) ?? (random.chance(LIGHT_FAULT_CHANCE) && random.pick(LIGHT_FAULTS));
    if (!fault) return take();
    count(fault);
    // Some are later than the 90 s after which a person is asked.
    if (fault.endsWith('arrives late')) this.after(150, take, start.workflowCode);
    if (/after the start|, started|reply lost/.test(fault)) await take();
    if (fault.startsWith('kill')) await kill();
    switch (fault) {
      case 'database gone after the start':
        this.network.cut();
        this.after(150, this.network.restore);
        return 'hang-up';
      case 'API down after the start':
        this.api.down();
        this.after(40, () => this.api.up());
        return 'hang-up';
      case 'no master':
        return { code: 10025, msg: 'master does not exist' };
      case 'refused':
        return { code: 50027, msg: 'there is not any tenant suitable' };
      case 'error in HTTP 200, not started':
      case 'error in HTTP 200, started':
        return { code: version < '3.3' ? 50015 : 10000, msg: 'execute error' };
      case 'HTTP 504, started':
        return { status: 504 };
      case 'accepted, then thrown away':
        await this.throwAway(start, FIRST_LOST_COMMAND_ID + request);
        return { code: 0 };
      default:
        return 'hang-up';
    }
  }

  private throwAway({ action, workflowCode, slot, instanceId }: Repair, id: number): Promise<void> {
    const command_type = COMMAND[action === 'backfill' ? 'COMPLEMENT_DATA' : EXECUTE_TYPES[action]];
    const about = { workflow_definition_code: workflowCode, workflow_instance_id: instanceId };
    const row = { id, command_type, schedule_time: slot, ...about };
    return this.inTurn(() => this.db.insert('t_ds_error_command', [row]));
  }
}
