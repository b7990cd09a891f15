import { readFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { Instant } from '../model/time';
import { javaZone } from '../schedule/java-zones';
import { checked, checkedEnvironment, webAddress } from './checked';
import { LOG_LEVELS } from './log';
import { shared } from '../model/shared';
import { sourceEntrySchema, sourcesOf, type SourceSettings } from './source-settings';

const MAX_SOURCES = 50;
const ZONES = ['RERUNWAY_SOURCE_ZONE', 'RERUNWAY_ZONE'] as const;

const environmentSchema = z.object({
  RERUNWAY_SOURCE: z.string().optional(),
  RERUNWAY_SOURCE_ZONE: z.string().optional(),
  RERUNWAY_SOURCE_API: webAddress('http://host:12345/dolphinscheduler').optional(),
  RERUNWAY_SOURCE_TOKEN: z.string().optional(),
  RERUNWAY_EXECUTE: z.enum(['on', 'off'], { error: 'must be on or off' }).default('off'),
  RERUNWAY_ZONE: z.string().optional(),
  RERUNWAY_STORE: z
    .string()
    .regex(/^(file:.|postgres(ql)?:\/\/)/, 'must be a file: or postgresql:// URL')
    .default('file:data/rerunway.db'),
  RERUNWAY_NOW: z.iso
    .datetime({ offset: true, error: 'must be an instant such as 2026-06-01T07:00:00+08:00' })
    .optional(),
  RERUNWAY_SCRIPTS: z.string().optional(),
  RERUNWAY_CONFIG: z.string().optional(),
  RERUNWAY_LOG: z.enum(LOG_LEVELS).optional(),
});

const fileSchema = z.strictObject({
  sources: z.array(sourceEntrySchema).max(MAX_SOURCES).default([]),
  scripts: z.string().optional(),
  catalogAliases: z.record(z.string(), z.string()).default({}),
  graceMinutes: z.number().min(0).max(1440).default(5),
  lookbackDays: z.int().min(1).max(60).default(7),
  refreshSeconds: z.number().min(1).max(600).default(10),
});

export interface Settings extends Omit<z.infer<typeof fileSchema>, 'scripts' | 'sources'> {
  /** None for the demo. */
  sources: SourceSettings[];
  /** Work may be started in a real scheduler. */
  execute: boolean;
  zone: string | null;
  /** A zone setting that names no zone, as `NAME=value`. Pages show it in place of any data. */
  badZone: string | null;
  storeUrl: string;
  scriptsFolder: string | null;
  /** Where the clock starts when a day is being replayed. */
  replayFrom: Instant | null;
}

function readConfigFile(file: string): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    throw new Error(`Cannot read RERUNWAY_CONFIG (${file}): ${(error as Error).message}`);
  }
}

export function parseSettings(variables: Record<string, string | undefined>): Settings {
  const env = checkedEnvironment(environmentSchema, variables);
  const file = env.RERUNWAY_CONFIG;
  const { scripts, sources, ...tuning } = checked(
    fileSchema,
    file ? readConfigFile(file) : {},
    file ?? '',
  );
  const scriptsInFile = file && scripts ? path.resolve(path.dirname(file), scripts) : null;
  const zoneIn = (name: (typeof ZONES)[number]): string | null =>
    env[name] ? javaZone(env[name]) : null;
  const badZone = ZONES.find((name) => env[name] && !zoneIn(name));
  const main = env.RERUNWAY_SOURCE && {
    kind: 'dolphinscheduler' as const,
    url: env.RERUNWAY_SOURCE,
    zone: zoneIn('RERUNWAY_SOURCE_ZONE') ?? undefined,
    api: env.RERUNWAY_SOURCE_API,
    token: env.RERUNWAY_SOURCE_TOKEN,
  };
  const executing = env.RERUNWAY_EXECUTE === 'on' && !env.RERUNWAY_NOW;
  const all = sourcesOf(main ? [main, ...sources] : sources, executing, path.dirname(file ?? ''));
  return {
    ...tuning,
    sources: all,
    execute: all.some((source) => source.execute),
    zone: zoneIn('RERUNWAY_ZONE'),
    badZone: badZone ? `${badZone}=${env[badZone]}` : null,
    storeUrl: env.RERUNWAY_STORE,
    scriptsFolder: env.RERUNWAY_SCRIPTS ?? scriptsInFile,
    replayFrom: env.RERUNWAY_NOW ? Date.parse(env.RERUNWAY_NOW) : null,
  };
}

export function settings(): Settings {
  return shared('settings', () => parseSettings(process.env));
}
