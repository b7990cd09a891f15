import type { Pending } from '../../model/activity';
import { byFrequency } from '../../model/collections';
import { SLOT_REACH } from '../../model/run';
import { openDatabase } from '../database';
import type { LinkTarget, Source, SourceOptions } from '../source';
import { SourceError } from '../source-error';
import { ActivityReader } from './activity';
import { AzkabanApi } from './api';
import { CatalogReader } from './catalog';
import { AzkabanCommander, type Readers } from './commander';
import { DateParameter } from './date-parameter';
import { ExecutionRows } from './execution-rows';
import { Matcher } from './matcher';

/** Azkaban queues executions, not commands, and never makes up for a slot that it has passed. */
async function readPending({ catalog, rows }: Readers): Promise<Pending> {
  // Whatever is submitted shows that the web server is back, and so has dropped what was overdue.
  const passed = ((await rows.edge('newest'))?.submittedAt ?? 0) - SLOT_REACH;
  const triggers = [...catalog.flows.values()].flatMap(({ trigger }) => {
    if (!trigger) return [];
    const { schedule, nextCheck, savedAt } = trigger;
    const waiting = schedule.online && nextCheck > Math.max(passed, savedAt);
    const nextFire = waiting && nextCheck < schedule.window.to ? nextCheck : null;
    return [[schedule.id, { armedAt: 0, lastFire: savedAt, nextFire, catchesUp: false }] as const];
  });
  return { triggers: new Map(triggers), queuedSlots: new Map(), queuedInstances: new Set() };
}

function linkInto(apiUrl: string, readers: Readers, target: LinkTarget): string | null {
  const base = apiUrl.replace(/\/+$/, '');
  if (target.instanceId)
    return `${base}/executor?execid=${readers.activity.latestExecutionOf(target.instanceId)}`;
  const workflow = readers.catalog.flows.get(target.workflowCode)?.workflow;
  const page = workflow && { project: workflow.project.name, flow: workflow.name };
  return page ? `${base}/manager?${new URLSearchParams(page)}` : null;
}

/** `timeoutMs` is that of a call to its API. */
export async function openAzkaban(options: SourceOptions, timeoutMs?: number): Promise<Source> {
  const date = options.dateParameter && new DateParameter(options.dateParameter);
  const db = await openDatabase(options.url);
  try {
    const catalog = new CatalogReader(db, date);
    await catalog.read();
    const rows = await ExecutionRows.open(db);
    // A cron schedule takes the web server's zone.
    const zones = (): string[] =>
      [...catalog.flows.values()].flatMap(({ trigger }) => trigger?.schedule.zone ?? []);
    const known = options.zone ?? byFrequency(zones())[0];
    if (date && !known) {
      const why = 'dateParameter needs a "zone", since Azkaban has no schedule to take one from';
      throw new SourceError('failed', why);
    }
    const zone = known ?? 'UTC';
    const settings = { zone, date, username: options.username };
    const matcher = new Matcher(rows, settings);
    const activity = new ActivityReader(
      rows,
      matcher,
      catalog,
      (await rows.edge('newest'))?.id ?? 0,
    );
    const readers = { catalog, rows, matcher, activity };
    let historyFrom = (await rows.edge('first'))?.submittedAt ?? null;
    return {
      scheduler: {
        kind: 'azkaban',
        version: rows.hasSource ? '4' : '3',
        zone,
        dateParameter: date,
      },
      commander: options.execute
        ? new AzkabanCommander(new AzkabanApi(options, timeoutMs), readers, settings)
        : null,
      lacks: [],
      get historyFrom(): Source['historyFrom'] {
        return historyFrom;
      },
      readCatalog: () => catalog.read(),
      readPending: () => readPending(readers),
      readHistory: (span, wanted) => activity.readHistory(span, wanted),
      readChanges: (watch) => activity.readChanges(watch),
      async stillValid(): Promise<boolean> {
        if ((await ExecutionRows.open(db)).hasSource !== rows.hasSource) return false;
        await catalog.read('all');
        // Executions that are purged meanwhile were not missed.
        if (historyFrom !== null)
          historyFrom = (await rows.edge('first'))?.submittedAt ?? historyFrom;
        return options.zone !== null || zones().length === 0 || zones().includes(zone);
      },
      linkTo: (target) => options.apiUrl && linkInto(options.apiUrl, readers, target),
      close: () => db.close(),
    };
  } catch (error) {
    await db.close();
    throw error;
  }
}
