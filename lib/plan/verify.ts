import { writingOf } from '../day/same-work';
import type { RunLink, Snapshot } from '../day/types';
import { entryOf } from '../model/collections';
import { isFinished, runId, type Instance, type Run } from '../model/run';
import { DAY, within, type Instant } from '../model/time';
import type { NamedRun } from './deadline-outlook';
import { isVerified, unmet } from './progress';
import type { SavedStep, StepState, Verdict } from './room-types';
import { ranForWrongDay } from './step-dates';
import type { Step } from './types';

/** How far from a step's own date a run for another date is looked for. */
const STRAY_REACH = 2 * DAY;

export function namedRun(snapshot: Snapshot, run: Run): NamedRun {
  const workflow = snapshot.catalog.workflows.get(run.workflowCode)?.name ?? run.workflowCode;
  return { id: runId(run), workflow, slot: run.slot };
}

function isBad(snapshot: Snapshot, run: Run): boolean {
  const finding = snapshot.findings.get(runId(run));
  if (!finding?.certain) return false;
  return finding.supersededBy === null || isBad(snapshot, finding.supersededBy);
}

/** When the run first used what the links bring. Time spent waiting in a task does not count. */
function readAt(snapshot: Snapshot, step: Step, instance: Instance, links: RunLink[]): Instant {
  const tasks = snapshot.catalog.workflows.get(instance.workflowCode)?.tasks ?? [];
  const attempts = snapshot.attemptsOf(instance).filter((attempt) => attempt.current);
  const reading = attempts.filter((attempt) =>
    links.some(({ edge }) => edge.readingTask === attempt.taskCode),
  );
  const times = (reading.length > 0 ? reading : attempts).flatMap((attempt) => {
    const waits = tasks.find((task) => task.code === attempt.taskCode)?.waitsFor.length;
    return (waits ? attempt.endedAt : attempt.startedAt) ?? [];
  });
  // The tasks that a recovery keeps were found sound when it was advised.
  const keptUntil = step.action === 'recover' || step.action === 'resume' ? (step.endedAt ?? 0) : 0;
  if (times.length === 0)
    return instance.startedAt > keptUntil ? instance.startedAt : (instance.endedAt ?? 0);
  return Math.min(...times.filter((time) => time > keptUntil));
}

/**
 * Gives the verdict on a step, as the snapshot has it. Steps are asked about in checklist order. One
 * whose run the snapshot no longer holds keeps the verdict that it had. `current` holds the steps of a
 * plan drafted now.
 */
export function verifier(
  steps: readonly SavedStep[],
  snapshot: Snapshot,
  current: ReadonlyMap<string, Step>,
): (step: SavedStep, state: StepState) => Verdict | undefined {
  const judged = new Map<string, Pick<StepState, 'mark' | 'verdict'>>();
  const byId = new Map(steps.map((step) => [step.id, step]));
  const repeatsByWorkflow = new Map<string, Instance[]>();

  /** A step before this one that was not done when the instance read its input. */
  function overtaken(step: SavedStep, run: Run, instance: Instance): NamedRun | null {
    if (step.after.length === 0) return null;
    const upstreams = snapshot.upstreamsOf(run);
    const [id] = unmet(step, (before) => {
      const links = upstreams.filter(
        (link) => link.run.workflowCode === byId.get(before)?.workflowCode,
      );
      // A serial workflow's steps are put in line only so that two never run at once.
      const isOwn = byId.get(before)?.workflowCode === step.workflowCode;
      if (isOwn && links.length === 0 && !writingOf(snapshot, step.workflowCode).replacesAnyTable)
        return true;
      // Firm links are judged task by task already, and the run would have a finding.
      const firm = links.some((link) => link.firm && runId(link.run) === before);
      if (firm && !snapshot.findings.has(step.id)) return true;
      const mark = judged.get(before)?.mark?.kind;
      const verdict = judged.get(before)?.verdict;
      if (mark === 'skip' || verdict?.kind === 'superseded') return true;
      if (verdict?.kind !== 'verified') return mark === 'tick';
      return firm || verdict.at <= readAt(snapshot, step, instance, links);
    });
    const upstream = id === undefined ? undefined : byId.get(id);
    return upstream ? { id: upstream.id, workflow: upstream.workflow, slot: upstream.slot } : null;
  }

  /** What the run's own instance shows, if it has moved on from what the plan saw. */
  function ownVerdict(step: SavedStep, run: Run): Verdict | undefined {
    const { instance } = run;
    if (run.status === 'queued') return { kind: 'running', at: null };
    if (!instance?.whole || instance.state === 'unknown') return undefined;
    if (!isFinished(instance.state)) {
      // A recovery keeps the first start, so the newest tasks say when this attempt began.
      const starts = snapshot.attemptsOf(instance).flatMap((attempt) => attempt.startedAt ?? []);
      const resumed = starts.find((start) => step.endedAt !== null && start > step.endedAt);
      return { kind: 'running', at: Math.max(instance.startedAt, resumed ?? 0) };
    }
    const at = instance.endedAt;
    if (at === null || (step.endedAt !== null && at <= step.endedAt)) return undefined;
    if (instance.state !== 'succeeded') {
      return { kind: instance.state === 'failed' ? 'failed' : 'stopped', at };
    }
    const finding = snapshot.findings.get(runId(run));
    // An input that fails every day counts only where the plan holds it, and then the order tells.
    if (isBad(snapshot, run) && !finding?.chronic) {
      const causes = finding?.causes ?? [];
      const cause = causes.find((each) => each.firm) ?? causes[0];
      return cause && { kind: 'too-early', at, upstream: namedRun(snapshot, cause.run) };
    }
    const upstream = overtaken(step, run, instance);
    return upstream ? { kind: 'too-early', at, upstream } : { kind: 'verified', at };
  }

  /** Whole runs that people started, for dates that are no step of this plan. */
  function repeatsOf(step: SavedStep): Instance[] {
    return entryOf(repeatsByWorkflow, step.workflowCode, () => {
      const from = Math.max((step.slot ?? step.addedAt) - STRAY_REACH, snapshot.span.from);
      return snapshot
        .runsOf(step.workflowCode, { from, to: snapshot.now + STRAY_REACH })
        .flatMap((run) => {
          const repeats = run.instances.filter(
            ({ origin, runTimes, whole }) =>
              whole && (origin === 'manual' || origin === 'backfill' || runTimes > 1),
          );
          return repeats.length === 0 || byId.has(runId(run)) ? [] : repeats;
        });
    });
  }

  /** The latest work since the step was listed that was probably meant for it, but does not count. */
  function strayVerdict(step: SavedStep, run: Run, since: Instant): Verdict | undefined {
    const [latest] = [...run.instances.filter((each) => !each.whole), ...repeatsOf(step)]
      .filter((each) => each.state === 'succeeded' && (each.endedAt ?? 0) > since)
      .sort((a, b) => b.endedAt! - a.endedAt!);
    if (!latest) return undefined;
    return latest.whole
      ? { kind: 'other-date', at: latest.endedAt!, slot: latest.scheduleTime }
      : { kind: 'partial', at: latest.endedAt! };
  }

  function verdictOn(step: SavedStep, state: StepState): Verdict | undefined {
    const run = snapshot.runById(step.id);
    if (!run || !within(snapshot.span, run.at)) return state.verdict;
    // The scheduler has since purged the instance that proved it.
    if (state.verdict?.kind === 'verified' && run.instances.length === 0) return state.verdict;

    const own = ownVerdict(step, run);
    if (own?.kind === 'running') return own;
    const finding = snapshot.findings.get(step.id);
    const newer = finding?.supersededBy;
    // An overwritten run is still a step while a DEPENDENT task below insists on it.
    if (newer && !isBad(snapshot, newer) && !current.has(step.id)) {
      if (isVerified(state)) return state.verdict;
      return { kind: 'superseded', at: newer.instance?.endedAt ?? snapshot.now, slot: newer.slot };
    }
    // Accepting a run takes its finding away, which is no proof that it is sound.
    const acceptedAt = snapshot.decisions.accepted.get(step.id) ?? -Infinity;
    if (own?.kind === 'verified') {
      if (acceptedAt >= own.at) return state.verdict;
      // The scheduler records a success either way, so only a person can say which day it was for.
      const known = state.verdict?.kind === 'verified' && state.verdict.at === own.at;
      const settled = state.release?.causes.includes('wrong-day') || (known && !state.holds);
      const wrong = !settled && run.instance && ranForWrongDay(snapshot, step, run.instance);
      return wrong ? { kind: 'wrong-day', at: own.at } : own;
    }
    const since = own && 'at' in own ? Math.max(own.at, step.addedAt) : step.addedAt;
    const verdict = strayVerdict(step, run, since) ?? own;
    const sound = run.status === 'succeeded' || step.reason === 'scheduled';
    const unblamed = sound && acceptedAt === -Infinity && !isBad(snapshot, run);
    return verdict ?? (unblamed ? { kind: 'no-complaint' } : undefined);
  }

  return (step, state) => {
    const verdict = verdictOn(step, state);
    judged.set(step.id, { mark: state.mark, verdict });
    return verdict;
  };
}
