import english from '../../i18n/messages/en/shell.json';
import type { Catalog } from '../../model/catalog';
import { SCHEDULER_NAMES } from '../../model/scheduler';
import { HOUR, type Instant } from '../../model/time';
import type { SourceSettings } from '../../server/source-settings';
import { openDatabase } from '../../sources/database';
import { parseDatabaseUrl } from '../../sources/database-url';
import { openSource } from '../../sources/open';
import type { Source } from '../../sources/source';
import { problemOf, wordsFor, type SourceProblem } from '../../sources/source-error';
import { fail, ok, warn, type Finding } from './finding';
import { mayWrite } from './write-grants';

const CHECK_OF: Partial<Record<SourceProblem['code'], string>> = {
  'no-grant': 'grants',
  'no-tables': 'grants',
  'unsupported-version': 'version',
  'zone-unclear': 'zone',
  'zone-mismatch': 'zone',
};

async function* checkAccount(url: string): AsyncGenerator<Finding> {
  const db = await openDatabase(url);
  try {
    await db.query('SELECT 1');
    const { host, port, database, user } = parseDatabaseUrl(url);
    yield ok('connection', host ? `${database} at ${host}:${port}, as ${user}.` : `/${database}`);
    if (await mayWrite(db)) {
      yield warn(
        'grants',
        "This account may change the scheduler's tables. Rerunway never does, but give it an account that may only SELECT.",
      );
    }
  } finally {
    await db.close();
  }
}

function zoneFinding(source: Source, given: SourceSettings): Finding {
  const { zone } = source.scheduler;
  const setting = wordsFor({ name: given.id, kind: given.kind }, '').zone;
  if (given.zone) return ok('zone', `${zone}, as ${setting} says.`);
  if (source.historyFrom !== null) return ok('zone', `${zone}, worked out from its tables.`);
  return warn(
    'zone',
    `${zone} is assumed, as nothing has run yet. If it is wrong, set ${setting}.`,
  );
}

/** A grant that is missing on one column shows only when that column is read. */
async function readEachTable(source: Source, now: Instant): Promise<Catalog> {
  const catalog = await source.readCatalog();
  await source.readPending();
  const span = { from: now - HOUR, to: now };
  for await (const page of source.readHistory(span, { attempts: true })) void page;
  return catalog;
}

/** Ends with the source's definitions, or with null at the first failure. */
export async function* checkDatabase(
  given: SourceSettings,
  now: Instant,
): AsyncGenerator<Finding, Catalog | null> {
  let source: Source | undefined;
  try {
    yield* checkAccount(given.url);
    source = await openSource({ ...given, execute: false });
    const catalog = await readEachTable(source, now);
    const { size } = catalog.workflows;
    yield size > 0
      ? ok('grants', `It can read the workflows: ${size}.`)
      : warn('grants', 'There are no workflows. Check that this is the right database.');
    for (const lack of source.lacks) {
      yield warn('grants', `${english.lack[lack]} Grant SELECT on it, or add it to this copy.`);
    }
    yield ok('version', `${SCHEDULER_NAMES[given.kind]} ${source.scheduler.version}`);
    yield zoneFinding(source, given);
    return catalog;
  } catch (error) {
    const { code, message } = problemOf(error, { name: given.id, kind: given.kind });
    yield fail(CHECK_OF[code] ?? 'connection', message);
    return null;
  } finally {
    await source?.close();
  }
}
