import type { useTranslations } from 'next-intl';
import type { TimeFormat } from '@/lib/i18n/time-format';
import type { Instant } from '@/lib/model/time';
import { NAMES_SHOWN } from '@/lib/plan/plan-data';
import type { NamedRun } from '@/lib/plan/deadline-outlook';
import {
  doneCount,
  type Outcome,
  isContradicted,
  isLaunched,
  standingHolds,
  type StepProgress,
} from '@/lib/plan/progress';
import type {
  LogEntry,
  Plan,
  PlanDetails,
  PlanTitle,
  PlanWatch,
  Tally,
  StepState,
  Verdict,
} from '@/lib/plan/room-types';
import type { Action, ChainLink, PlanScope, Step } from '@/lib/plan/types';

type Explained = Pick<
  Step,
  'reason' | 'chain' | 'failedTasks' | 'startedAt' | 'endedAt' | 'warnings'
>;
type RunLookup = (id: string) => Omit<NamedRun, 'id'> | undefined;

/** Where the words for an action are: Airflow and Azkaban have their own. */
export function actionKey(
  action: Action,
  scheduler: Step['scheduler'],
): `action.${Action}` | `${'airflow' | 'azkaban'}.${Exclude<Action, 'wait' | 'resume'>}` {
  const hasOwn = scheduler === 'airflow' || scheduler === 'azkaban';
  const isOwn = hasOwn && action !== 'wait' && action !== 'resume';
  return isOwn ? `${scheduler}.${action}` : `action.${action}`;
}

/** A plan's facts as sentences, the same on pages and in exports. Times on `date` omit the date. */
export class PlanWords {
  constructor(
    readonly t: ReturnType<typeof useTranslations<'plan'>>,
    readonly format: TimeFormat,
    readonly date: string,
  ) {}

  time(instant: Instant): string {
    return this.format.timeOn(instant, this.date);
  }

  title({ dates: [first, last], origin, target }: PlanTitle): string {
    const days = first === last ? first : this.t('title.range', { first, last });
    const title = origin
      ? this.t('title.origin', { days, origin })
      : this.t('title.days', { days });
    return target ? this.t('title.target', { title, target }) : title;
  }

  /** Who made a plan and when, and how its scope is narrower than its title says. */
  about(
    { createdAt, createdBy: by }: Pick<Plan, 'createdAt' | 'createdBy'>,
    scope: PlanScope,
  ): string {
    const { span, projects } = scope;
    const time = `${this.format.dateTime(createdAt)} ${this.format.offset(createdAt)}`;
    const wholeDays = [span.from, span.to].every((edge) => this.format.time(edge) === '00:00');
    return [
      by === null ? this.t('header.made', { time }) : this.t('header.madeBy', { time, by }),
      !wholeDays && this.t('header.span', { from: this.time(span.from), to: this.time(span.to) }),
      projects && this.list(projects),
    ]
      .filter(Boolean)
      .join(' · ');
  }

  outcome(
    outcome: Outcome,
    tally: Tally,
    { outlook }: PlanWatch,
    closed: PlanDetails['closed'],
  ): { title: string; text: string } {
    const figures = {
      ...tally,
      done: doneCount(tally),
      by: closed?.by ?? '',
      time: closed ? this.time(closed.at) : '',
    };
    const doubts = (outcome === 'all-clear' || outcome === 'unchecked') && outlook;
    return {
      title: this.t(`outcome.${outcome}.title`, figures),
      text: this.sentences([
        this.t(`outcome.${outcome}.text`, figures),
        doubts &&
          doubts.offers.count > 0 &&
          this.t('outcome.leftOut', { count: doubts.offers.count }),
        doubts &&
          doubts.unknownSlots > 0 &&
          this.t('outcome.unknown', { count: doubts.unknownSlots }),
      ]),
    };
  }

  slot(slot: Instant | null): string {
    return slot === null ? this.t('step.manual') : this.time(slot);
  }

  /** Its slot, and for a run of Airflow's the logical date beside it. */
  when(
    step: Pick<Step, 'slot' | 'scheduler' | 'logicalDate'>,
    slot = this.slot(step.slot),
  ): string {
    const due =
      step.slot === null && step.scheduler === 'airflow' ? this.t('step.unscheduled') : slot;
    if (step.logicalDate === undefined) return due;
    return `${due} · ${this.t('step.logicalDate', { date: this.format.dateTime(step.logicalDate) })}`;
  }

  run({ workflow, slot }: Omit<NamedRun, 'id'>): string {
    return `${workflow} ${this.slot(slot)}`;
  }

  /** The first few names, and how many there are besides. */
  list(names: readonly string[], count = names.length): string {
    const shown = names.slice(0, NAMES_SHOWN).join(this.t('separator'));
    return count > NAMES_SHOWN ? this.t('andMore', { shown, count: count - NAMES_SHOWN }) : shown;
  }

  runs(ids: readonly string[], lookUp: RunLookup, count = ids.length): string {
    const runs = ids.slice(0, NAMES_SHOWN).flatMap((id) => lookUp(id) ?? []);
    return this.list(
      runs.map((run) => this.run(run)),
      count,
    );
  }

  /** "failed at 01:12" */
  private problem({ problem, endedAt, slot }: ChainLink): string {
    const at = problem === 'missed' ? slot : endedAt;
    return this.t(`chain.problem.${problem}`, { time: at === null ? 'none' : this.time(at) });
  }

  /** `reader` is the workflow that read; null for the run being explained. */
  link(link: ChainLink, reader: string | null): string {
    const { table, readAt, workflow } = link;
    const form = `${table ? 'table' : 'run'}${readAt === null ? 'Unread' : 'Read'}` as const;
    return this.t(`chain.${form}`, {
      own: String(reader === null),
      reader: reader ?? '',
      table: table ?? '',
      time: readAt === null ? '' : this.time(readAt),
      workflow,
      problem: this.problem(link),
    });
  }

  /** What went wrong with the run itself; empty when only its input was bad. */
  fault({ reason, failedTasks, startedAt, endedAt, warnings }: Explained): string {
    if (warnings.includes('restores-newer')) return this.t('warning.restores-newer.detail');
    if (reason === 'stale') return '';
    const at = reason === 'unfinished' ? startedAt : endedAt;
    const fault = this.t(`fault.${reason}`, { time: at === null ? 'none' : this.time(at) });
    if (failedTasks.length === 0) return fault;
    return this.sentences([fault, this.t('fault.tasks', { tasks: this.list(failedTasks) })]);
  }

  /** One line: its own fault, what it read, and the root cause. */
  why(step: Explained): string {
    const [first, ...above] = step.chain;
    const root = above.at(-1);
    return this.sentences([
      this.fault(step),
      first && this.link(first, null),
      root && this.t('chain.root', { workflow: root.workflow, problem: this.problem(root) }),
    ]);
  }

  sentences(parts: (string | false | null | undefined)[]): string {
    return parts.filter(Boolean).join(this.t('space'));
  }

  verdict(verdict: Verdict): string {
    return this.t(`verdict.${verdict.kind}`, {
      time: 'at' in verdict && verdict.at !== null ? this.time(verdict.at) : 'none',
      slot:
        'slot' in verdict && verdict.slot !== null ? this.format.dateTime(verdict.slot) : 'none',
      upstream: 'upstream' in verdict ? this.run(verdict.upstream) : '',
    });
  }

  /** Who or what put the step where it stands. */
  standing(
    { phase, blockers, heldAbove }: StepProgress,
    state: StepState,
    lookUp: RunLookup,
  ): string {
    const { mark, verdict } = state;
    const marked = mark && { by: mark.by, time: this.time(mark.at), text: mark.text ?? '' };
    switch (phase) {
      case 'verified':
        return verdict ? this.verdict(verdict) : '';
      case 'ticked':
        return this.t(isContradicted(state) ? 'standing.contradicted' : 'standing.ticked', marked!);
      case 'skipped':
        return this.t('standing.marked', marked!);
      case 'held':
        return marked
          ? this.t('standing.marked', marked)
          : this.sentences([
              ...standingHolds(state).map((cause) => this.t(`hold.${cause}`)),
              state.launch?.state === 'doubtful' && this.launch(state),
            ]);
      case 'running':
        if (verdict?.kind === 'running') return this.verdict(verdict);
        return isLaunched(state) ? this.launch(state) : this.t('standing.waiting');
      case 'blocked':
        return heldAbove
          ? this.t('standing.heldAbove', { run: this.runs([heldAbove], lookUp) })
          : this.t('standing.blocked', { runs: this.runs(blockers, lookUp) });
      case 'ready':
        return this.readiness(state);
    }
  }

  private launch({ launch }: StepState): string {
    const { state, at, message = '' } = launch!;
    return this.t(`launch.${state}`, { time: this.time(at), message });
  }

  /** Why the executor has not started a step that is ready. */
  private readiness(state: StepState): string {
    const { hindrance, confirmed, launch } = state;
    if (hindrance) return this.t(`hindrance.${hindrance}`);
    if (!confirmed) return launch && launch.state !== 'unreachable' ? this.launch(state) : '';
    if (launch?.state === 'unreachable') return this.launch(state);
    return this.t('standing.confirmed', { by: confirmed.by, time: this.time(confirmed.at) });
  }

  /** `count` is the number of its steps, when `stepIds` holds only the first few. */
  entry(entry: LogEntry, lookUp: RunLookup, count = entry.stepIds.length): string {
    const { kind, by, stepIds, verdict } = entry;
    return this.t(`log.${kind}`, {
      by: by ?? this.t('log.someone'),
      steps: this.runs(stepIds, lookUp, count),
      ...entry.limits,
      text: verdict ? this.verdict(verdict) : (entry.text ?? ''),
    });
  }
}
