import { scopeOf } from '../executor/dispatch';
import {
  decide,
  isEnding,
  windowOf,
  type Blocker,
  type Decision,
  type Evidence,
} from '../follow-on/decide';
import type { FollowOn } from '../model/decisions';
import { isVoid } from '../model/dispatch';
import type { Status } from '../model/run';
import { addDays, dateOf, daySpan, type Instant } from '../model/time';
import { readDays, readFollowOns, type FollowOnDay } from '../store/follow-ons';
import type { Rights } from './access/rights';
import { evidenceIn, FollowOnRunner, runIdOf, type RuleSurroundings } from './follow-on-runner';

const RECENT_DAYS = 7;

export interface NamedWorkflow {
  /** Null when there is no page of it for this viewer. */
  code: string | null;
  name: string;
  project: string;
}

export interface DayView {
  date: string;
  /** `unwatched`: the rule was on, but Rerunway was not running, or could not execute. */
  kind: Decision['kind'] | 'started' | 'refused' | 'doubtful' | 'unwatched';
  at?: Instant;
  blockers: (Omit<Blocker, 'workflowCode'> & { workflow: NamedWorkflow })[];
  /** How the run that it started stands. */
  status?: Status;
  /** The scheduler's words. */
  message?: string;
}

/** A rule as one viewer may see it. */
export interface RuleView extends Pick<FollowOn, 'notBefore' | 'limit' | 'by' | 'at' | 'on'> {
  targetCode: string;
  target: NamedWorkflow;
  upstreams: NamedWorkflow[];
  /** For a rule that is off, what it would do. */
  today: DayView;
  /** What it would make of today if it looked again now. */
  afresh: Decision['kind'];
  /** Newest first. */
  recent: DayView[];
  mayChange: boolean;
  mayExecute: boolean;
  mayRetry: boolean;
}

/** A deleted workflow is in no project, so only an administrator has rights over it. */
export function rightsOver(
  rights: Rights,
  { snapshot }: Pick<Evidence, 'snapshot'>,
  workflowCode: string,
): { read: boolean; write: boolean } {
  const project = snapshot.catalog.workflows.get(workflowCode)?.project.code;
  return {
    read: rights.admin || (project !== undefined && rights.canRead(project)),
    write: rights.admin || (project !== undefined && rights.canWrite(project)),
  };
}

export function named(
  rights: Rights,
  evidence: Pick<Evidence, 'snapshot'>,
  code: string,
  formerName = code,
): NamedWorkflow {
  const workflow = evidence.snapshot.catalog.workflows.get(code);
  if (!rights.admin && !rightsOver(rights, evidence, code).read)
    return { code: null, name: rights.disguise.workflow, project: '' };
  if (!workflow) return { code: null, name: formerName, project: '' };
  return { code, name: workflow.name, project: workflow.project.name };
}

async function viewOf(
  around: RuleSurroundings,
  evidence: Evidence,
  rights: Rights,
  rule: FollowOn,
  days: FollowOnDay[],
): Promise<RuleView> {
  const { snapshot, now } = evidence;
  const { target, notBefore, limit, by, at, on } = rule;
  const today = dateOf(now, snapshot.zone);
  const nameOf = (code: string): NamedWorkflow => named(rights, evidence, code, rule.names[code]);
  const shown = (date: string, decision: Decision & { at?: Instant }): DayView => ({
    ...decision,
    date,
    blockers: ('blockers' in decision ? decision.blockers : []).map(({ workflowCode, ...it }) => ({
      ...it,
      workflow: nameOf(workflowCode),
    })),
  });

  async function recorded(date: string): Promise<DayView | null> {
    const day = days.find((it) => it.date === date);
    const order = day && (await new FollowOnRunner(around).orderOf(day));
    if (!order) return day?.ending ? shown(date, day.ending) : null;
    const run = snapshot.runById(runIdOf(target, day.slot!));
    const base = { date, at: order.at, blockers: [] };
    if (run?.instance) return { ...base, kind: 'started', status: run.status };
    if (order.state === 'doubtful') return { ...base, kind: 'doubtful' };
    const refused = order.state === 'refused' || order.state === 'dropped';
    return { ...base, kind: refused ? 'refused' : 'started', message: order.message ?? undefined };
  }

  const recent: DayView[] = [];
  for (let back = 1; back <= RECENT_DAYS; back++) {
    const date = addDays(today, -back);
    const wasOn = on && on.at < windowOf(rule, date, snapshot.zone).to;
    const view = (await recorded(date)) ?? (wasOn && { date, kind: 'unwatched', blockers: [] });
    if (view) recent.push(view);
  }
  const [settled, afresh] = [await recorded(today), decide(rule, evidence)];
  const mayChange = rightsOver(rights, evidence, target).write;
  const mayExecute = around.monitor.mayExecute(target);
  const unstarted = !!settled && settled.kind !== 'started';
  return {
    ...{ notBefore, limit, by, at, on, recent, mayChange, mayExecute },
    targetCode: target,
    target: nameOf(target),
    upstreams: rule.upstreams.map(nameOf),
    today: settled ?? shown(today, afresh),
    afresh: afresh.kind,
    mayRetry: mayChange && mayExecute && !!on && unstarted && !isEnding(afresh),
  };
}

/** The rules whose target the viewer may read. */
export async function ruleViews(
  around: RuleSurroundings,
  evidence: Evidence,
  rights: Rights,
): Promise<RuleView[]> {
  const { store, monitor } = around;
  const gte = addDays(dateOf(evidence.now, evidence.snapshot.zone), -RECENT_DAYS);
  const days = await readDays(store, { scope: scopeOf(monitor), date: { gte } });
  const rules = (await readFollowOns(store, monitor.sourceId)).filter(
    ({ target }) => rightsOver(rights, evidence, target).read,
  );
  const daysOf = (rule: FollowOn): FollowOnDay[] => days.filter((it) => it.target === rule.target);
  return Promise.all(rules.map((rule) => viewOf(around, evidence, rights, rule, daysOf(rule))));
}

/** Whether rules deserve a place in the navigation. */
export async function showsRules({ monitor }: RuleSurroundings, rights: Rights): Promise<boolean> {
  if (monitor.statuses().length > 1) return true;
  const snapshot = await monitor.snapshot();
  return !!snapshot?.decisions.followOns.some(
    ({ target }) => rightsOver(rights, { snapshot }, target).read,
  );
}

/** The targets that a rule should have started today and did not. Having no run, they are in no plan. */
export async function unstartedToday(around: RuleSurroundings, rights: Rights): Promise<string[]> {
  const evidence = await evidenceIn(around);
  const standing = evidence?.snapshot.decisions.followOns.filter(({ on }) => on) ?? [];
  if (!evidence || standing.length === 0) return [];
  const { snapshot, now } = evidence;
  const date = dateOf(now, snapshot.zone);
  const names: string[] = [];
  for (const day of await readDays(around.store, { scope: scopeOf(around.monitor), date })) {
    const rule = standing.find(({ target }) => target === day.target);
    if (!rule || !rightsOver(rights, evidence, rule.target).read) continue;
    const hasRun = snapshot.runsOf(rule.target, daySpan(date, snapshot.zone)).length > 0;
    if (hasRun || day.ending?.kind === 'own-schedule') continue;
    const state = (await new FollowOnRunner(around).orderOf(day))?.state;
    if (state ? isVoid(state) || state === 'doubtful' : day.ending)
      names.push(named(rights, evidence, rule.target, rule.names[rule.target]).name);
  }
  return names;
}
