import type { Snapshot } from '../../day/types';
import { HIDDEN_PREFIX } from '../../model/hidden';
import type { NamedRun } from '../../plan/deadline-outlook';
import type { StepRow, StepState, Verdict } from '../../plan/room-types';
import type { ChainLink, Step, StepWarning } from '../../plan/types';
import type { LimitedRights } from './rights';
import { drop, ELIDED, empty, nothing, sift, type Rules } from './sift';
import { Veil } from './veil';
import { visibleSnapshot } from './visible-snapshot';

const NO_CATALOG = { projects: [], workflows: new Map() };

/** The one warning that decides which action a step takes. */
function steering(warnings: StepWarning[]): StepWarning[] {
  return warnings.filter((warning) => warning === 'edited-since');
}

/**
 * Steps as someone with limited rights sees them. A hidden step keeps all that decides whether
 * others are ready, and loses all that tells what it is.
 */
export class StepVeil extends Veil {
  /** Null while no source has been read. */
  readonly visible: Snapshot | null;
  private names?: Set<string>;

  constructor(rights: LimitedRights, snapshot: Snapshot | null, steps: readonly Step[] = []) {
    const projects = new Map(steps.map((step) => [step.workflowCode, step.projectCode]));
    super(rights, snapshot?.catalog ?? NO_CATALOG, projects);
    this.visible = snapshot && visibleSnapshot(rights, snapshot);
  }

  /** For a name that was stored without its code. */
  seesName(name: string): boolean {
    const workflows = this.visible?.catalog.workflows.values() ?? [];
    return (this.names ??= new Set([...workflows].map((it) => it.name))).has(name);
  }

  name(name: string): string {
    return this.seesName(name) ? name : this.rights.disguise.workflow;
  }

  namedRun({ id, workflow, slot }: NamedRun): NamedRun {
    const { disguise } = this.rights;
    return { id: this.runId(id), workflow: this.seesRun(id) ? workflow : disguise.workflow, slot };
  }

  step(step: Step): Step {
    const seen = this.sees(step.workflowCode);
    return sift(step, { ...this.stepRules(step), covers: seen ? 'keep' : empty });
  }

  row(row: StepRow): StepRow {
    const seen = this.sees(row.workflowCode);
    const shown = sift(row, {
      ...this.stepRules(row),
      ...{ position: 'keep', readOnly: drop },
      coverCount: seen ? 'keep' : () => 0,
      link: seen ? 'keep' : nothing,
    });
    return this.writes(row.workflowCode) ? shown : { ...shown, readOnly: true };
  }

  verdict(verdict: Verdict): Verdict {
    return 'upstream' in verdict
      ? { ...verdict, upstream: this.namedRun(verdict.upstream) }
      : verdict;
  }

  state(stepId: string, state: StepState): StepState {
    const own = this.seesRun(stepId) ? 'keep' : null;
    const by = this.rights.disguise.person;
    return sift(state, {
      holds: 'keep',
      hindrance: 'keep',
      verdict: (verdict) => this.verdict(verdict),
      mark: own ?? (({ kind, at, revision }) => ({ kind, at, revision, by, text: ELIDED })),
      release: own ?? (({ causes, at, revision }) => ({ causes, at, revision, by })),
      advice:
        own ??
        (({ action, warnings }) => ({ action, instanceId: null, warnings: steering(warnings) })),
      backfill: own ?? (({ at, revision }) => ({ at, revision, by })),
      confirmed:
        own ??
        (({ action, failedAt, at, revision, cautions }) => ({
          action,
          failedAt,
          at,
          revision,
          by,
          cautions: cautions.filter((it) => state.holds?.some((cause) => cause === it)),
        })),
      launch: own ?? (({ attempt, version, state, at }) => ({ attempt, version, state, at })),
      claim: own ?? drop,
      notes: own ?? drop,
      hazards: own ?? drop,
      businessDate: own ?? drop,
    });
  }

  private chain(readerId: string, links: ChainLink[]): ChainLink[] {
    const { disguise } = this.rights;
    return links.map((link, index) => {
      const own = this.seesRun(link.runId) ? 'keep' : null;
      const ends = [link.runId, links[index - 1]?.runId ?? readerId];
      return sift(link, {
        ...{ kind: 'keep', readAt: 'keep', slot: 'keep', problem: 'keep', endedAt: 'keep' },
        runId: (id) => this.runId(id),
        table: ends.every((id) => this.seesInsideRun(id)) ? 'keep' : nothing,
        workflow: own ?? (() => disguise.workflow),
        project: own ?? (() => disguise.project),
      });
    });
  }

  private stepRules({ id, workflowCode }: Omit<Step, 'covers'>): Rules<Omit<Step, 'covers'>> {
    const { disguise } = this.rights;
    const own = this.sees(workflowCode) ? 'keep' : null;
    const inside = this.seesInside(workflowCode) ? 'keep' : null;
    const ids = (all: string[]): string[] => all.map((each) => this.runId(each));
    return {
      ...{ slot: 'keep', status: 'keep', startedAt: 'keep', endedAt: 'keep' },
      ...{ reason: 'keep', action: 'keep', wave: 'keep', seconds: 'keep' },
      id: () => this.runId(id),
      workflowCode: (code) => this.code(code),
      after: ids,
      anyOf: (groups) => groups.map(ids),
      workflow: own ?? (() => disguise.workflow),
      project: own ?? (() => disguise.project),
      projectCode: own ?? (() => HIDDEN_PREFIX),
      scheduler: own ?? drop,
      logicalDate: own ?? drop,
      instanceId: own ?? nothing,
      warnings: own ?? steering,
      failedTasks: inside ?? empty,
      repeats: inside ?? (own ? (names) => names.map((name) => this.name(name)) : empty),
      chain: own ? (links) => this.chain(id, links) : empty,
    };
  }
}
