import {
  addDays,
  dateOf,
  daySpan,
  type Instant,
  MINUTE,
  SECOND,
  type Span,
} from '../../../model/time';
import { Agenda } from './agenda';
import { writeDefinitions, writeEdit } from './definition-rows';
import type { DsDatabase, Row } from './ds-database';
import type { TableName } from './ds-schema';
import { attemptRow, commandRow, instanceRow, relationRow } from './execution-rows';
import { type CommandName, type Execution, isWaiting, Journal } from './executions';
import { Master } from './master';
import { outageAround } from './outage';
import { seededRandom } from './random';
import { Triggers } from './triggers';
import { edgesOf, Tally, type Truth } from './truth';
import { buildWarehouse } from './warehouse';
import { SCHEDULE_ZONE, type Warehouse } from './warehouse/types';

export interface Scenario {
  /** Number of workflows. */
  size: number;
  seed: number;
  now: Instant;
  /** Whole days of history before today. */
  days: number;
  /** Whether today began with an outage. */
  outage: boolean;
  /** In place of the one that the size and seed give. */
  warehouse?: Warehouse;
}

export interface Repair {
  action: 'rerun' | 'recover' | 'resume' | 'backfill';
  workflowCode: string;
  slot: Instant | null;
  instanceId: number | null;
}

const REPEATS: Record<string, { command: CommandName; from: Execution['state'][] }> = {
  rerun: { command: 'REPEAT_RUNNING', from: ['succeeded', 'failed', 'stopped'] },
  recover: { command: 'START_FAILURE_TASK_PROCESS', from: ['failed'] },
  resume: { command: 'RECOVER_SUSPENDED_PROCESS', from: ['stopped'] },
};
const ROWS_PER_BATCH = 10_000;
const EDIT_DELAY = 47 * MINUTE;

/** A warehouse and its scheduler, played second by second into a database. Calls must not overlap. */
export class Simulation {
  private readonly warehouse: Warehouse;
  private readonly createdAt: Instant;
  private readonly outage: Span | null;
  private readonly agenda: Agenda;
  private readonly master: Master;
  private readonly triggers: Triggers;
  private readonly tally = new Tally();
  private readonly lastWritten = new Map<TableName, number>();
  private queuedIds: number[] = [];

  constructor(
    private readonly db: DsDatabase,
    { size, seed, now, days, outage, warehouse }: Scenario,
    /** Keeps every instance in memory, so that any of them can be repeated. */
    repairable: boolean,
  ) {
    const today = dateOf(now, SCHEDULE_ZONE);
    const { from } = daySpan(addDays(today, -days), SCHEDULE_ZONE);
    const { workflows } = (this.warehouse = warehouse ?? buildWarehouse(size, seed));
    const awaited = new Set(
      edgesOf(workflows).flatMap((edge) => (edge.kind === 'declared' ? Number(edge.upstream) : [])),
    );
    this.createdAt = from - SECOND;
    this.outage = outage ? outageAround(daySpan(today, SCHEDULE_ZONE).from) : null;
    this.agenda = new Agenda(this.createdAt);
    this.master = new Master({
      agenda: this.agenda,
      random: seededRandom(seed + 1),
      outage: this.outage && { ...this.outage },
      from,
      zone: db.zone,
      version: db.version,
      remembers: ({ code }) => repairable || awaited.has(code),
      onEnd: ({ workflow, slot }, outcome) => this.tally.add(workflow, slot, outcome),
    });
    this.triggers = new Triggers(workflows, this.agenda, this.createdAt, (workflow) => {
      const slot = this.agenda.now;
      if (!this.master.submit('SCHEDULER', workflow, slot))
        this.tally.add(workflow, slot, 'missed');
    });
    for (const workflow of workflows) {
      if (!this.outage || !workflow.tasks.some((task) => task.editedParams)) continue;
      this.agenda.at(this.outage.from + EDIT_DELAY, () => this.master.edit(workflow));
    }
  }

  async install(): Promise<void> {
    if (await this.db.hasDsTables()) {
      throw new Error('This database already has DolphinScheduler tables. Give an empty one.');
    }
    await this.db.createTables();
    await writeDefinitions(this.db, this.warehouse, this.createdAt);
  }

  async advanceTo(instant: Instant): Promise<void> {
    while (!this.agenda.play(instant, () => this.master.journal.size >= ROWS_PER_BATCH)) {
      await this.db.atomically(() => this.writeJournal());
    }
    await this.db.atomically(async () => {
      await this.writeJournal();
      await this.triggers.write(this.db);
      const queued = [...this.master.commands];
      await this.db.delete('t_ds_command', 'id', this.queuedIds);
      await this.db.insert(
        't_ds_command',
        queued.map((command) => commandRow(command, this.db)),
      );
      this.queuedIds = queued.map(({ id }) => id);
    });
  }

  /** Queues the command, or refuses it as DolphinScheduler would. */
  request({ action, workflowCode, slot, instanceId }: Repair): void {
    const { master } = this;
    const workflow = this.warehouse.workflows.find(({ code }) => String(code) === workflowCode);
    if (!workflow) throw new Error(`There is no workflow with code ${workflowCode}`);
    const repeat = REPEATS[action];
    if (repeat) {
      const target = master.executionsOf(workflow).find(({ id }) => id === instanceId);
      if (!target) throw new Error(`${workflow.name} has no instance ${instanceId}`);
      if (target.parent) throw new Error(`${workflow.name} is repaired through its parent`);
      const queued = [...master.commands].some((command) => command.target === target);
      if (queued || !repeat.from.includes(target.state)) {
        throw new Error(
          `Cannot ${action} ${workflow.name}: it is ${queued ? 'queued' : target.state}`,
        );
      }
      master.submit(repeat.command, workflow, target.slot, target);
    } else {
      if (slot === null) throw new Error(`A backfill of ${workflow.name} needs a schedule time`);
      if (!workflow.online) throw new Error(`Cannot backfill ${workflow.name}: it is offline`);
      master.submit('COMPLEMENT_DATA', workflow, slot);
    }
    // Nobody starts repairs before the source database is back.
    if (master.outage) master.outage.to = Math.min(master.outage.to, this.agenda.now);
  }

  /** It holds as long as nothing has been repaired. */
  truth(): Truth {
    const { workflows } = this.warehouse;
    const { now } = this.agenda;
    const date = dateOf(now, SCHEDULE_ZONE);
    const tally = this.tally.copy();
    for (const { workflow, slot } of this.master.commands) tally.add(workflow, slot, 'queued');
    for (const execution of this.master.running) {
      tally.add(execution.workflow, execution.slot, isWaiting(execution) ? 'waiting' : 'running');
    }
    const rest = { from: now + SECOND, to: daySpan(date, SCHEDULE_ZONE).to };
    tally.countsAt(now).upcoming = this.triggers.countSlots(rest);
    return {
      date,
      outage: this.outage,
      codes: Object.fromEntries(workflows.map(({ name, code }) => [name, String(code)])),
      counts: tally.counts,
      troubled: tally.troubled,
      edges: edgesOf(workflows),
      rows: {
        workflows: workflows.length,
        tasks: workflows.reduce((sum, { tasks }) => sum + tasks.length, 0),
        instances: this.lastWritten.get('t_ds_workflow_instance') ?? 0,
        taskInstances: this.lastWritten.get('t_ds_task_instance') ?? 0,
      },
    };
  }

  private async writeJournal(): Promise<void> {
    const { db } = this;
    const { executions, attempts, lostCommands, edits } = this.master.journal;
    this.master.journal = new Journal();
    await this.save(
      't_ds_workflow_instance',
      [...executions].map((execution) => instanceRow(execution, db)),
    );
    await this.save(
      't_ds_task_instance',
      [...attempts].map((attempt) => attemptRow(attempt, db)),
    );
    await this.save(
      't_ds_relation_workflow_instance',
      [...executions].filter(({ parent }) => parent).map(relationRow),
    );
    const message = 'Could not get a connection to the metadata database';
    await db.insert(
      't_ds_error_command',
      lostCommands.map((command) => ({ ...commandRow(command, db), message })),
    );
    for (const { workflow, at } of edits) await writeEdit(db, workflow, this.createdAt, at);
  }

  /** Ids only grow, so those up to the last one written are updates. */
  private async save(table: TableName, rows: Row[]): Promise<void> {
    const last = this.lastWritten.get(table) ?? 0;
    const ids = rows.map(({ id }) => Number(id));
    const written = ids.filter((id) => id <= last);
    await this.db.delete(table, 'id', written);
    await this.db.insert(table, rows);
    this.lastWritten.set(table, Math.max(last, ...ids));
  }
}
