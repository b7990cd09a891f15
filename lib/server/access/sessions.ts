import { createHmac } from 'node:crypto';
import { sealData, unsealData } from 'iron-session';
import { DAY, SECOND } from '../../model/time';
import { createSession, deleteSession, serverSecret, sessionStands } from '../../store/access';
import { store, type Store } from '../../store/store';
import { shared } from '../../model/shared';
import { accessSettings } from './access-settings';

export const SESSION_COOKIE = 'rerunway-session';
export const SESSION_SECONDS = DAY / SECOND;

/** Who signed in. It holds nothing with which to call the scheduler. */
export type Identity =
  { kind: 'local' } | { kind: 'scheduler'; source: string | null; userId: number; name: string };

interface Sealed {
  id?: string;
  identity?: Identity;
}

/** Sealed cookies, each of which counts only while the store has its row. They go by the real clock. */
export class Sessions {
  private readonly seal: { password: string; ttl: number };

  constructor(
    private readonly store: Store,
    readonly secret: string,
    adminPassword: string | null,
  ) {
    // A new administrator's password gives a new key, which ends every session.
    const password = createHmac('sha256', secret).update(`session ${adminPassword}`).digest('hex');
    this.seal = { password, ttl: SESSION_SECONDS };
  }

  /** The cookie's value. */
  async begin(identity: Identity): Promise<string> {
    const id = await createSession(this.store, Date.now(), Date.now() + SESSION_SECONDS * SECOND);
    return sealData({ id, identity } satisfies Sealed, this.seal);
  }

  async identityOf(cookie: string): Promise<Identity | null> {
    const { id, identity } = await this.opened(cookie);
    return id && identity && (await sessionStands(this.store, id, Date.now())) ? identity : null;
  }

  async end(cookie: string): Promise<void> {
    const { id } = await this.opened(cookie);
    if (id) await deleteSession(this.store, id);
  }

  private opened(cookie: string): Promise<Sealed> {
    return unsealData<Sealed>(cookie, this.seal).catch(() => ({}));
  }
}

export async function sessions(): Promise<Sessions> {
  const kept = shared<{ sessions?: Sessions }>('sessions', () => ({}));
  const opened = await store();
  kept.sessions ??= new Sessions(
    opened,
    await serverSecret(opened),
    accessSettings().adminPassword,
  );
  return kept.sessions;
}
