import type { Activity, Watch } from '../../model/activity';
import type { Catalog } from '../../model/catalog';
import type { TaskAttempt } from '../../model/run';
import type { Row } from '../database';
import { idLists, queryByIds } from '../sql';
import { instanceOf, newestId, readAttempts, selectInstances } from './instance-rows';
import type { Connection } from './schema';

/** Rows can commit out of id order, so each refresh starts from the newest id of a few refreshes ago. */
const OVERLAPPING_REFRESHES = 3;
/** The same allowance for the first refresh, in rows. */
const FIRST_OVERLAP = 200;
/** Among this many of the newest instances, a repeat is seen even when no task row shows it. */
const RECENT_INSTANCES = 2000;

interface Cursor {
  instance: number;
  attempt: number;
}

async function newestIds(connection: Connection): Promise<Cursor> {
  return {
    instance: await newestId(connection, connection.tables.instance),
    attempt: await newestId(connection, connection.tables.attempt),
  };
}

/** Follows a scheduler's activity by primary keys alone. */
export class ChangeReader {
  private constructor(
    private readonly connection: Connection,
    private cursors: [Cursor, ...Cursor[]],
  ) {}

  static async start(connection: Connection): Promise<ChangeReader> {
    const { instance, attempt } = await newestIds(connection);
    const cursor = { instance: instance - FIRST_OVERLAP, attempt: attempt - FIRST_OVERLAP };
    return new ChangeReader(connection, [cursor]);
  }

  async read(catalog: Catalog, watch: Watch): Promise<Activity> {
    const { connection } = this;
    const { db, tables, flow, zone, lacks } = connection;
    if (lacks.includes('instances')) return { instances: [], attempts: [], deletedInstanceIds: [] };
    const hasAttempts = !lacks.includes('task-instances');
    const [since] = this.cursors;
    const newest = await newestIds(connection);

    // A recovery changes no indexed column of an old instance; its new task rows give it away.
    const restarted: Row[] = hasAttempts
      ? await db.query(`SELECT ${flow}_instance_id AS id FROM ${tables.attempt}
          WHERE id > ${since.attempt}`)
      : [];
    const repeated = await db.query(`SELECT id FROM ${tables.instance}
      WHERE id > ${since.instance - RECENT_INSTANCES} AND run_times > 1`);
    const older = [
      ...watch.instanceIds,
      ...[...restarted, ...repeated].map((row) => Number(row.id)),
    ].filter((id) => id <= since.instance);
    const instances = [
      ...(await queryByIds(db, older, (list) => selectInstances(connection, `id IN ${list}`))),
      ...(await db.query(selectInstances(connection, `id > ${since.instance}`))),
    ].map((row) => instanceOf(row, zone, catalog));

    // After the instances, so that a finished instance never comes with unfinished tasks.
    const known = instances.flatMap(watch.attemptIdsOf).filter((id) => id <= since.attempt);
    const wanted = [...idLists(known).map((list) => `id IN ${list}`), `id > ${since.attempt}`];
    const pages: TaskAttempt[][] = [];
    for (const where of hasAttempts ? wanted : [])
      pages.push(await readAttempts(connection, where));

    this.cursors.push(newest);
    if (this.cursors.length > OVERLAPPING_REFRESHES) this.cursors.shift();
    const found = new Set(instances.map(({ id }) => id));
    const deletedInstanceIds = watch.instanceIds.filter((id) => !found.has(id));
    return { instances, attempts: pages.flat(), deletedInstanceIds };
  }
}
