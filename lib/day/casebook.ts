import { entryOf } from '../model/collections';
import { runId, type Run } from '../model/run';
import type { Instant } from '../model/time';
import { mapped, type Work } from '../model/work';
import { isUnderWay } from './own-faults';
import type { Evidence } from './staleness';
import type { Cause, Finding, Reason } from './types';

/** How loudly a fault is reported. What it spoils is never reported more loudly than itself. */
export const [SOUND, CHRONIC, POSSIBLE, CERTAIN] = [0, 1, 2, 3];

interface Case {
  run: Run;
  reason: Reason | null;
  /** The level of its own fault. */
  own: number;
  /** The level of the bad input that is in its output, by the task that read it; null for all. */
  taints: Map<string | null, number>;
  /** When an older run replaced a table of this one's, by the task that wrote it. */
  lostAt: Map<string | null, Instant>;
  causes: Map<string, Cause & { level: number }>;
}

/** What is known against each run so far. Levels only ever rise. */
export class Casebook {
  /** The cases whose level has risen since their readers were last looked at. */
  readonly toFollow = new Set<Case>();
  private readonly cases = new Map<string, Case>();
  /** By run and question asked, so that a long spell of bad runs is walked once, not once for each. */
  private readonly superseders = new Map<string, Run | null>();

  constructor(private readonly evidence: Evidence) {}

  *findings(): Work<Map<string, Finding>> {
    const newestFirst = [...this.cases.values()].sort((a, b) => b.run.at - a.run.at);
    const concluded = new Map(yield* mapped(newestFirst, (it) => [it, this.conclude(it)] as const));
    return new Map([...this.cases].map(([id, it]) => [id, concluded.get(it)!]));
  }

  find(run: Run): Case | undefined {
    return this.cases.get(runId(run));
  }

  caseOf(run: Run): Case {
    return entryOf(this.cases, runId(run), () => ({
      run,
      reason: null,
      own: SOUND,
      taints: new Map(),
      lostAt: new Map(),
      causes: new Map(),
    }));
  }

  charge(run: Run, reason: Reason, level: number): void {
    if (this.evidence.faults.isAccepted(run)) return;
    const it = this.caseOf(run);
    if (level <= it.own) return;
    it.reason = reason;
    it.own = level;
    this.toFollow.add(it);
  }

  taint(run: Run, readingTask: string | null, level: number): void {
    if (this.evidence.faults.isAccepted(run)) return;
    const it = this.caseOf(run);
    if (level <= (it.taints.get(readingTask) ?? SOUND)) return;
    it.taints.set(readingTask, level);
    this.toFollow.add(it);
  }

  /** How bad the data of the writer's task is now. A fault elsewhere in the workflow does not touch it. */
  spoilage(writer: Run, task: string | null): number {
    const unwritten = this.evidence.times.writtenAt(writer, task) === null;
    const own = unwritten ? this.cases.get(runId(writer))?.own : SOUND;
    return Math.max(this.taintOf(writer, task), own ?? SOUND);
  }

  taintOf(run: Run, task: string | null): number {
    let worst = SOUND;
    for (const [reading, level] of this.cases.get(runId(run))?.taints ?? []) {
      if (level > worst && this.evidence.flow.feeds(run.workflowCode, reading, task)) worst = level;
    }
    return worst;
  }

  private conclude(it: Case): Finding {
    const { run, reason, own, causes } = it;
    const taint = this.taintOf(run, null);
    const spoiled = [...it.taints.keys()].map((task) =>
      this.evidence.flow.replacingOnly(run.workflowCode, task),
    );
    const onlyWholeTables = run.status === 'succeeded' && own === SOUND && !spoiled.includes(null);
    const tasks = onlyWholeTables ? spoiled.flatMap((codes) => codes ?? []) : null;
    const level = Math.max(own, taint);
    const worstFirst = [...causes.values()].sort(
      (a, b) => b.level - a.level || a.run.at - b.run.at,
    );
    return {
      run,
      reason: isUnderWay(run) ? 'unfinished' : (reason ?? 'stale'),
      certain: level !== POSSIBLE,
      chronic: level === CHRONIC,
      tainted: it.lostAt.size > 0 || taint >= POSSIBLE || (taint > SOUND && taint === level),
      causes: worstFirst,
      onlyWholeTables,
      supersededBy: this.superseder(run, level, tasks),
    };
  }

  /** With `tasks`, only the whole tables that those replace matter. */
  private superseder(run: Run, level: number, tasks: string[] | null): Run | null {
    if (isUnderWay(run)) return null;
    const { overwrites, index, links, now } = this.evidence;
    // A failed start by hand was a trial, or an attempt at repair; any later success settles it.
    const trial =
      run.slot === null &&
      run.status !== 'succeeded' &&
      !links.into(run).some(({ edge }) => edge.window.kind === 'started');
    const candidates = trial
      ? index.runsOf(run.workflowCode, { from: run.at + 1, to: now })
      : overwrites.after(run, now, tasks !== null);
    const question = ` ${trial} ${level} ${tasks}`;
    let found: Run | null | undefined;
    for (const later of candidates) {
      const isGood =
        later.status === 'succeeded' &&
        (tasks ?? [null]).every((it) => this.spoilage(later, it) < level);
      found = isGood ? later : this.superseders.get(runId(later) + question);
      if (found !== undefined) break;
    }
    this.superseders.set(runId(run) + question, found ?? null);
    return found ?? null;
  }
}
