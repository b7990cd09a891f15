import { z } from 'zod';
import type { Obstacle } from '../../model/dispatch';
import type { Catalog } from '../../model/catalog';
import { isFinished, type Instance, type State } from '../../model/run';
import { within, type Span } from '../../model/time';
import type { Inspection, Order, Trace } from '../commander';
import { SourceError } from '../source-error';
import { timeLiteral } from '../sql';
import { EXECUTE_TYPES } from './api/start-calls';
import { COMMAND, STATE, stateOf } from './codes';
import {
  ofWorkflow,
  type QueuedCommand,
  readCommands,
  readDefinition,
  readNextFire,
  readSerialQueue,
} from './command-rows';
import { instanceOf, newestId, selectInstances } from './instance-rows';
import { slotsOf } from './pending';
import type { Connection } from './schema';

/** With the dates that a serial backfill has yet to reach. */
type Seen = Instance & { dates: Span[] };

const baselineSchema = z.object({
  newestInstance: z.number(),
  newestError: z.number(),
  target: z.object({ state: z.string(), runTimes: z.number(), times: z.string() }).nullable(),
});
type Baseline = z.infer<typeof baselineSchema>;

const REPEATABLE: Record<keyof typeof EXECUTE_TYPES, State[]> = {
  rerun: ['succeeded', 'failed', 'stopped', 'paused'],
  recover: ['failed'],
  resume: ['stopped', 'paused'],
};
const FINISHED_CODES = Object.values(STATE).filter((code) => isFinished(stateOf(code)));

async function readInstances(
  connection: Connection,
  catalog: Catalog,
  { workflowCode }: Order,
  where: string,
): Promise<Seen[]> {
  const { db, zone } = connection;
  const mine = `${ofWorkflow(connection, workflowCode)} AND (${where})`;
  return (await db.query(selectInstances(connection, mine))).map((row) => {
    const instance = instanceOf(row, zone, catalog);
    const dates = instance.origin === 'backfill' ? slotsOf({ backfill: row.asked }, zone) : [];
    return { ...instance, dates };
  });
}

/** Without these, work that is queued or about to fire would be started a second time. */
function requireTables({ tables, flow }: Connection): void {
  if (!tables.instance) throw new SourceError('no-grant', `t_ds_${flow}_instance`);
  if (!tables.command) throw new SourceError('no-grant', 't_ds_command');
  if (!tables.trigger) throw new SourceError('no-grant', 'QRTZ_TRIGGERS');
}

function covers(dates: Span[], { slot }: Order): boolean {
  return slot !== null && dates.some((span) => within(span, slot));
}

function stateAndTimes({ state, runTimes, startedAt, endedAt }: Instance): Baseline['target'] {
  return { state, runTimes, times: `${startedAt} ${endedAt}` };
}

/** A start by hand since the slot is most likely somebody's own repair. */
function mayBeTheSameWork(going: Seen, order: Order): boolean {
  if (going.id === order.instanceId) return true;
  if (order.slot === null || going.origin === 'parent') return false;
  if (going.origin === 'manual') return going.startedAt >= order.slot;
  return going.scheduleTime === order.slot || covers(going.dates, order);
}

/** Of a slot's whole instances, the one that ended last counts. */
function outranks(other: Instance, target: Instance | undefined, { slot }: Order): boolean {
  const counts = other.origin !== 'parent' && other.whole && !other.ownParameters;
  const later = !target || (other.endedAt ?? 0) > (target.endedAt ?? 0);
  return slot !== null && other.scheduleTime === slot && counts && later;
}

function endedSince({ id, origin, scheduleTime, endedAt }: Instance, order: Order): boolean {
  const { instanceId, slot, lastEndedAt } = order;
  const ofTheRun =
    id === instanceId || (slot !== null && scheduleTime === slot && origin !== 'parent');
  return ofTheRun && lastEndedAt !== undefined && (endedAt ?? 0) > (lastEndedAt ?? 0);
}

function obstacleIn(instances: Seen[], commands: QueuedCommand[], order: Order): Obstacle | null {
  const { action, instanceId } = order;
  const isForTheRun = (command: QueuedCommand): boolean =>
    command.instanceId === instanceId ||
    covers(command.slots, order) ||
    instances.some(({ id, scheduleTime }) => {
      return id === command.instanceId && scheduleTime !== null && scheduleTime === order.slot;
    });
  if (commands.some(isForTheRun)) return 'under-way';
  if (instances.some((it) => !isFinished(it.state) && mayBeTheSameWork(it, order))) {
    return 'under-way';
  }
  const target = instances.find(({ id }) => id === instanceId);
  if (instances.some((it) => outranks(it, target, order) || endedSince(it, order)))
    return 'changed';
  if (action === 'backfill') return null;
  if (!target) return 'gone';
  // A sub-workflow is repeated through its parent.
  return target.origin !== 'parent' && REPEATABLE[action].includes(target.state) ? null : 'changed';
}

export async function inspect(
  connection: Connection,
  catalog: Catalog,
  order: Order,
): Promise<Inspection> {
  requireTables(connection);
  const { tables, version, zone } = connection;
  const { action, workflowCode, slot, instanceId } = order;
  const definition = await readDefinition(connection, workflowCode);
  if (!definition) return { obstacle: 'gone' };
  const newestInstance = await newestId(connection, tables.instance);
  const newestError = await newestId(connection, tables.errorCommand);

  // A slot moves from trigger to command to instance; reading in that order cannot lose it.
  const firesIt =
    action === 'backfill' &&
    definition.online &&
    (await readNextFire(connection, workflowCode)) <= (slot ?? 0);
  if (firesIt) return { obstacle: 'under-way' };
  const serial = await readSerialQueue(connection, workflowCode);
  const commands = [
    ...serial.map((id) => ({ type: -1, instanceId: id, slots: [] })),
    ...(await readCommands(connection, tables.command, ofWorkflow(connection, workflowCode))),
  ];
  const wanted = [
    `state NOT IN (${FINISHED_CODES})`,
    `id = ${BigInt(instanceId ?? 0)}`,
    ...(slot === null ? [] : [`schedule_time = ${timeLiteral(zone, slot)}`]),
  ];
  const instances = await readInstances(connection, catalog, order, wanted.join(' OR '));

  const obstacle = obstacleIn(instances, commands, order);
  if (obstacle) return { obstacle };
  // From 3.1 an offline workflow's instances can be repeated.
  if (!definition.online && (action === 'backfill' || version < '3.1')) {
    return { obstacle: 'offline' };
  }
  const busy = commands.length > 0 || instances.some(({ state }) => !isFinished(state));
  if (busy && ['discard', 'replace'].includes(definition.overlap)) return { obstacle: 'serial' };

  const repeated = action !== 'backfill' && instances.find(({ id }) => id === instanceId);
  const target = repeated ? stateAndTimes(repeated) : null;
  return { baseline: JSON.stringify({ newestInstance, newestError, target } satisfies Baseline) };
}

/** Null while the row shows nothing new. */
function traceIn(
  now: Instance | undefined,
  before: Baseline['target'],
  version: string,
): Trace | null {
  if (!now || JSON.stringify(stateAndTimes(now)) === JSON.stringify(before)) return null;
  if (now.state === 'queued' || now.state === 'serial-wait') return 'queued';
  // 3.4's serial queue discards a repeat by stopping its instance, without counting a run.
  const discarded =
    version >= '3.4' && now.state === 'stopped' && now.runTimes === before?.runTimes;
  return discarded ? 'dropped' : 'started';
}

export async function trace(
  connection: Connection,
  catalog: Catalog,
  order: Order,
  baselineJson: string,
): Promise<Trace> {
  requireTables(connection);
  const { tables, version, zone } = connection;
  const { action, workflowCode, slot, instanceId } = order;
  const { newestInstance, newestError, target } = baselineSchema.parse(JSON.parse(baselineJson));
  const isTheOrder = (command: QueuedCommand): boolean =>
    action === 'backfill'
      ? command.type === COMMAND.COMPLEMENT_DATA && covers(command.slots, order)
      : command.type === COMMAND[EXECUTE_TYPES[action]] && command.instanceId === instanceId;

  // A command leaves its table for an instance or for the errors, so those are read after it.
  const mine = ofWorkflow(connection, workflowCode);
  const queued = await readCommands(connection, tables.command, mine);
  const instances = await readInstances(
    connection,
    catalog,
    order,
    action === 'backfill'
      ? `id > ${newestInstance} AND schedule_time = ${timeLiteral(zone, slot ?? 0)}`
      : `id = ${BigInt(instanceId ?? 0)}`,
  );
  const own = instances.find(({ origin }) => action !== 'backfill' || origin === 'backfill');
  const shown = traceIn(own, target, version);
  if (shown === 'started' || shown === 'dropped') return shown;
  if (queued.some(isTheOrder)) return 'queued';
  const lost = await readCommands(
    connection,
    tables.errorCommand,
    `id > ${newestError} AND ${mine}`,
  );
  return lost.some(isTheOrder) ? 'dropped' : (shown ?? 'absent');
}
