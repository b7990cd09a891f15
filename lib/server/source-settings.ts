import path from 'node:path';
import { z } from 'zod';
import { SCHEDULER_KINDS, type SchedulerKind } from '../model/scheduler';
import { javaZone } from '../schedule/java-zones';
import type { SourceOptions } from '../sources/source';
import { webAddress } from './checked';

export const sourceEntrySchema = z.strictObject({
  id: z
    .string()
    .regex(/^[a-z][a-z0-9-]{0,29}$/, 'must be up to 30 small letters, digits and dashes')
    .optional(),
  kind: z.enum(SCHEDULER_KINDS),
  url: z.string().min(1),
  zone: z
    .string()
    .transform(javaZone)
    .pipe(z.string({ error: 'must be a time zone such as Asia/Shanghai' }))
    .optional(),
  api: webAddress('http://host:8080').optional(),
  token: z.string().min(1).optional(),
  username: z.string().min(1).optional(),
  password: z.string().min(1).optional(),
  execute: z.boolean().optional(),
  dateParameter: z
    .strictObject({
      name: z.string().min(1),
      format: z.string().min(1).default('yyyy-MM-dd'),
      daysBack: z.int().min(0).max(366).default(1),
    })
    .optional(),
});

type SourceEntry = z.infer<typeof sourceEntrySchema>;

export interface SourceSettings extends SourceOptions {
  /** It goes before the source's codes and project names. One DolphinScheduler may have none. */
  id: string | null;
  kind: SchedulerKind;
  execute: boolean;
}

function lackingToExecute({
  id,
  kind,
  api,
  token,
  username,
  password,
}: SourceEntry): string | null {
  if (kind !== 'dolphinscheduler')
    return api && username && password ? null : `"api", "username" and "password" for ${id}`;
  if (api && token) return null;
  return id ? `"api" and "token" for ${id}` : 'RERUNWAY_SOURCE_API and RERUNWAY_SOURCE_TOKEN';
}

/** The source with no id comes first. A relative `file:` URL starts at `folder`. */
export function sourcesOf(
  entries: SourceEntry[],
  executing: boolean,
  folder: string,
): SourceSettings[] {
  if (entries.some(({ id, kind }) => !id && kind !== 'dolphinscheduler'))
    throw new Error('Bad settings: give each Airflow and Azkaban source an "id"');
  if (new Set(entries.map(({ id }) => id)).size < entries.length)
    throw new Error(
      'Bad settings: each source needs an "id" of its own. Only one DolphinScheduler, such as RERUNWAY_SOURCE, may go without.',
    );
  return entries
    .toSorted((a, b) => Number(Boolean(a.id)) - Number(Boolean(b.id)))
    .map((entry) => {
      const { id = null, zone = null, api = null, url, ...rest } = entry;
      const execute = executing && entry.execute !== false;
      const lacking = execute && lackingToExecute(entry);
      if (lacking) throw new Error(`Bad settings: RERUNWAY_EXECUTE=on needs ${lacking}`);
      const anchored = /^file:[^/]/.test(url) ? `file:${path.resolve(folder, url.slice(5))}` : url;
      return { ...rest, id, zone, apiUrl: api, url: anchored, execute };
    });
}
