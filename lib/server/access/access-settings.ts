import { z } from 'zod';
import { isLoopback } from '../../sources/loopback';
import { checkedEnvironment, webAddress } from '../checked';
import { settings, type Settings } from '../settings';
import { shared } from '../../model/shared';

const MIN_DISTINCT_CHARACTERS = 6;
const WELL_KNOWN =
  /password|admin|dolphinscheduler|rerunway|change-?me|qwerty|secret|token|123\d*/gi;
const MIN_UNKNOWN_CHARACTERS = 4;

function secret(minLength: number): z.ZodString {
  return z
    .string()
    .min(minLength, `must have at least ${minLength} characters`)
    .refine(
      (value) => new Set(value).size >= MIN_DISTINCT_CHARACTERS,
      `must have at least ${MIN_DISTINCT_CHARACTERS} different characters`,
    )
    .refine(
      (value) => value.replace(WELL_KNOWN, '').length >= MIN_UNKNOWN_CHARACTERS,
      'must not be made of well-known words and digits',
    );
}

const environmentSchema = z.object({
  HOST: z.string().default('127.0.0.1'),
  RERUNWAY_URL: webAddress('https://rerunway.example.com')
    .transform((address) => new URL(address))
    .refine((url) => url.href === `${url.origin}/`, 'must have no path, query or user')
    .optional(),
  RERUNWAY_ADMIN_PASSWORD: secret(12).optional(),
  RERUNWAY_API_TOKEN: secret(20)
    .regex(/^[!-~]+$/, 'must be ASCII with no spaces')
    .optional(),
  RERUNWAY_PROXIES: z.coerce
    .number<string>({ error: 'must be the number of proxies in front of Rerunway' })
    .int()
    .min(0)
    .default(0),
});

export interface AccessSettings {
  /** False where a person just gives a name. */
  signInRequired: boolean;
  listensOn: string;
  publicUrl: URL | null;
  adminPassword: string | null;
  apiToken: string | null;
  /** How many proxies add to X-Forwarded-For. */
  proxies: number;
  /** The DolphinSchedulers whose accounts can sign in. */
  directories: { id: string | null; apiUrl: string }[];
}

/** Throws for a weak secret, and where sign-in is required but nobody could sign in. */
export function parseAccessSettings(
  variables: Record<string, string | undefined>,
  { sources, execute }: Pick<Settings, 'sources' | 'execute'>,
): AccessSettings {
  const env = checkedEnvironment(environmentSchema, variables);
  const directories = sources.flatMap(({ id, kind, apiUrl }) =>
    kind === 'dolphinscheduler' && apiUrl ? [{ id, apiUrl }] : [],
  );
  const hasSecret = Boolean(env.RERUNWAY_ADMIN_PASSWORD ?? env.RERUNWAY_API_TOKEN);
  const exposure =
    (!isLoopback(env.HOST) && `HOST=${env.HOST} listens beyond loopback`) ||
    (env.RERUNWAY_URL && !isLoopback(env.RERUNWAY_URL.hostname) && 'RERUNWAY_URL is set') ||
    (env.RERUNWAY_PROXIES > 0 && 'RERUNWAY_PROXIES is set') ||
    (execute && 'RERUNWAY_EXECUTE is on');
  if (exposure && !hasSecret && directories.length === 0) {
    throw new Error(
      `Bad settings: ${exposure}, so people must sign in, and there is no way to. Set RERUNWAY_ADMIN_PASSWORD, or RERUNWAY_SOURCE_API for DolphinScheduler accounts.`,
    );
  }
  return {
    signInRequired: Boolean(exposure) || hasSecret,
    listensOn: env.HOST,
    publicUrl: env.RERUNWAY_URL ?? null,
    adminPassword: env.RERUNWAY_ADMIN_PASSWORD ?? null,
    apiToken: env.RERUNWAY_API_TOKEN ?? null,
    proxies: env.RERUNWAY_PROXIES,
    directories,
  };
}

/** `next start` and `next dev` listen on every interface, whatever HOST says. Our launchers set this. */
export function requireOwnLauncher(variables: Record<string, string | undefined>): void {
  if (variables.RERUNWAY_LAUNCHED) return;
  throw new Error(
    'Start Rerunway with `npm start`, `npm run dev` or `rerunway`. Next by itself listens on every interface.',
  );
}

export function accessSettings(): AccessSettings {
  return shared('access-settings', () => parseAccessSettings(process.env, settings()));
}
