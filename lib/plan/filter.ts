import { isHidden } from '../model/hidden';
import { isDone, type StepProgress } from './progress';
import type { StepStates } from './room-types';
import type { Step } from './types';

export const VIEWS = ['all', 'open', 'ready', 'held', 'mine', 'done'] as const;

export interface StepFilter {
  text: string;
  view: (typeof VIEWS)[number];
}

/** The steps that match, and with them every open step that they wait for. */
export function filterSteps<S extends Pick<Step, 'id' | 'workflow' | 'project'>>(
  steps: readonly S[],
  { states, progress }: { states: StepStates; progress: ReadonlyMap<string, StepProgress> },
  { text, view }: StepFilter,
  name: string | null,
): { steps: S[]; blockers: number } {
  const words = text.toLowerCase().split(/\s+/);
  const matches = steps.filter(({ id, workflow, project }) => {
    const state = states.get(id) ?? {};
    const inView =
      view === 'all' ||
      view === progress.get(id)?.phase ||
      view === (isDone(state) ? 'done' : 'open') ||
      (view === 'mine' && state.claim?.by === name);
    const names = `${workflow} ${project}`.toLowerCase();
    return inView && !isHidden(id) && words.every((word) => names.includes(word));
  });
  const shown = new Set(matches.map(({ id }) => id));
  for (const id of shown) progress.get(id)?.blockers.forEach((blocker) => shown.add(blocker));
  return { steps: steps.filter(({ id }) => shown.has(id)), blockers: shown.size - matches.length };
}
