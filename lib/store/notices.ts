import type { Instant } from '../model/time';
import type { Notice } from '../server/notices/events';
import { batches } from './batches';
import type { Store } from './store';

export interface DueNotice extends Notice {
  attempts: number;
}

/** Those that were ever added before, here or by another server, are left alone. */
export async function addNotices({ db }: Store, notices: Notice[], at: Instant): Promise<void> {
  const times = { at: new Date(at), dueAt: new Date(at) };
  for (const batch of batches(notices)) {
    const where = { key: { in: batch.map(({ key }) => key) } };
    const known = new Set((await db.notice.findMany({ where })).map(({ key }) => key));
    for (const { key, event } of batch.filter((notice) => !known.has(notice.key))) {
      const create = { key, event: JSON.stringify(event), ...times };
      await db.notice.upsert({ where: { key }, create, update: { key } });
    }
  }
}

/** Oldest first. No other server gets the same ones, and nor does this one after a crash. */
export async function takeNotices({ db }: Store, at: Instant, take: number): Promise<DueNotice[]> {
  const where = { dueAt: { lte: new Date(at) } };
  const taken: DueNotice[] = [];
  for (const row of await db.notice.findMany({ where, orderBy: { at: 'asc' }, take })) {
    const { key, attempts } = row;
    const data = { dueAt: null, attempts: attempts + 1 };
    const { count } = await db.notice.updateMany({ where: { key, attempts }, data });
    if (count > 0) taken.push({ key, event: JSON.parse(row.event), attempts: data.attempts });
  }
  return taken;
}

export async function returnNotice({ db }: Store, key: string, dueAt: Instant): Promise<void> {
  await db.notice.update({ where: { key }, data: { dueAt: new Date(dueAt) } });
}
