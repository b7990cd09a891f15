import { createHmac } from 'node:crypto';
import type { Account } from '../../model/account';
import { HIDDEN_PREFIX } from '../../model/hidden';
import { codePrefix, sourceIdIn } from '../../sources/prefixed';
import type { SourceSettings } from '../source-settings';

/** What is shown in place of something in a project that the viewer may not read. */
export interface Disguise {
  workflow: string;
  project: string;
  person: string;
  /** A code that tells nothing of the real one, and is the same on every replica. */
  alias(workflowCode: string): string;
}

interface Permissions {
  /** Equal keys mean equal rights. */
  key: string;
  canRead(projectCode: string): boolean;
  canWrite(projectCode: string): boolean;
}

export interface LimitedRights extends Permissions {
  admin: false;
  disguise: Disguise;
  /** The ids of the sources of which they are an administrator all the same. */
  administers: (string | null)[];
}

/** What someone may see and do. An `admin` reads and writes every project of every source. */
export type Rights = (Permissions & { admin: true }) | LimitedRights;

export const ALL_RIGHTS: Rights = {
  admin: true,
  key: 'all',
  canRead: () => true,
  canWrite: () => true,
};

export interface Standing {
  account: Account;
  /** The id of the DolphinScheduler that the account belongs to. */
  source: string | null;
  /** False when the scheduler could not be asked lately, which leaves only reading. */
  confirmed: boolean;
}

export interface Setting {
  sources: readonly Pick<SourceSettings, 'id' | 'kind'>[];
  secret: string;
  words: Omit<Disguise, 'alias'>;
}

export function rightsOf(
  { account, source, confirmed }: Standing,
  { sources, secret, words }: Setting,
): Rights {
  // Schedulers with no sign-in of their own go to the administrators of the first source.
  const first = sources[0]?.id === source;
  const ruled = sources
    .filter(({ id, kind }) => id === source || (first && kind !== 'dolphinscheduler'))
    .flatMap(({ id }) => (account.admin ? [id] : []));
  if (confirmed && account.admin && ruled.length === sources.length) return ALL_RIGHTS;

  const levelIn = (code: string): 'read' | 'write' | undefined => {
    const id = sourceIdIn(code);
    if (ruled.includes(id)) return 'write';
    return id === source ? account.projects.get(code.slice(codePrefix(id).length)) : undefined;
  };
  const digest = (text: string): string =>
    createHmac('sha256', secret).update(text).digest('hex').slice(0, 16);
  return {
    admin: false,
    administers: ruled,
    key: digest(JSON.stringify([source, ruled, confirmed, [...account.projects].sort()])),
    canRead: (code) => levelIn(code) !== undefined,
    canWrite: (code) => confirmed && levelIn(code) === 'write',
    disguise: { ...words, alias: (code) => HIDDEN_PREFIX + digest(`workflow ${code}`) },
  };
}
