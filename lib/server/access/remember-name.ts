import { cookies } from 'next/headers';
import { NAME_COOKIE } from '../../model/person';
import { DAY, SECOND } from '../../model/time';

/** Where nobody signs in, a name that was typed once is not asked for again. */
export async function rememberName(name: string): Promise<void> {
  (await cookies()).set(NAME_COOKIE, name, { maxAge: (365 * DAY) / SECOND, sameSite: 'lax' });
}
