import type { Finding, Reason, Snapshot } from '../day/types';
import { runId } from '../model/run';
import { dateOf, daySpan, within, type Instant } from '../model/time';
import { UNKNOWN, type Line } from './lines';

const ORIGINS_SHOWN = 3;

/** A bad run with nothing bad above it. */
export interface Origin {
  run: string;
  workflow: string;
  reason: Reason;
  at: Instant;
}

/** The facts behind "is anything wrong?". Counts are of runs on the date and in the chosen projects. */
export interface Verdict {
  /** Surely bad, and in need of a step. */
  work: Partial<Record<Reason, number>>;
  workTotal: number;
  workflows: number;
  /** One for each workflow, those that spoiled the most first. */
  origins: Origin[];
  moreOrigins: number;
  possible: number;
  /** Workflows that fail every day, in any project. */
  chronic: number;
  superseded: number;
  /** Bad runs on the date outside the chosen projects. */
  otherProjects: number;
  /** Bad runs on the other days that are loaded, in any project. */
  otherDays: { count: number; first: string; last: string } | null;
  /** In any project. */
  unknown: number;
  /** Workflows with a crontab, zone or task that cannot be read as meant. */
  problems: number;
  runs: number;
  lacking: boolean;
  future: boolean;
}

export type Level =
  'trouble' | 'unsure' | 'possible' | 'elsewhere' | 'chronic' | 'future' | 'empty' | 'clear';

/** `fresh`: the source was read lately and without fault, and the page has that reading. */
export function levelOf(verdict: Verdict, fresh: boolean): Level {
  if (verdict.workTotal > 0) return 'trouble';
  if (verdict.future) return 'future';
  if (!fresh || verdict.lacking || verdict.unknown > 0) return 'unsure';
  if (verdict.possible > 0) return 'possible';
  if (verdict.otherProjects > 0 || verdict.otherDays) return 'elsewhere';
  if (verdict.chronic > 0) return 'chronic';
  return verdict.runs > 0 ? 'clear' : 'empty';
}

function originsOf(snapshot: Snapshot, work: Finding[]): Origin[] {
  const spoiled = new Map<string, number>();
  for (const { causes } of work) {
    for (const { run } of causes)
      spoiled.set(run.workflowCode, (spoiled.get(run.workflowCode) ?? 0) + 1);
  }
  const weight = ({ run }: Finding): number => spoiled.get(run.workflowCode) ?? 0;
  const roots = work
    .filter(({ causes }) => causes.length === 0)
    .sort((a, b) => weight(b) - weight(a) || a.run.at - b.run.at);
  const origins = new Map<string, Origin>();
  for (const { run, reason } of roots) {
    if (origins.has(run.workflowCode)) continue;
    const workflow = snapshot.catalog.workflows.get(run.workflowCode)?.name ?? run.workflowCode;
    origins.set(run.workflowCode, { run: runId(run), workflow, reason, at: run.at });
  }
  return [...origins.values()];
}

function otherDaysOf(findings: Finding[], zone: string): Verdict['otherDays'] {
  if (findings.length === 0) return null;
  const times = Float64Array.from(findings, ({ run }) => run.at).sort();
  return { count: times.length, first: dateOf(times[0]!, zone), last: dateOf(times.at(-1)!, zone) };
}

export function verdictOf(
  snapshot: Snapshot,
  lines: readonly Line[],
  date: string,
  projects: readonly string[],
): Verdict {
  const day = daySpan(date, snapshot.zone);
  const names = new Set(projects);
  const chosen = (code: string): boolean =>
    names.size === 0 || names.has(snapshot.catalog.workflows.get(code)?.project.name ?? '');

  const work: Finding[] = [];
  const otherDays: Finding[] = [];
  const chronic = new Set<string>();
  const tally = { possible: 0, superseded: 0, otherProjects: 0 };
  const reasons: Verdict['work'] = {};
  for (const finding of snapshot.findings.values()) {
    const { run, reason } = finding;
    const onDate = within(day, run.at);
    if (finding.supersededBy) tally.superseded += Number(onDate && chosen(run.workflowCode));
    else if (finding.chronic) chronic.add(run.workflowCode);
    else if (!onDate) otherDays.push(finding);
    else if (!chosen(run.workflowCode)) tally.otherProjects++;
    else if (!finding.certain) tally.possible++;
    else {
      work.push(finding);
      reasons[reason] = (reasons[reason] ?? 0) + 1;
    }
  }

  const unknown = lines.reduce((sum, { counts }) => sum + counts[UNKNOWN]!, 0);
  const chosenLines = lines.filter(({ project }) => names.size === 0 || names.has(project.name));
  const origins = originsOf(snapshot, work);
  return {
    ...tally,
    chronic: chronic.size,
    work: reasons,
    workTotal: work.length,
    workflows: new Set(work.map(({ run }) => run.workflowCode)).size,
    origins: origins.slice(0, ORIGINS_SHOWN),
    moreOrigins: Math.max(origins.length - ORIGINS_SHOWN, 0),
    otherDays: otherDaysOf(otherDays, snapshot.zone),
    unknown,
    problems: chosenLines.filter((line) => line.hasProblems).length,
    runs: chosenLines.reduce((sum, { times }) => sum + times.length, 0),
    lacking: snapshot.lacks.length > 0,
    future: day.from > snapshot.now,
  };
}
