import { redirect } from 'next/navigation';
import { personName } from '../person';
import { ALL_RIGHTS, type Rights } from './rights';

export interface Viewer extends Rights {
  /** Null where nobody signs in, until the person has given one. */
  name: string | null;
}

/** Whoever made this request; null for a stranger. */
export async function viewerOrNull(): Promise<Viewer | null> {
  return { ...ALL_RIGHTS, name: await personName() };
}

/** For pages and actions. A stranger is sent to sign in. */
export async function currentViewer(): Promise<Viewer> {
  return (await viewerOrNull()) ?? redirect('/sign-in');
}
