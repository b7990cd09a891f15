import { SCHEDULER_NAMES } from '../../model/scheduler';
import { parseWebhook } from '../../server/notices/settings';
import { parseSettings, type Settings } from '../../server/settings';
import type { SourceSettings } from '../../server/source-settings';
import { checkApi } from './api-check';
import { checkDatabase } from './database-check';
import type { Finding } from './finding';
import { checkLineage } from './lineage-check';
import { checkAccess, checkSettings } from './settings-check';
import { checkStore } from './store-check';

type Variables = Record<string, string | undefined>;

export interface DoctorOptions {
  /** Reading every script takes minutes in a large warehouse. */
  lineage: boolean;
  print(line: string): void;
}

async function* checkInstallation(
  variables: Variables,
  settings: Settings,
): AsyncGenerator<Finding> {
  yield* checkSettings(settings);
  yield await checkStore(settings.storeUrl);
  yield checkAccess(variables, settings);
}

async function* checkSource(
  source: SourceSettings,
  settings: Settings,
  lineage: boolean,
): AsyncGenerator<Finding> {
  const catalog = yield* checkDatabase(source, settings.replayFrom ?? Date.now());
  yield await checkApi(source);
  if (catalog && lineage) yield* checkLineage(catalog, settings);
}

/** Prints each finding as it is made, and changes nothing anywhere. False if a check failed. */
export async function doctor(
  variables: Variables,
  { lineage, print }: DoctorOptions,
): Promise<boolean> {
  const settings = parseSettings(variables);
  parseWebhook(variables);
  const counts = { ok: 0, warn: 0, FAIL: 0 };
  async function report(title: string, findings: AsyncIterable<Finding>): Promise<void> {
    print(title);
    for await (const { level, check, text } of findings) {
      counts[level]++;
      print(`  ${level.padEnd(5)} ${check.padEnd(11)} ${text}`);
    }
    print('');
  }

  await report('Rerunway', checkInstallation(variables, settings));
  for (const source of settings.sources) {
    const title = `${SCHEDULER_NAMES[source.kind]} ${source.id ?? ''}`.trim();
    await report(title, checkSource(source, settings, lineage));
  }
  print(`Failures: ${counts.FAIL}. Warnings: ${counts.warn}.`);
  return counts.FAIL === 0;
}
