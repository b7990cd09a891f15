import { entryOf } from '../model/collections';
import type { Decisions } from '../model/decisions';
import { runId, STATUSES, type Run } from '../model/run';
import { HOUR, MINUTE } from '../model/time';
import type { JointIndex } from './joint-index';
import type { Reason } from './types';
import { hasHabit } from './usual-times';

/** Beyond its usual end, a run gets its usual working time again, and at least this, to finish. */
const PATIENCE = 30 * MINUTE;
const PATIENCE_WITHOUT_HABIT = 4 * HOUR;
/** Long enough that an outage over a holiday is not mistaken for a habit. */
const CHRONIC_DAYS = 5;
const [FAILED, SUCCEEDED] = [STATUSES.indexOf('failed'), STATUSES.indexOf('succeeded')];

export function isUnderWay({ status }: Run): boolean {
  return status === 'queued' || status === 'running' || status === 'waiting';
}

/** What is wrong with a run in itself, whatever it read. */
export class OwnFaults {
  private readonly chronic = new Map<string, boolean>();

  constructor(
    private readonly index: JointIndex,
    private readonly decisions: Decisions,
  ) {}

  of(run: Run): Reason | null {
    const { status } = run;
    if (status === 'failed' || status === 'stopped' || status === 'missed') return status;
    if (isUnderWay(run)) return this.isOverdue(run) || this.isDoomed(run) ? 'unfinished' : null;
    return this.isMarked(run) ? 'marked' : null;
  }

  /** A mark lapses when the run starts again from the top. */
  isMarked(run: Run): boolean {
    const markedAt = this.decisions.marked.get(runId(run)) ?? 0;
    // Times are stored to the second.
    return run.instance !== null && run.instance.startedAt + 999 < markedAt;
  }

  wasEverMarked(id: string): boolean {
    return this.decisions.marked.has(id);
  }

  /** Acceptance is of the run as it was: it lapses if the run goes again or is marked afterwards. */
  isAccepted(run: Run): boolean {
    if (this.decisions.accepted.size === 0) return false;
    const id = runId(run);
    const acceptedAt = this.decisions.accepted.get(id) ?? -Infinity;
    const { startedAt = 0, endedAt = 0 } = run.instance ?? {};
    return acceptedAt >= Math.max(startedAt, endedAt ?? 0, this.decisions.marked.get(id) ?? 0);
  }

  failsEveryDay(workflowCode: string): boolean {
    return entryOf(this.chronic, workflowCode, () => {
      const workflow = this.index.seen.catalog.workflows.get(workflowCode);
      const days = workflow
        ? this.index.days.map((day) => this.index.summaryOf(workflow, day).row.statuses)
        : [];
      const failing = days.filter((statuses) => statuses.includes(FAILED));
      return (
        failing.length >= CHRONIC_DAYS && !days.some((statuses) => statuses.includes(SUCCEEDED))
      );
    });
  }

  /** A task has failed for good while others carry on. */
  private isDoomed(run: Run): boolean {
    return this.index.attemptsOf(run).some(({ current, state }) => current && state === 'failed');
  }

  private isOverdue({ workflowCode, at }: Run): boolean {
    const usual = this.index.habitOf(workflowCode, null);
    const allowed =
      usual && hasHabit(usual)
        ? usual.latestEnd + Math.max(PATIENCE, usual.work ?? 0)
        : PATIENCE_WITHOUT_HABIT + (usual?.work ?? 0);
    return this.index.of(workflowCode).seen.knownUntil > at + allowed;
  }
}
