import type { Ending } from '../follow-on/decide';
import type { FollowOn } from '../model/decisions';
import type { Instant } from '../model/time';
import { created } from './created';
import type { Store } from './store';

/** The fields are explained in prisma/models/follow-on.prisma. */
export interface FollowOnDay {
  target: string;
  date: string;
  slot: Instant | null;
  ending: (Ending & { at: Instant }) | null;
  setAside: number;
}

export type DayKey = { scope: string } & Pick<FollowOnDay, 'target' | 'date'>;

export async function readFollowOns({ db }: Store, sourceId: string): Promise<FollowOn[]> {
  const orderBy = [{ at: 'asc' }, { target: 'asc' }] as const;
  const rows = await db.followOnRule.findMany({ where: { sourceId }, orderBy: [...orderBy] });
  return rows.map(({ target, upstreams, names, notBefore, limit, by, at, onBy, onAt }) => ({
    ...{ target, notBefore, limit, by, at: at.getTime() },
    upstreams: JSON.parse(upstreams),
    names: JSON.parse(names),
    on: onBy !== null && onAt ? { by: onBy, at: onAt.getTime() } : null,
  }));
}

/** It starts switched off. False when the target has a rule already. */
export function addFollowOn(
  { db }: Store,
  sourceId: string,
  { upstreams, names, at, ...rule }: Omit<FollowOn, 'on'>,
): Promise<boolean> {
  const json = { upstreams: JSON.stringify(upstreams), names: JSON.stringify(names) };
  return created(
    db.followOnRule.create({ data: { sourceId, ...rule, ...json, at: new Date(at) } }),
  );
}

/** `at` tells the rule that a person saw from one that has since taken its place. */
type Seen = Pick<FollowOn, 'target' | 'at'>;

export async function switchFollowOn(
  { db }: Store,
  sourceId: string,
  { target, at }: Seen,
  on: FollowOn['on'],
): Promise<void> {
  await db.followOnRule.updateMany({
    where: { sourceId, target, at: new Date(at) },
    data: { onBy: on?.by ?? null, onAt: on && new Date(on.at) },
  });
}

export async function removeFollowOn(
  { db }: Store,
  sourceId: string,
  { target, at }: Seen,
): Promise<void> {
  await db.followOnRule.deleteMany({ where: { sourceId, target, at: new Date(at) } });
}

export async function readDays(
  { db }: Store,
  where: { scope: string; target?: string; date: string | { gte: string } },
): Promise<FollowOnDay[]> {
  return (await db.followOnDay.findMany({ where })).map((row) => ({
    ...{ target: row.target, date: row.date, setAside: row.setAside },
    slot: row.slot?.getTime() ?? null,
    ending: row.ending ? JSON.parse(row.ending) : null,
  }));
}

/** The day's slot: this one, unless another was reserved first. */
export async function reserveSlot(store: Store, key: DayKey, slot: Instant): Promise<Instant> {
  const { followOnDay } = store.db;
  await created(followOnDay.create({ data: key }));
  await followOnDay.updateMany({ where: { ...key, slot: null }, data: { slot: new Date(slot) } });
  return (await readDays(store, key))[0]!.slot!;
}

/** The first ending stands. */
export async function endDay(
  { db }: Store,
  key: DayKey,
  ending: NonNullable<FollowOnDay['ending']>,
): Promise<void> {
  await created(db.followOnDay.create({ data: key }));
  const data = { ending: JSON.stringify(ending) };
  await db.followOnDay.updateMany({ where: { ...key, ending: null }, data });
}

export async function reopenDay({ db }: Store, key: DayKey, setAside?: number): Promise<void> {
  await db.followOnDay.updateMany({ where: key, data: { ending: null, setAside } });
}
