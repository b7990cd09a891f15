import type { Prisma } from '../generated/store-sqlite/client';
import type { DispatchState } from '../model/dispatch';
import type { Instant } from '../model/time';
import type { Order } from '../sources/commander';
import { created } from './created';
import type { Store } from './store';

/** The fields are explained in prisma/models/dispatches.prisma. */
export interface Dispatch extends Omit<
  Prisma.DispatchModel,
  'at' | 'order' | 'state' | 'absentSince'
> {
  at: Instant;
  order: Order;
  state: DispatchState;
  /** Since when the scheduler has shown nothing of it. */
  absentSince: Instant | null;
}

export type DispatchChange = Partial<Pick<Dispatch, 'state' | 'message' | 'absentSince' | 'open'>>;

function dispatchOf(row: Prisma.DispatchModel): Dispatch {
  return {
    ...row,
    at: row.at.getTime(),
    order: JSON.parse(row.order),
    state: row.state as DispatchState,
    absentSince: row.absentSince?.getTime() ?? null,
  };
}

function rowOf({ at, order, absentSince, ...rest }: Dispatch): Prisma.DispatchModel {
  return {
    ...rest,
    at: new Date(at),
    order: JSON.stringify(order),
    absentSince: absentSince === null ? null : new Date(absentSince),
  };
}

/** False, with nothing stored, when someone else has taken its attempt or its turn. */
export function insertDispatch({ db }: Store, dispatch: Dispatch): Promise<boolean> {
  return created(db.dispatch.create({ data: rowOf(dispatch) }));
}

/** Changes it, unless someone else has since it was read. Gives it as it now stands. */
export async function changeDispatch(
  { db }: Store,
  dispatch: Dispatch,
  change: DispatchChange,
): Promise<Dispatch> {
  const { id, version } = dispatch;
  const data = rowOf({ ...dispatch, open: true, ...change, version: version + 1 });
  const { count } = await db.dispatch.updateMany({ where: { id, version }, data });
  return dispatchOf(count > 0 ? data : await db.dispatch.findUniqueOrThrow({ where: { id } }));
}

/** Each run's attempts come oldest first. */
export async function readDispatches(
  { db }: Store,
  where: { scope: string } & ({ runId: string } | { open: true }),
): Promise<Dispatch[]> {
  return (await db.dispatch.findMany({ where, orderBy: { attempt: 'asc' } })).map(dispatchOf);
}

export async function lastTurn({ db }: Store, scope: string): Promise<number> {
  const { _max } = await db.dispatch.aggregate({ where: { scope }, _max: { turn: true } });
  return _max.turn ?? 0;
}
