import { logicalDateOf } from '../day/logical-date';
import { isUnderWay } from '../day/own-faults';
import type { Finding, Snapshot } from '../day/types';
import { isGuessed } from '../graph/types';
import type { Workflow } from '../model/catalog';
import { familyOf } from '../model/family';
import { runId, type Run } from '../model/run';
import { DAY, SECOND } from '../model/time';
import { dayNumber } from '../schedule/java-calendar';
import { wallToInstant } from '../schedule/zone-offsets';
import { chainOf } from './draft-chain';
import type { Action, Step, StepWarning } from './types';

function actionFor({ run, tainted }: Finding): Action {
  if (isUnderWay(run)) return 'wait';
  const state = run.instance?.state;
  // A plain start would take today's date, so a slot with nothing whole to repeat is backfilled.
  if (!state || (run.note === 'only-partial' && run.instance?.origin !== 'schedule'))
    return 'backfill';
  if (tainted || state === 'succeeded') return 'rerun';
  return state === 'failed' ? 'recover' : 'resume';
}

/** Dependency checks take the newest instance of the day, even a failed start by hand. */
function isOutranked(snapshot: Snapshot, { workflowCode, at, instance }: Run): boolean {
  const isWaitedFor = snapshot.graph.outOf
    .get(workflowCode)
    ?.some(({ kind }) => kind === 'declared');
  const { kind, zone } = snapshot.schedulerOf(workflowCode);
  if (!instance || !isWaitedFor || kind !== 'dolphinscheduler') return false;
  return snapshot
    .runsOf(workflowCode, { from: at, to: wallToInstant(zone, (dayNumber(zone, at) + 1) * DAY) })
    .some(
      (it) => it.slot === null && it.status === 'failed' && (it.instance?.id ?? 0) > instance.id,
    );
}

function warningsFor(
  snapshot: Snapshot,
  workflow: Workflow,
  finding: Finding,
  action: Action,
): StepWarning[] {
  const { run, reason, causes, tainted } = finding;
  const { instance } = run;
  const repeatsInstance = instance !== null && action !== 'wait' && action !== 'backfill';
  const keepsVersion = snapshot.schedulerOf(workflow.code).kind !== 'azkaban';
  const warnings: [StepWarning, boolean | undefined][] = [
    ['edited-since', repeatsInstance && keepsVersion && instance.version !== workflow.version],
    ['offline', action !== 'wait' && !workflow.online],
    ['no-schedule-time', repeatsInstance && instance.scheduleTime === null && !workflow.dag],
    ['running-on-bad-input', action === 'wait' && tainted],
    ['restores-newer', reason === 'stale' && causes.length === 0],
    ['guessed-offset', snapshot.graph.into.get(workflow.code)?.some(isGuessed)],
    ['outranked', repeatsInstance && isOutranked(snapshot, run)],
    [
      'serial-stop',
      action !== 'wait' && (workflow.overlap === 'discard' || workflow.overlap === 'replace'),
    ],
  ];
  return warnings.filter(([, applies]) => applies).map(([warning]) => warning);
}

/** A step that is not yet in any order. */
export function stepFor(
  snapshot: Snapshot,
  findings: Snapshot['findings'],
  finding: Finding,
): Step {
  const { run, reason } = finding;
  const { catalog } = snapshot;
  const { instance, workflowCode, slot, status } = run;
  const workflow = catalog.workflows.get(workflowCode);
  if (!workflow) throw new Error(`Workflow ${workflowCode} is not in the snapshot`);
  const { tasks, workflows } = familyOf(catalog, workflow);
  const action = actionFor(finding);
  const attempts = instance && status !== 'succeeded' ? snapshot.attemptsOf(instance) : [];
  const scheduler = snapshot.schedulerOf(workflowCode).kind;
  const { work } = snapshot.usualTimes(workflowCode);
  const step: Step = {
    id: runId(run),
    workflowCode,
    slot,
    status,
    reason,
    action,
    workflow: workflow.name,
    projectCode: workflow.project.code,
    project: workflow.project.name,
    instanceId: instance?.id ?? null,
    startedAt: instance?.startedAt ?? null,
    endedAt: instance?.endedAt ?? null,
    failedTasks: attempts
      .filter(({ current, state }) => current && state === 'failed')
      .map(({ taskCode }) => tasks.get(taskCode)?.task.name ?? taskCode),
    chain: chainOf(finding, findings, catalog),
    after: [],
    anyOf: [],
    wave: 1,
    covers: [],
    repeats: workflows.slice(1).map(({ name }) => name),
    warnings: warningsFor(snapshot, workflow, finding, action),
    seconds: work === null ? null : Math.round(work / SECOND),
  };
  if (scheduler !== 'dolphinscheduler') step.scheduler = scheduler;
  if (workflow.dag) step.logicalDate = logicalDateOf(workflow, run);
  return step;
}
