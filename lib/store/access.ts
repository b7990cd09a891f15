import { randomBytes } from 'node:crypto';
import { RateLimiterPrisma } from 'rate-limiter-flexible';
import type { Instant } from '../model/time';
import { batches } from './batches';
import type { Store } from './store';

function randomKey(): string {
  return randomBytes(32).toString('base64url');
}

/** Made once. Of replicas that start together, the first to write decides it. */
export async function serverSecret({ db }: Store): Promise<string> {
  const name = 'access';
  const row = await db.serverSecret.upsert({
    where: { name },
    create: { name, value: randomKey() },
    update: { name },
  });
  return row.value;
}

export async function createSession({ db }: Store, now: Instant, until: Instant): Promise<string> {
  await db.session.deleteMany({ where: { expiresAt: { lte: new Date(now) } } });
  return (await db.session.create({ data: { id: randomKey(), expiresAt: new Date(until) } })).id;
}

export async function sessionStands({ db }: Store, id: string, now: Instant): Promise<boolean> {
  return (await db.session.count({ where: { id, expiresAt: { gt: new Date(now) } } })) > 0;
}

export async function deleteSession({ db }: Store, id: string): Promise<void> {
  await db.session.deleteMany({ where: { id } });
}

export function attemptCounter(
  { db }: Store,
  limit: { keyPrefix: string; points: number; duration: number },
): RateLimiterPrisma {
  return new RateLimiterPrisma({ ...limit, storeClient: db, tableName: 'signInAttempt' });
}

/** Whether the plan has a step in any of the projects. */
export async function planReaches(
  { db }: Store,
  planId: string,
  projectCodes: string[],
): Promise<boolean> {
  for (const batch of batches(projectCodes)) {
    const OR = batch.map((code) => ({
      step: { contains: `"projectCode":${JSON.stringify(code)}` },
    }));
    if (await db.planStep.findFirst({ where: { planId, OR }, select: { planId: true } }))
      return true;
  }
  return false;
}
