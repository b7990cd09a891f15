import { afterAll, onTestFinished } from 'vitest';
import type { Snapshot } from '../../../day/types';
import type { EdgeRule } from '../../../model/decisions';
import { type Run, runId, type Status, STATUSES } from '../../../model/run';
import { daySpan, type Instant, MINUTE, SECOND } from '../../../model/time';
import { draftPlan } from '../../../plan/draft';
import type { PlanDraft } from '../../../plan/types';
import { Monitor } from '../../../server/monitor';
import { parseSettings } from '../../../server/settings';
import { setEdgeRule } from '../../../store/decisions';
import { openStore } from '../../../store/store';
import { createTestDatabase } from '../../../testing/databases';
import type { Engine } from '../../database-url';
import type { Repair } from '../demo/simulation';

export const ZONE = 'Asia/Shanghai';
export const TODAY = '2026-06-02';

/** `HH:mm` or `HH:mm:ss` in Shanghai. */
export function at(time: string, date = TODAY): Instant {
  return Date.parse(`${date}T${time}+08:00`);
}

export const MORNING = at('07:30:30');

export async function emptyDatabase(engine: Engine): Promise<string> {
  const { url, drop } = await createTestDatabase(engine);
  onTestFinished(drop);
  return url;
}

/** One for each test file, so that a script is parsed once. Watching a source again is a restart. */
const storeDatabase = await createTestDatabase('sqlite');
const store = await openStore(storeDatabase.url);
afterAll(async () => {
  await store.close();
  await storeDatabase.drop();
});

/** A source with an id is known by that, so a new database under the same id would inherit these. */
export async function forgetSources(): Promise<void> {
  await store.db.seenSchedule.deleteMany();
  await store.db.scheduleReading.deleteMany();
  await store.db.edgeRule.deleteMany();
}

export interface WatchOptions {
  now?: Instant;
  environment?: Record<string, string>;
}

/** The real monitor on a real database, under a clock that the test moves. */
export class Watcher {
  readonly monitor: Monitor;
  private latest: Snapshot | null = null;

  constructor(
    url: string,
    public now: Instant,
    environment = {},
  ) {
    this.monitor = new Monitor({
      settings: parseSettings({ RERUNWAY_SOURCE: url, ...environment }),
      store: async () => store,
      now: () => this.now,
    });
  }

  get problem() {
    return this.monitor.status().problem;
  }

  get snapshot(): Snapshot {
    if (!this.latest) throw new Error(`Nothing was read: ${this.problem?.message}`);
    return this.latest;
  }

  async refresh(now = this.now): Promise<void> {
    this.now = now;
    await this.monitor.settle();
    this.latest = await this.monitor.snapshot();
  }

  async decide(rule: EdgeRule): Promise<void> {
    await setEdgeRule(store, this.monitor.sourceId, rule);
    await this.monitor.reloadDecisions();
    await this.refresh();
  }

  workflow(name: string) {
    const found = [...this.snapshot.catalog.workflows.values()].find((it) => it.name === name);
    if (!found) throw new Error(`No workflow is named ${name}`);
    return found;
  }

  runs(name: string, date = TODAY): Run[] {
    return this.snapshot.runsOf(this.workflow(name).code, daySpan(date, this.snapshot.zone));
  }

  statuses(name: string, date = TODAY): Status[] {
    return this.runs(name, date).map(({ status }) => status);
  }

  counts(date = TODAY): Record<string, number> {
    const counts = STATUSES.map(() => 0);
    for (const row of this.snapshot.rowsOf(date)) for (const it of row.statuses) counts[it]!++;
    return Object.fromEntries(STATUSES.map((status, index) => [status, counts[index]!]));
  }

  plan(date = TODAY): PlanDraft {
    return draftPlan(this.snapshot, { span: daySpan(date, this.snapshot.zone) });
  }

  /** Every run with its instance and attempts, and every finding: all that a read produces. */
  everything() {
    const { snapshot } = this;
    const runs = [...snapshot.catalog.workflows.keys()]
      .flatMap((code) => snapshot.runsOf(code, snapshot.span))
      .map((run) => ({ ...run, attempts: run.instance && snapshot.attemptsOf(run.instance) }));
    return {
      runs: new Map(runs.map((run) => [runId(run), JSON.stringify(run)])),
      findings: [...snapshot.findings].map(([id, { reason }]) => `${id} ${reason}`).sort(),
    };
  }
}

/** Reads the source once. */
export async function watch(url: string, options: WatchOptions = {}): Promise<Watcher> {
  const watcher = new Watcher(url, options.now ?? MORNING, options.environment);
  onTestFinished(() => watcher.monitor.stop());
  await watcher.refresh();
  return watcher;
}

/** Does today's plan a wave at a time, allowing each ten seconds. */
export async function carryOut(
  watcher: Watcher,
  scheduler: { perform(repair: Repair): Promise<void>; playTo(now: Instant): Promise<void> },
): Promise<void> {
  const { steps } = watcher.plan();
  for (let wave = 1; steps.some((step) => step.wave === wave); wave++) {
    for (const { action, ...step } of steps.filter((it) => it.wave === wave)) {
      if (action !== 'wait') await scheduler.perform({ action, ...step });
    }
    await scheduler.playTo(watcher.now + 10 * SECOND);
  }
  await scheduler.playTo(watcher.now + 10 * MINUTE);
}
