import type { Catalog, Workflow } from '../model/catalog';
import type { Run, TaskAttempt } from '../model/run';
import type { Instant, Span } from '../model/time';
import type { Work } from '../model/work';
import type { DayDigest } from './day-digest';
import type { DaySummary } from './day-summary';
import type { Observation } from './observation';
import type { RunIndex } from './run-index';
import type { Lack, UsualTimes } from './types';

/** The runs of every source as one. The parts cut their days in one zone, and share no code. */
export class JointIndex {
  readonly seen: Pick<
    Observation,
    'now' | 'zone' | 'catalog' | 'scheduler' | 'knownUntil' | 'lacks'
  >;
  /** The days that every part holds. */
  readonly days: number[];
  readonly span: Span;
  /** Every part holds all that happened up to here, with its tasks' times. */
  readonly completeUntil: Instant;
  private readonly first: RunIndex;

  constructor(
    private readonly parts: readonly [RunIndex, ...RunIndex[]],
    catalog: Catalog,
  ) {
    const [first] = parts;
    const looks = parts.map(({ seen }) => seen);
    // Without any history a plan is the schedule itself. One such source only has unknown slots.
    const counts = (lack: Lack): boolean =>
      lack !== 'instances' || looks.every(({ lacks }) => lacks.includes(lack));
    this.first = first;
    this.seen = {
      ...{ catalog, zone: first.seen.zone, scheduler: first.seen.scheduler },
      now: Math.max(...looks.map(({ now }) => now)),
      knownUntil: Math.min(...looks.map(({ knownUntil }) => knownUntil)),
      lacks: [...new Set(looks.flatMap(({ lacks }) => lacks))].filter(counts),
    };
    this.completeUntil = parts.every(({ options }) => options.judging) ? this.seen.knownUntil : 0;
    this.days = parts
      .map(({ days }) => days)
      .reduce((common, days) => common.filter((day) => days.includes(day)));
    this.span = {
      from: Math.max(...parts.map(({ history }) => history.span.from)),
      to: first.spanOf(this.days.at(-1) ?? 0).to,
    };
  }

  /** The part that holds the workflow; the first for one that is not known. */
  of(workflowCode: string): RunIndex {
    if (this.parts.length === 1) return this.first;
    return this.parts.find(({ seen }) => seen.catalog.workflows.has(workflowCode)) ?? this.first;
  }

  dayOf(instant: Instant): number {
    return this.first.dayOf(instant);
  }

  *warm(days: number[]): Work<void> {
    for (const part of this.parts) yield* part.warm(days);
  }

  digestsOf(day: number): DayDigest[] {
    return this.parts.map((part) => part.digestOf(day));
  }

  summaryOf(workflow: Workflow, day: number): DaySummary {
    return this.of(workflow.code).summaryOf(workflow, day);
  }

  runsOf(workflowCode: string, span: Span): Run[] {
    return this.of(workflowCode).runsOf(workflowCode, span);
  }

  runById(id: string): Run | null {
    return this.parts.reduce<Run | null>((run, part) => run ?? part.runById(id), null);
  }

  timesOf(workflowCode: string, planned: boolean): Float64Array {
    return this.of(workflowCode).timesOf(workflowCode, planned);
  }

  habitOf(workflowCode: string, taskCode: string | null): UsualTimes | null {
    return this.of(workflowCode).habitOf(workflowCode, taskCode);
  }

  attemptsOf(run: Run): TaskAttempt[] {
    return this.of(run.workflowCode).attemptsOf(run);
  }
}
