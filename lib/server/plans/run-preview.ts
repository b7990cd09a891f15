import { z } from 'zod';
import { dataSourcesOf } from '../../graph/data-sources';
import { byFrequency } from '../../model/collections';
import { isoOrNull } from '../../model/time';
import { stepIds } from '../../plan/commands';
import {
  cautionsOf,
  DEFAULT_CAP,
  isBarred,
  isInDoubt,
  needsConfirmation,
} from '../../plan/execution';
import { adviceFor, progressOf } from '../../plan/progress';
import type { Caution, SavedStep, StepState } from '../../plan/room-types';
import type { Step } from '../../plan/types';
import type { Rights } from '../access/rights';
import { StepVeil } from '../access/step-veil';
import type { Room } from './room';
import { isExecutable } from './rows';

export const runChoiceSchema = z.strictObject({
  steps: z.union([z.enum(['all', 'ready']), stepIds]).default('all'),
});
export type RunChoice = z.infer<typeof runChoiceSchema>['steps'];

export interface PreviewedStep extends Pick<
  Step,
  'id' | 'workflow' | 'project' | 'action' | 'scheduler'
> {
  /** ISO. */
  slot: string | null;
  /** ISO. For a run of Airflow's. */
  logicalDate?: string;
  businessDate: string | null;
  /** No step before it is open. */
  ready: boolean;
  cautions: Caution[];
}

export type LeftOut = 'held' | 'doubtful' | 'execution-off' | 'forbidden';

/** What confirming a run would do. It stores nothing. */
export interface RunPreview {
  /** Give it as `seen` when confirming. */
  revision: number;
  lanes: number;
  cap: number;
  paused: boolean;
  /** In checklist order. */
  steps: PreviewedStep[];
  /** These start only if they are also named in `despite`. */
  cautioned: PreviewedStep[];
  leftOut: (PreviewedStep & { why: LeftOut })[];
  /** Steps in projects that the viewer may not read. They are left out too. */
  hidden: number;
  /** Those that the cap applies to, the most used first. */
  dataSources: string[];
}

/** Null while the plan cannot be compared with its source. */
export async function runPreviewOf(
  room: Room,
  choice: RunChoice,
  rights: Rights,
): Promise<RunPreview | null> {
  await room.enter();
  const snapshot = room.watch().outlook && (await room.snapshot());
  if (!snapshot) return null;
  const { plan, steps, states } = room.ledger;
  const veil = rights.admin ? null : new StepVeil(rights, snapshot, steps);
  const progress = progressOf(steps, states);
  const named = new Set(typeof choice === 'string' ? [] : choice);
  const isReady = (id: string): boolean => progress.get(id)!.blockers.length === 0;
  const isChosen = ({ id }: SavedStep): boolean =>
    choice === 'all' ||
    named.has(id) ||
    (choice === 'ready' && isReady(id) && progress.get(id)!.phase !== 'running');

  function whyLeftOut(step: SavedStep, state: StepState): LeftOut | null {
    if (veil && !veil.writes(step.workflowCode)) return 'forbidden';
    if (!isExecutable(room.around.monitor, step)) return 'execution-off';
    return isInDoubt(state) ? 'doubtful' : isBarred(state) ? 'held' : null;
  }

  const { lanes, execution } = plan.details;
  const preview: RunPreview = {
    ...{ revision: plan.revision, lanes },
    ...{ cap: execution?.cap ?? DEFAULT_CAP, paused: Boolean(execution?.paused) },
    ...{ steps: [], cautioned: [], leftOut: [], hidden: 0, dataSources: [] },
  };
  const dataSources: string[] = [];
  for (const step of steps) {
    const { id, workflow, project } = step;
    const state = states.get(id) ?? {};
    if (!isChosen(step) || !needsConfirmation(step, state)) continue;
    if (veil && !veil.sees(step.workflowCode)) {
      preview.hidden += 1;
      continue;
    }
    const shown = {
      ...{
        id,
        workflow,
        project,
        slot: isoOrNull(step.slot),
        scheduler: step.scheduler,
        logicalDate: isoOrNull(step.logicalDate ?? null) ?? undefined,
        action: adviceFor(step, state).action,
      },
      ...{ businessDate: state.businessDate ?? null, ready: isReady(id) },
      cautions: cautionsOf(step, state),
    };
    const why = whyLeftOut(step, state);
    if (why) preview.leftOut.push({ ...shown, why });
    else preview[shown.cautions.length > 0 ? 'cautioned' : 'steps'].push(shown);
    if (!why && (!veil || veil.seesInside(step.workflowCode)))
      dataSources.push(...dataSourcesOf(snapshot.graph, step.workflowCode));
  }
  return { ...preview, dataSources: byFrequency(dataSources) };
}
