import type { Catalog } from '../model/catalog';
import type { Run } from '../model/run';
import type { DaySummary } from './day-summary';
import type { Observation } from './observation';
import type { DayRow } from './types';

/** Every workflow's summary of one day, so that a refresh passes over a settled day at once. */
export interface DayDigest extends Pick<DaySummary, 'unsettledFrom' | 'judgedAt'> {
  /** One for each workflow with a run. */
  rows: DayRow[];
  notable: Run[];
  quick: Run[];
  catalog: Catalog;
  schedules: Observation['schedules'];
}

export function digested(summaries: DaySummary[], seen: Observation): DayDigest {
  const digest: DayDigest = {
    rows: [],
    notable: [],
    quick: [],
    unsettledFrom: Infinity,
    judgedAt: seen.now,
    catalog: seen.catalog,
    schedules: seen.schedules,
  };
  for (const { row, notable, quick, unsettledFrom } of summaries) {
    if (row.times.length > 0) digest.rows.push(row);
    for (const run of notable) digest.notable.push(run);
    for (const run of quick) digest.quick.push(run);
    digest.unsettledFrom = Math.min(digest.unsettledFrom, unsettledFrom);
  }
  return digest;
}

/** Given that none of the day's instances has changed. */
export function stillHolds(
  digest: DayDigest | undefined,
  { catalog, schedules, now }: Observation,
): boolean {
  return (
    digest?.catalog === catalog &&
    digest.schedules === schedules &&
    (now < digest.unsettledFrom || now === digest.judgedAt)
  );
}
