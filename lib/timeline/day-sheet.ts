import { DateTime } from 'luxon';
import { logicalDateOf } from '../day/logical-date';
import type { Snapshot } from '../day/types';
import type { Cell, Column, Sheet } from '../export/sheet';
import { entryOf } from '../model/collections';
import { daySpan, type Instant } from '../model/time';
import { rowsInProjects } from './run-list';

const COLUMNS: Column[] = [
  { header: 'project_code', width: 20 },
  { header: 'project_name', width: 20 },
  { header: 'process_code', width: 20 },
  { header: 'process_name', width: 36 },
  { header: 'process_description', width: 40 },
  { header: 'crontab', width: 22 },
  { header: 'scheduler_month' },
  { header: 'scheduler_monthday' },
  { header: 'scheduler_weekday' },
  { header: 'scheduler_hour' },
  { header: 'scheduler_minute' },
  { header: 'scheduler_second' },
  { header: 'scheduler_time', width: 20 },
  { header: 'etl_time', width: 20 },
  { header: 'd', width: 12 },
];

/** Last, and only where there are DAGs. */
const LOGICAL_DATE: Column = { header: 'logical_date', width: 20 };

const STAMP = 'yyyy-MM-dd HH:mm:ss';

/** Each slot's schedules, as the cells that name them. One array serves all the slots of a schedule. */
function schedulesBySlot(
  snapshot: Snapshot,
  date: string,
  projects: readonly string[],
): Map<Instant, Cell[][]> {
  const day = daySpan(date, snapshot.zone);
  const bySlot = new Map<Instant, Cell[][]>();
  for (const { workflow, times, planned } of rowsInProjects(snapshot, date, projects)) {
    const { project, code, name, description } = workflow;
    let cells: Cell[] = [];
    const add = (at: Instant, crontab: string | null): void => {
      if (crontab === null) return;
      if (cells.at(-1) !== crontab)
        cells = [project.code, project.name, code, name, description, crontab];
      entryOf(bySlot, at, () => []).push(cells);
    };
    // Nearly always every run is a slot of one schedule, and the runs need not be worked out.
    if (planned?.count === times.length && planned.crontabs.length === 1)
      for (const at of times) add(at, planned.crontabs[0]!);
    else for (const { at, crontab } of snapshot.runsOf(code, day)) add(at, crontab);
  }
  return bySlot;
}

function* rowsOf(
  bySlot: Map<Instant, Cell[][]>,
  { zone, catalog }: Snapshot,
  date: string,
  now: Instant,
  withDags: boolean,
): Generator<Cell[][]> {
  const local = (instant: Instant): DateTime =>
    DateTime.fromMillis(instant, { zone, locale: 'en' });
  const exportedAt = local(now).toFormat(STAMP);
  for (const slot of Float64Array.from(bySlot.keys()).sort()) {
    const time = local(slot);
    const when = [
      time.month,
      time.day,
      time.weekday,
      time.hour,
      time.minute,
      time.second,
      time.toFormat(STAMP),
      exportedAt,
      date,
    ];
    const logical = ([, , code]: Cell[]): Cell => {
      const at = logicalDateOf(catalog.workflows.get(String(code)), { slot, instance: null });
      return at === undefined ? null : local(at).toFormat(STAMP);
    };
    for (const schedule of bySlot.get(slot)!)
      yield withDags ? [schedule, when, [logical(schedule)]] : [schedule, when];
  }
}

/** A row for each slot that a schedule planned on the date, in time order. */
export function daySheet(
  snapshot: Snapshot,
  date: string,
  projects: readonly string[],
  now: Instant,
): Sheet<Cell[][]> {
  const withDags = [...snapshot.catalog.workflows.values()].some(({ dag }) => dag);
  return {
    name: `runs-${date}`,
    columns: withDags ? [...COLUMNS, LOGICAL_DATE] : COLUMNS,
    rows: rowsOf(schedulesBySlot(snapshot, date, projects), snapshot, date, now, withDags),
  };
}
