import { entryOf } from '../model/collections';
import { familyOf } from '../model/family';
import type { Run } from '../model/run';
import { HOUR, MINUTE, type Instant } from '../model/time';
import { restartsOf, type Starting } from './restarts';
import { workKeyOf, writingOf } from './same-work';
import type { Snapshot } from './types';

type Known = Starting &
  Pick<
    Snapshot,
    'now' | 'catalog' | 'graph' | 'schedulerOf' | 'zone' | 'decisions' | 'lineageOf' | 'runsOf'
  >;

interface Search {
  downTo: Instant;
  found?: Run;
}

const ONE_TARGET = (): string => '';

/** Which later runs of a workflow write over what an earlier one wrote. */
export class Overwrites {
  private readonly searches = new Map<string, Search>();
  private readonly lastAlikes = new Map<string, Map<Instant, Instant>>();

  constructor(private readonly known: Known) {}

  /** Those that are due by `until`, oldest first. With `wholeTable`, only one replaced table matters. */
  *after(run: Run, until = this.known.now, wholeTable = false): Generator<Run> {
    const restarts = wholeTable ? [] : restartsOf(this.known, run);
    if (restarts.length > 0) return yield* restarts.filter(({ at }) => at <= until);
    const keyOf = wholeTable ? ONE_TARGET : this.keyOf(run.workflowCode);
    if (!keyOf) return;
    const key = keyOf(run.at);
    // In growing steps, because the answer is usually the very next of thousands.
    for (let from = run.at + 1, step = MINUTE; from <= until; from += step, step *= 8) {
      const span = { from, to: Math.min(from + step, until + 1) };
      for (const later of this.known.runsOf(run.workflowCode, span)) {
        // A start by hand may have been for any date, or for only some of the tasks.
        const { crontab, instance } = later;
        if (
          !crontab &&
          (!instance?.whole || instance.ownParameters || later.status !== 'succeeded')
        )
          continue;
        if (keyOf(later.at) !== key) return;
        if (later.status !== 'unknown') yield later;
      }
    }
  }

  /**
   * The last of those that `matches`. Every run of a long bad spell asks the same, so the search is
   * shared between calls with the same `question`, which must stand for `matches`.
   */
  last(
    run: Run,
    until: Instant,
    wholeTable: boolean | undefined,
    question: string,
    matches: (later: Run) => boolean,
  ): Run | undefined {
    const end = wholeTable ? until : Math.min(until, this.lastAlike(run));
    if (end <= run.at) return undefined;
    const key = `${run.workflowCode} ${end} ${question}`;
    const search = entryOf(this.searches, key, (): Search => ({ downTo: end }));
    for (let back = HOUR / 4; !search.found && search.downTo > run.at; back *= 4) {
      const at = Math.max(run.at, search.downTo - back);
      search.found = [...this.after({ ...run, at }, search.downTo, true)].findLast(matches);
      search.downTo = at;
    }
    return search.found && search.found.at > run.at ? search.found : undefined;
  }

  /** The runs before this one that were for other dates. */
  olderLoads(run: Run): Run[] {
    const keyOf = this.datesOf(run.workflowCode);
    if (!keyOf) return [];
    const key = keyOf(run.at);
    return this.known
      .runsOf(run.workflowCode, { from: 0, to: run.at })
      .filter((it) => keyOf(it.at) !== key);
  }

  /** The newest later run to have ended, if it was for other dates: a table that this run replaces is its. */
  newerLoad(run: Run): Run | null {
    const { now, runsOf } = this.known;
    const keyOf = this.datesOf(run.workflowCode);
    if (!keyOf) return null;
    const newest = runsOf(run.workflowCode, { from: run.at + 1, to: now }).findLast(
      (it) => it.crontab && it.instance?.endedAt,
    );
    return newest && keyOf(newest.at) !== keyOf(run.at) ? newest : null;
  }

  /** The time of the last run that writes over this one, or else its own. */
  private lastAlike(run: Run): Instant {
    const known = entryOf(this.lastAlikes, run.workflowCode, () => new Map<Instant, Instant>());
    return entryOf(known, run.at, () => {
      const passed: Instant[] = [];
      for (const { at } of this.after(run)) {
        passed.push(at);
        if (known.has(at)) break;
      }
      const reached = passed.at(-1) ?? run.at;
      const last = known.get(reached) ?? reached;
      for (const at of passed) known.set(at, last);
      return last;
    });
  }

  /** Null without time parameters: an older run then loads just what a newer would. */
  private datesOf(workflowCode: string): ((at: Instant) => string) | null {
    const { catalog, schedulerOf } = this.known;
    const workflow = catalog.workflows.get(workflowCode);
    const keyOf = workflow && workKeyOf(familyOf(catalog, workflow), schedulerOf(workflowCode));
    return keyOf && keyOf(0) !== '' ? keyOf : null;
  }

  private keyOf(workflowCode: string): ((at: Instant) => string) | null {
    const policy = this.known.decisions.policies.get(workflowCode);
    return policy?.rerun === 'latest-only'
      ? ONE_TARGET
      : writingOf(this.known, workflowCode).targetKey;
  }
}
