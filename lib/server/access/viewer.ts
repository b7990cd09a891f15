import { getTranslations } from 'next-intl/server';
import { cookies, headers } from 'next/headers';
import { redirect } from 'next/navigation';
import { cache } from 'react';
import { NAME_COOKIE, nameSchema } from '../../model/person';
import { settings } from '../settings';
import { accessSettings } from './access-settings';
import { directoryOf } from './directory';
import { PATH_HEADER, signInPath } from './requests';
import { ALL_RIGHTS, rightsOf, type Disguise, type Rights } from './rights';
import { sameSecret } from './same-secret';
import { SESSION_COOKIE, sessions } from './sessions';

export type Viewer = Rights & {
  /** Null where nobody signs in, until the person has given one. */
  name: string | null;
  /** False where the name is only what the person says. */
  signedIn: boolean;
  /** Their grants could not be read lately, so they can change nothing. */
  unconfirmed?: boolean;
  /** The same person as things stand now, for a reply that lasts; null once they are shut out. */
  again(): Promise<Viewer | null>;
};

function withAllRights(name: string | null, signedIn: boolean): Viewer {
  const viewer: Viewer = { ...ALL_RIGHTS, name, signedIn, again: async () => viewer };
  return viewer;
}

async function sessionViewer(
  cookie: string,
  words: Omit<Disguise, 'alias'>,
): Promise<Viewer | null> {
  const kept = await sessions();
  const identity = await kept.identityOf(cookie);
  if (!identity) return null;
  const session = { signedIn: true, again: () => sessionViewer(cookie, words) };
  if (identity.kind === 'local') return { ...ALL_RIGHTS, ...session, name: 'admin (local)' };

  const { source, userId, name } = identity;
  if (!accessSettings().directories.some(({ id }) => id === source)) return null;
  const found = await directoryOf(source).lookUp(userId);
  if (found === 'unknown' || found?.account.name !== name) return null;
  const { sources } = settings();
  return {
    ...rightsOf({ ...found, source }, { sources, secret: kept.secret, words }),
    ...session,
    name: source === null ? name : `${source}/${name}`,
    unconfirmed: !found.confirmed,
  };
}

/** Whoever made this request; null for a stranger. */
export const viewerOrNull = cache(async (): Promise<Viewer | null> => {
  const jar = await cookies();
  const { signInRequired, apiToken } = accessSettings();
  if (!signInRequired)
    return withAllRights(nameSchema.safeParse(jar.get(NAME_COOKIE)?.value).data ?? null, false);

  const bearer = /^Bearer +(.*)$/i.exec((await headers()).get('authorization') ?? '')?.[1];
  if (bearer !== undefined)
    return sameSecret(bearer, apiToken) ? withAllRights('API token', true) : null;
  const cookie = jar.get(SESSION_COOKIE)?.value;
  if (!cookie) return null;
  const t = await getTranslations('access.hidden');
  return sessionViewer(cookie, {
    workflow: t('workflow'),
    project: t('project'),
    person: t('person'),
  });
});

/** For pages and actions. A stranger is sent to sign in, and then back. */
export async function currentViewer(): Promise<Viewer> {
  return (await viewerOrNull()) ?? redirect(signInPath((await headers()).get(PATH_HEADER)));
}
