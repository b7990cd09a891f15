import type { Instant } from '../../model/time';
import type { DeadlineOutlook } from '../../plan/deadline-outlook';
import { doneCount, outcomeOf } from '../../plan/progress';
import type { PlanWatch, StoredEntry } from '../../plan/room-types';
import type { Ledger } from '../plans/ledger';

export type NoticeEvent =
  | {
      event: 'step-failed';
      planId: string;
      workflow: string;
      project: string;
      slot: Instant | null;
      /** `in-doubt`: nobody can tell whether it started. */
      cause: 'failed' | 'not-started' | 'in-doubt';
    }
  | {
      event: 'plan-finished';
      planId: string;
      dates: [string, string];
      steps: number;
      done: number;
      /** False when a confirmed run has nothing left to start, but something is open or unchecked. */
      allClear: boolean;
    }
  | {
      event: 'deadline-at-risk';
      workflow: string;
      deadline: Instant;
      /** When it is expected to end if any reruns start now. */
      finish: Instant | null;
      needsRepair: boolean;
    };

/** Every server gives an event the same key. */
export interface Notice {
  key: string;
  event: NoticeEvent;
}

type PlanFacts = Pick<Ledger, 'plan' | 'byId'>;

const AT_RISK: DeadlineOutlook['state'][] = ['late', 'needs-rerun', 'at-risk'];

function stepNotices({ plan, byId }: PlanFacts, entry: StoredEntry): Notice[] {
  const { kind, verdict, revision } = entry;
  const failure = kind === 'reject' && verdict?.kind === 'failed' ? verdict : null;
  if (!failure && kind !== 'no-start' && kind !== 'doubt') return [];
  const cause = failure ? 'failed' : kind === 'doubt' ? 'in-doubt' : 'not-started';
  return entry.stepIds.map((id) => {
    const { workflow, project, slot } = byId.get(id)!;
    // Two plans that hold the same run see the same failure.
    const key = failure ? `failed ${id} ${failure.at}` : `${cause} ${id} ${plan.id} ${revision}`;
    return {
      key,
      event: { event: 'step-failed', planId: plan.id, workflow, project, slot, cause },
    };
  });
}

/** What the entries, and the plan as it now stands, have to tell. */
export function planNotices(facts: PlanFacts, entries: StoredEntry[], watch: PlanWatch): Notice[] {
  const { id: planId, tally, details } = facts.plan;
  const { closed, caveats, title } = details;
  const notices = entries.flatMap((entry) => stepNotices(facts, entry));
  const allClear = outcomeOf(tally, watch, { closed, lacks: caveats.lacks }) === 'all-clear';
  const runEnd = entries.findLast(({ kind }) => kind === 'run-end');
  const [steps, done] = [tally.total, doneCount(tally)];
  // A server that cannot judge a finished plan must not contradict another's "all clear".
  const fellShort = runEnd && !closed && (done < steps || watch.fresh);
  if (steps === 0 || !(allClear || fellShort)) return notices;
  return notices.concat({
    key: allClear ? `clear ${planId} ${steps}` : `ended ${planId} ${runEnd?.revision}`,
    event: { event: 'plan-finished', planId, dates: title.dates, steps, done, allClear },
  });
}

export function deadlineNotices(outlooks: DeadlineOutlook[]): Notice[] {
  return outlooks
    .filter(({ state }) => AT_RISK.includes(state))
    .map(({ workflowCode, workflow, deadline, finish, needsRepair }) => ({
      key: `deadline ${workflowCode} ${deadline}`,
      event: { event: 'deadline-at-risk', workflow, deadline, finish, needsRepair },
    }));
}
