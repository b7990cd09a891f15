import type { Activity } from '../../model/activity';
import type { Catalog } from '../../model/catalog';
import type { Instance } from '../../model/run';
import { DAY, HOUR, type Instant, type Span } from '../../model/time';
import { asText, instantIn, timeLiteral } from '../sql';
import { newestId, readAttempts, readInstances } from './instance-rows';
import type { Connection } from './schema';

/** Small enough that turning a page into objects does not hold up the pages being served. */
const PAGE_ROWS = 4000;
/** A later page would end in a year that has five digits. */
const LAST_DAY = Date.UTC(9999, 0);
const NOTHING: Activity = { instances: [], attempts: [], deletedInstanceIds: [] };

/** The earliest start at or after a time literal. By default MySQL's zero date is passed over. */
export async function firstStart(
  { db, tables, zone }: Connection,
  from = "'1971-01-01'",
): Promise<Instant | null> {
  if (!tables.instance) return null;
  const [row] = await db.query(`SELECT ${asText(db, 'MIN(start_time)')} AS bound
    FROM ${tables.instance} WHERE start_time >= ${from}`);
  return instantIn(zone, row?.bound);
}

/**
 * Only start_time is indexed, and a rerun or backfill starts long after its slot. So this walks
 * start_time from the span's beginning to the newest instance, and filters by schedule_time.
 */
async function* instancePages(
  connection: Connection,
  catalog: Catalog,
  span: Span,
): AsyncIterable<Instance[]> {
  const { zone } = connection;
  const time = (instant: Instant): string => timeLiteral(zone, instant);
  // An hour's slack, because a wall clock that goes back repeats its digits.
  const [from, to] = [span.from - HOUR, span.to + HOUR];
  const belongs = `COALESCE(schedule_time, start_time, command_start_time)
    BETWEEN ${time(from)} AND ${time(to)}`;
  const page = (started: string): Promise<Instance[]> =>
    readInstances(connection, catalog, `${started} AND ${belongs}`);

  yield await page('start_time IS NULL');
  for (let start = from, length = HOUR, found = 0; ;) {
    if (found === 0) {
      // Years can lie between an old date, or a start under a wrong clock, and the other instances.
      const next = await firstStart(connection, time(start));
      if (next === null) return;
      start = Math.max(start, next - HOUR);
    }
    start = Math.min(start, LAST_DAY);
    const end = start + length;
    const instances = await page(`start_time >= ${time(start)} AND start_time < ${time(end)}`);
    yield instances;
    if (end > LAST_DAY) return;
    [start, found] = [end, instances.length];
    if (found > PAGE_ROWS) length = Math.max(HOUR / 16, length / 2);
    else if (found < PAGE_ROWS / 4) length = Math.min(7 * DAY, length * 2);
  }
}

/** No index holds a task's time, but ids grow with it: a binary search needs only the primary key. */
async function lastAttemptIdBefore(connection: Connection, instant: Instant): Promise<number> {
  const { db, tables, zone } = connection;
  let [low, high] = [0, await newestId(connection, tables.attempt)];
  while (high - low > PAGE_ROWS) {
    const middle = Math.floor((low + high) / 2);
    // Several rows, because a recovery can give an old row a new time.
    const rows = await db.query(`SELECT ${asText(db, 'COALESCE(submit_time, start_time)')} AS sent
      FROM ${tables.attempt} WHERE id >= ${middle} ORDER BY id LIMIT 50`);
    if (rows.every((row) => (instantIn(zone, row.sent) ?? Infinity) < instant)) low = middle;
    else high = middle;
  }
  return low;
}

export async function* readHistory(
  connection: Connection,
  catalog: Catalog,
  span: Span,
  options: { attempts: boolean },
): AsyncIterable<Activity> {
  const { db, tables, flow, lacks } = connection;
  if (lacks.includes('instances')) return;
  let [lowest, highest] = [Infinity, -Infinity];
  for await (const instances of instancePages(connection, catalog, span)) {
    for (const { id } of instances)
      [lowest, highest] = [Math.min(lowest, id), Math.max(highest, id)];
    yield { ...NOTHING, instances };
  }
  if (!options.attempts || lacks.includes('task-instances') || lowest > highest) return;

  const newest = await newestId(connection, tables.attempt);
  let after = await lastAttemptIdBefore(connection, span.from - HOUR);
  for (let found = 0; after < newest;) {
    // Ids can have wide gaps. Asking only after an empty page lets the next be read while one is stored.
    const [next] = found
      ? [{ id: after + 1 }]
      : await db.query(`SELECT MIN(id) AS id FROM ${tables.attempt} WHERE id > ${after}`);
    const first = Number(next?.id ?? newest);
    after = first + PAGE_ROWS;
    const where = `id BETWEEN ${first} AND ${after}
      AND ${flow}_instance_id + 0 BETWEEN ${lowest} AND ${highest}`;
    const attempts = await readAttempts(connection, where);
    found = attempts.length;
    yield { ...NOTHING, attempts };
  }
}
