import { isoOrNull } from '../model/time';
import { attentionsOf } from './execution';
import { adviceFor, outcomeOf, progressOf } from './progress';
import type { Plan, PlanWatch, SavedStep, StepStates } from './room-types';

/** A saved plan as scripts read it. */
export function planJson(
  { plan, steps, states }: { plan: Plan; steps: SavedStep[]; states: StepStates },
  watch: PlanWatch,
): object {
  const { id, revision, tally, details } = plan;
  const { closed, caveats, lanes, execution } = details;
  const progress = progressOf(steps, states);
  const attentions = attentionsOf(steps, states);
  return {
    ...{ id, revision, tally, lanes, fresh: watch.fresh },
    outcome: outcomeOf(tally, watch, { closed, lacks: caveats.lacks }),
    execution: !execution?.active ? 'idle' : execution.paused ? 'paused' : 'running',
    additions: watch.outlook?.additions.count ?? null,
    steps: steps.map((step) => {
      const { id, workflowCode, workflow, project, reason, after } = step;
      const state = states.get(id) ?? {};
      const { launch } = state;
      return {
        ...{ id, workflowCode, workflow, project, slot: isoOrNull(step.slot), reason, after },
        action: adviceFor(step, state).action,
        phase: progress.get(id)!.phase,
        verdict: state.verdict?.kind ?? null,
        confirmedBy: state.confirmed?.by ?? null,
        launch: launch
          ? { state: launch.state, at: isoOrNull(launch.at), message: launch.message ?? null }
          : null,
        attention: attentions.get(id) ?? null,
      };
    }),
  };
}
