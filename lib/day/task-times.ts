import type { Edge } from '../graph/types';
import { familyOf, type Family } from '../model/family';
import type { Run, TaskAttempt } from '../model/run';
import type { Instant } from '../model/time';
import type { JointIndex } from './joint-index';

/** What a run did about one of its inputs. */
export interface Reading {
  /** Null when it has not got that far. */
  at: Instant | null;
  /** The task that read has succeeded or is still going, so what it read is in the output. */
  kept: boolean;
}

const NOT_READ: Reading = { at: null, kept: false };

/** When runs read and wrote, by their tasks' times wherever those are known. */
export class TaskTimes {
  private readonly attempts = new WeakMap<Run, TaskAttempt[]>();

  constructor(private readonly index: JointIndex) {}

  /** When the task, or with null the whole run, last finished well; null if it has not. */
  writtenAt(run: Run, taskCode: string | null): Instant | null {
    const attempt = run.note === 'command-queued' ? undefined : this.attemptOf(run, taskCode);
    if (attempt?.state === 'succeeded' && attempt.endedAt !== null) return attempt.endedAt;
    return run.status === 'succeeded' ? (run.instance?.endedAt ?? null) : null;
  }

  /** The task's last success before `by` that a rerun has since replaced. */
  replacedSuccess(run: Run, taskCode: string | null, by: Instant): TaskAttempt | undefined {
    return this.index
      .attemptsOf(run)
      .findLast(
        (it) =>
          it.taskCode === taskCode &&
          !it.current &&
          it.state === 'succeeded' &&
          (it.endedAt ?? Infinity) <= by,
      );
  }

  reading(run: Run, edge: Edge): Reading {
    const { instance, status, note } = run;
    const family = this.familyOf(run);
    if (!instance || !family || note === 'serial-queue') return NOT_READ;
    if (this.attemptsOf(run).length === 0) {
      // With no task times, a run that waits is known to have read only by its end.
      const waits = [...family.tasks.values()].some(({ task }) => task.waitsFor.length > 0);
      const at = waits ? instance.endedAt : instance.startedAt;
      // Without the table of tasks, some of a failed run's may have succeeded, and a recovery keeps those.
      const partlyDone =
        (status === 'failed' || status === 'stopped') &&
        this.index.of(run.workflowCode).seen.lacks.includes('task-instances');
      const read = status === 'succeeded' || status === 'running' || partlyDone;
      return read ? { at, kept: at !== null } : NOT_READ;
    }
    const own = this.attemptOf(run, edge.readingTask);
    const gated = edge.kind === 'declared' && edge.window.kind !== 'started';
    if (gated && own?.state !== 'succeeded') return NOT_READ;
    const readers = this.readersOf(run, edge, family, own).filter((it) => it.startedAt !== null);
    if (readers.length === 0) {
      // A wait with nothing after it yet has read all that it will.
      const passed = edge.kind === 'declared' && status === 'succeeded';
      return passed ? { at: own?.endedAt ?? null, kept: true } : NOT_READ;
    }
    const kept = readers.filter(({ state }) => state === 'succeeded' || state === 'running');
    const starts = (kept.length > 0 ? kept : readers).map(({ startedAt }) => startedAt ?? Infinity);
    return { at: Math.min(...starts), kept: kept.length > 0 };
  }

  private readersOf(
    run: Run,
    edge: Edge,
    family: Family,
    own: TaskAttempt | undefined,
  ): TaskAttempt[] {
    if (edge.kind === 'inferred') return own ? [own] : this.removedSince(run, family);
    const working = this.attemptsOf(run).filter(
      ({ taskCode }) => !family.tasks.get(taskCode)?.task.waitsFor.length,
    );
    if (edge.kind === 'manual' || edge.window.kind === 'started') return working;
    // What follows a wait may first pass through other waits, or through disabled tasks.
    const siblings = family.tasks.get(edge.readingTask ?? '')?.owner.tasks ?? [];
    const below = new Set([edge.readingTask]);
    for (const code of below) {
      for (const task of siblings) if (code && task.after.includes(code)) below.add(task.code);
    }
    return working.filter(({ taskCode }) => below.has(taskCode));
  }

  /** A task that an edit has removed may have been replaced by the one that reads now. */
  private removedSince(run: Run, { workflows }: Family): TaskAttempt[] {
    return this.attemptsOf(run).filter(
      ({ taskCode }) => !workflows.some(({ tasks }) => tasks.some(({ code }) => code === taskCode)),
    );
  }

  private familyOf(run: Run): Family | undefined {
    const { catalog } = this.index.seen;
    const workflow = catalog.workflows.get(run.workflowCode);
    return workflow && familyOf(catalog, workflow);
  }

  private attemptsOf(run: Run): TaskAttempt[] {
    const attempts =
      this.attempts.get(run) ?? this.index.attemptsOf(run).filter((it) => it.current);
    this.attempts.set(run, attempts);
    return attempts;
  }

  private attemptOf(run: Run, taskCode: string | null): TaskAttempt | undefined {
    if (taskCode === null) return undefined;
    const attempts = this.attemptsOf(run);
    const own = attempts.findLast((it) => it.taskCode === taskCode);
    const member = own ? undefined : this.familyOf(run)?.tasks.get(taskCode);
    if (!member?.caller) return own;
    // Where a sub-workflow's own tasks cannot be found, the task that ran it stands for them.
    const found = attempts.some((it) =>
      member.owner.tasks.some(({ code }) => code === it.taskCode),
    );
    return found ? undefined : this.attemptOf(run, member.caller.task.code);
  }
}
