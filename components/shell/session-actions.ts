'use server';

import { cookies, headers } from 'next/headers';
import { redirect } from 'next/navigation';
import { z } from 'zod';
import { accessSettings } from '@/lib/server/access/access-settings';
import { Attempts } from '@/lib/server/access/attempts';
import { directoryOf } from '@/lib/server/access/directory';
import { clientAddress, returnPath } from '@/lib/server/access/requests';
import { SESSION_COOKIE, SESSION_SECONDS, sessions } from '@/lib/server/access/sessions';
import { identify, type SignInRefusal } from '@/lib/server/access/sign-in';
import { shared } from '@/lib/model/shared';
import { store } from '@/lib/store/store';

const signInForm = z.object({
  name: z.string().trim().min(1).max(200),
  password: z.string().min(1).max(1000),
  source: z.string().transform((id) => id || null),
  next: z.string().optional(),
});

export interface Refused {
  why: SignInRefusal;
  name: string;
  source: string;
}

export async function signIn(_previous: Refused | null, form: FormData): Promise<Refused> {
  const given = signInForm.safeParse(Object.fromEntries(form)).data;
  if (!given) return { why: 'wrong', name: '', source: '' };
  const settings = accessSettings();
  const opened = await store();
  const result = await identify(
    { ...given, address: clientAddress(await headers(), settings.proxies) },
    { settings, directoryOf, attempts: shared('attempts', () => new Attempts(opened)) },
  );
  if (typeof result === 'string')
    return { why: result, name: given.name, source: given.source ?? '' };
  (await cookies()).set(SESSION_COOKIE, await (await sessions()).begin(result), {
    httpOnly: true,
    sameSite: 'lax',
    secure: settings.publicUrl?.protocol === 'https:',
    maxAge: SESSION_SECONDS,
  });
  redirect(returnPath(given.next));
}

export async function signOut(): Promise<void> {
  const jar = await cookies();
  await (await sessions()).end(jar.get(SESSION_COOKIE)?.value ?? '');
  jar.delete(SESSION_COOKIE);
  redirect('/sign-in');
}
