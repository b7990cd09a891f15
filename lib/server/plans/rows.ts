import type { Snapshot } from '../../day/types';
import { extended } from '../../model/collections';
import { watchDeadlines, withDeadlines } from '../../plan/deadlines';
import type { Redraft } from '../../plan/redraft';
import { firingsAhead } from '../../plan/firings-ahead';
import type { Outlook, Sample, SavedStep, StepRow, StepStates } from '../../plan/room-types';
import type { Offer, Step } from '../../plan/types';
import type { Monitor } from '../monitor';

const SAMPLE_SIZE = 100;

export function linkOf(monitor: Pick<Monitor, 'linkTo'>, step: Step): string | null {
  const { projectCode, workflowCode, instanceId } = step;
  return monitor.linkTo({ projectCode, workflowCode, instanceId: instanceId ?? undefined });
}

export function rowOf(monitor: Pick<Monitor, 'linkTo'>, step: Step): StepRow {
  const { chain, covers, ...rest } = step;
  return extended(rest, {
    chain: chain.length > 2 ? [chain[0]!, chain.at(-1)!] : chain,
    coverCount: covers.length,
    link: linkOf(monitor, step),
  });
}

/** A step listed from the schedule alone could never be verified. */
export function isExecutable(monitor: Pick<Monitor, 'commanderOf'>, step: Step): boolean {
  return step.reason !== 'scheduled' && monitor.commanderOf(step.workflowCode) !== null;
}

function sampleOf<T, Shown>(items: readonly T[], show: (item: T) => Shown): Sample<Shown> {
  return { count: items.length, first: items.slice(0, SAMPLE_SIZE).map(show) };
}

export function offerSample(monitor: Pick<Monitor, 'linkTo'>, offers: Offer[]): Outlook['offers'] {
  return sampleOf(offers, ({ why, step }) => ({ why, step: rowOf(monitor, step) }));
}

export function outlookOf(
  monitor: Pick<Monitor, 'linkTo' | 'status' | 'commanderOf'>,
  snapshot: Snapshot,
  { steps, states }: { steps: SavedStep[]; states: StepStates },
  { additions, offers, caveats }: Redraft,
): Outlook {
  const due = withDeadlines(steps, snapshot).filter((step) => step.deadline !== null);
  return {
    additions: sampleOf(additions, (step) => rowOf(monitor, step)),
    offers: offerSample(monitor, offers),
    firings: sampleOf(firingsAhead(steps, states, snapshot), (firing) => firing),
    unknownSlots: caveats.unknownSlots,
    executable: steps.some((step) => isExecutable(monitor, step)),
    watches: watchDeadlines(snapshot, monitor.status().fresh),
    deadlines: Object.fromEntries(due.map(({ id, deadline }) => [id, deadline!])),
  };
}
