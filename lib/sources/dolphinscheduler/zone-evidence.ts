import { byFrequency, groupBy } from '../../model/collections';
import { javaZone } from '../../schedule/java-zones';
import type { Database } from '../database';
import { asText, text, wallClock } from '../sql';
import type { ZoneEvidence } from '../storage-zone';
import { COMMAND } from './codes';
import { readTriggers } from './pending';
import type { Schema } from './schema';

const RECENT_INSTANCES = 5000;

/** The latest scheduled instance of each recently run workflow, beside its schedule. */
export async function readZoneEvidence(db: Database, schema: Schema): Promise<ZoneEvidence> {
  const { tables, flow } = schema;
  const workflow = `${asText(db, `${flow}_definition_code`)} AS workflow`;
  const schedules = await db.query(`SELECT id, ${workflow}, crontab, timezone_id
    FROM ${tables.schedule}`);
  const triggers = await readTriggers({ db, tables });
  const instances = tables.instance
    ? await db.query(`SELECT ${workflow}, ${asText(db, 'schedule_time')} AS scheduled,
        CASE WHEN is_sub_${flow} = 1 OR command_type = ${COMMAND.COMPLEMENT_DATA}
          OR history_cmd LIKE 'COMPLEMENT%' THEN 0 ELSE 1 END AS fired
        FROM ${tables.instance} ORDER BY id DESC LIMIT ${RECENT_INSTANCES}`)
    : [];
  const fired = instances.filter((row) => Number(row.fired) === 1 && row.scheduled);
  const byWorkflow = groupBy(fired, (row) => row.workflow);
  const zoneOf = (id: unknown): string | null => (id ? (javaZone(text(id)) ?? 'UTC') : null);
  return {
    scheduleZones: byFrequency(schedules.map((row) => zoneOf(row.timezone_id))),
    samples: schedules.flatMap((row) => {
      const wall = wallClock(byWorkflow.get(row.workflow)?.[0]?.scheduled);
      if (wall === null) return [];
      const lastFire = triggers.get(text(row.id))?.lastFire ?? null;
      return [{ wall, crontab: text(row.crontab), zone: zoneOf(row.timezone_id), lastFire }];
    }),
  };
}
