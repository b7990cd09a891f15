import type { Family } from '../model/family';
import { isFinished, type Instance, type TaskAttempt } from '../model/run';
import { MINUTE, type Instant } from '../model/time';
import type { HistoryReader } from './history-moment';

/** The sub-workflow instance that a task attempt started: the one that ended when it did. */
function childOf(
  history: HistoryReader,
  code: string,
  parent: Instance,
  call: TaskAttempt,
): Instance | null {
  const calledAt = call.startedAt ?? parent.startedAt;
  const from = Math.min(parent.scheduleTime ?? Infinity, parent.startedAt) - MINUTE;
  const distance = ({ endedAt, startedAt }: Instance): Instant =>
    call.endedAt === null
      ? Math.abs(startedAt - calledAt)
      : Math.abs((endedAt ?? 0) - call.endedAt);
  const candidates = history
    .instancesOf(code, { from, to: (call.endedAt ?? Infinity) + MINUTE })
    .filter(
      (it) =>
        it.origin === 'parent' &&
        // From 3.3 a sub-workflow may not inherit the schedule time.
        (it.scheduleTime === null || it.scheduleTime === parent.scheduleTime) &&
        // Before 3.2 a call's start can be recorded just after its sub-workflow's end.
        (it.endedAt ?? Infinity) >= calledAt - (call.endedAt === null ? 0 : MINUTE),
    );
  return candidates.sort((a, b) => distance(a) - distance(b))[0] ?? null;
}

/** On 3.4 a repeated call starts a new instance, and the old one's tasks are not marked as replaced. */
function isLeftBehind(
  child: Instance,
  call: TaskAttempt,
  later: ReadonlyMap<TaskAttempt, Instance>,
): boolean {
  const apart = Math.abs((child.endedAt ?? Infinity) - (call.endedAt ?? 0));
  return apart <= MINUTE && ![...later.values()].some(({ id }) => id === child.id);
}

/**
 * An instance's attempts with those of its sub-workflows. Without `callers`, a task that is only
 * running a sub-workflow gives way to that sub-workflow's tasks.
 */
export function familyAttempts(
  history: HistoryReader,
  family: Family,
  instance: Instance,
  options = { callers: true },
): TaskAttempt[] {
  const own = history.attemptsOf(instance);
  if (family.workflows.length === 1) return own;
  const children = new Map<TaskAttempt, Instance>();
  // Newest first: a sub-workflow instance that was itself repeated belongs to its latest call.
  for (const attempt of own.toReversed()) {
    const member = family.tasks.get(attempt.taskCode);
    const code = member?.task.calls;
    // A workflow that calls one of its own callers would never end.
    let circular = false;
    for (let at = member ?? null; at; at = at.caller) circular ||= at.owner.code === code;
    const child = code && !circular ? childOf(history, code, instance, attempt) : null;
    if (child && (attempt.current || isLeftBehind(child, attempt, children)))
      children.set(attempt, child);
  }
  return own.flatMap((attempt) => {
    const child = children.get(attempt);
    if (!child) return [attempt];
    const nested = familyAttempts(history, family, child, options);
    if (!attempt.current) return [attempt, ...nested.map((it) => ({ ...it, current: false }))];
    return options.callers || isFinished(attempt.state) ? [attempt, ...nested] : nested;
  });
}
