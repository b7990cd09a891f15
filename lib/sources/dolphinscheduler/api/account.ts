import { z } from 'zod';
import { DsApi } from './client';

// Up to 3.1 the reply also holds the password's hash, which parsing leaves behind.
const account = z.object({
  id: z.number(),
  userName: z.string(),
  userType: z.string(),
  /** From 3.0, if the user has chosen one. */
  timeZone: z.string().nullish(),
});

export type Account = z.infer<typeof account>;

/** Never sign this session out: DolphinScheduler shares it with the user's own browser. */
export async function logIn(
  apiUrl: string,
  userName: string,
  userPassword: string,
  timeoutMs?: number,
): Promise<DsApi> {
  const session = z.object({ sessionId: z.string().min(1) });
  const anonymous = new DsApi(apiUrl, null, timeoutMs);
  const credential = await anonymous.call('POST', '/login', { userName, userPassword }, session);
  return new DsApi(apiUrl, credential, timeoutMs);
}

export function whoAmI(api: DsApi): Promise<Account> {
  return api.call('GET', '/users/get-user-info', {}, account);
}
