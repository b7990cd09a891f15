import type { Pending, Trigger } from '../../model/activity';
import { entryOf } from '../../model/collections';
import { SECOND, type Instant, type Span } from '../../model/time';
import type { Row } from '../database';
import { asText, instantIn, text } from '../sql';
import { COMMAND, FIRE_EVERY_MISFIRE } from './codes';
import type { Connection } from './schema';

const LIVE_TRIGGER_STATES = ['WAITING', 'ACQUIRED', 'EXECUTING', 'BLOCKED'];

/** By schedule id. Quartz keeps epoch milliseconds, so these need no zone. */
export async function readTriggers(
  { db, tables }: Pick<Connection, 'db' | 'tables'>,
  where = '1 = 1',
): Promise<Map<string, Trigger>> {
  if (!tables.trigger) return new Map();
  const rows = await db.query(`SELECT trigger_name AS name, trigger_state AS state,
      ${asText(db, 'start_time')} AS armed, ${asText(db, 'prev_fire_time')} AS fired,
      ${asText(db, 'next_fire_time')} AS due, misfire_instr AS misfire
      FROM ${tables.trigger} WHERE ${where}`);
  const instant = (value: unknown): Instant | null => (Number(value) > 0 ? Number(value) : null);
  return new Map(
    rows.map((row) => [
      text(row.name).replace('job_', ''),
      {
        armedAt: Number(row.armed),
        lastFire: instant(row.fired),
        nextFire: LIVE_TRIGGER_STATES.includes(text(row.state)) ? instant(row.due) : null,
        catchesUp: Number(row.misfire) === FIRE_EVERY_MISFIRE,
      },
    ]),
  );
}

/** A backfill names its dates in its parameters: a list, or the two ends of a range. */
export function slotsOf(command: Row, zone: string): Span[] {
  const backfill = text(command.backfill);
  const instants = (values: unknown[]): Instant[] =>
    values.map((value) => instantIn(zone, value)).filter((it) => it !== null);
  const named = (key: string): Instant[] =>
    instants(new RegExp(`"${key}":"([^"]*)"`).exec(backfill)?.[1]?.split(/,\s*/) ?? []);
  const [[first], [last]] = [named('complementStartDate'), named('complementEndDate')];
  if (first && last) return [{ from: first, to: last + SECOND }];
  const listed = [
    ...instants([command.schedule_time]),
    ...named('complementScheduleDateList'),
    ...instants(/"backfillTimeList":\["(.*?)"\]/.exec(backfill)?.[1]?.split('","') ?? []),
  ];
  return listed.map((slot) => ({ from: slot, to: slot + SECOND }));
}

export async function readPending(connection: Connection): Promise<Pending> {
  const { db, tables, flow, zone } = connection;
  // A slot moves from trigger to command to instance; reading in that order cannot lose it.
  const triggers = await readTriggers(connection);
  const commands = tables.command
    ? await db.query(`SELECT ${asText(db, `${flow}_definition_code`)} AS workflow,
        ${flow}_instance_id AS instance, ${asText(db, 'schedule_time')} AS schedule_time,
        CASE WHEN command_type = ${COMMAND.COMPLEMENT_DATA} THEN command_param END AS backfill
        FROM ${tables.command} WHERE COALESCE(dry_run, 0) = 0`)
    : [];
  const queuedSlots = new Map<string, Span[]>();
  const queuedInstances = new Set<number>();
  for (const command of commands) {
    const slots = entryOf(queuedSlots, text(command.workflow), () => []);
    if (Number(command.instance) > 0) queuedInstances.add(Number(command.instance));
    else slots.push(...slotsOf(command, zone));
  }
  return { triggers, queuedSlots, queuedInstances };
}
