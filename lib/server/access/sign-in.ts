import { SECOND } from '../../model/time';
import { logIn, whoAmI } from '../../sources/dolphinscheduler/api/account';
import type { DsApiError } from '../../sources/dolphinscheduler/api/client';
import { log } from '../log';
import type { AccessSettings } from './access-settings';
import type { Attempts } from './attempts';
import type { Directory } from './directory';
import { sameSecret } from './same-secret';
import type { Identity } from './sessions';

const LOCAL_ADMIN = 'admin';
const API_PATIENCE = 10 * SECOND;
/** DolphinScheduler's code when its login call throws, as when its database is down. */
const LOGIN_FAILED = 10043;

export type SignInRefusal = 'wrong' | 'too-many' | 'api-down' | 'no-permissions';

export interface Credentials {
  name: string;
  password: string;
  /** The id of the DolphinScheduler to ask. */
  source: string | null;
  address: string;
}

export interface Gatekeepers {
  settings: Pick<AccessSettings, 'adminPassword' | 'directories'>;
  attempts: Attempts;
  directoryOf(sourceId: string | null): Directory;
}

async function askScheduler(
  { name, password, source }: Credentials,
  { settings, directoryOf }: Gatekeepers,
): Promise<Identity | SignInRefusal> {
  const apiUrl = settings.directories.find(({ id }) => id === source)?.apiUrl;
  if (!apiUrl) return 'wrong';
  let user;
  try {
    user = await whoAmI(await logIn(apiUrl, name, password, API_PATIENCE));
  } catch (error) {
    const { problem, message } = error as DsApiError;
    const refused = problem.kind === 'error' && problem.code !== LOGIN_FAILED;
    if (refused || problem.kind === 'unauthorised') return 'wrong';
    log.warn(`Cannot check a sign-in. ${message}`);
    return 'api-down';
  }
  const directory = directoryOf(source);
  await directory.reread();
  const found = await directory.lookUp(user.id);
  // Another name under that id means that the API and the database are not one scheduler's.
  if (found === 'unknown' || found?.account.name !== user.userName) return 'no-permissions';
  return { kind: 'scheduler', source, userId: user.id, name: user.userName };
}

/** DolphinScheduler has an `admin` too, whom any other password goes on to. */
export async function identify(
  credentials: Credentials,
  gatekeepers: Gatekeepers,
): Promise<Identity | SignInRefusal> {
  const { settings, attempts } = gatekeepers;
  const triesLocal = credentials.name === LOCAL_ADMIN && settings.adminPassword !== null;
  const local = triesLocal && sameSecret(credentials.password, settings.adminPassword);
  const attempt = { name: credentials.name, address: credentials.address, local };
  if (!(await attempts.allow(attempt))) return 'too-many';
  const result = local ? { kind: 'local' as const } : await askScheduler(credentials, gatekeepers);
  const guessed = result === 'wrong' || (triesLocal && result === 'api-down');
  if (guessed) log.warn({ address: credentials.address }, 'A sign-in was refused');
  else await attempts.forgive(attempt);
  return result;
}
