import { shortestPath } from '../graph/cycles';
import type { Graph } from '../graph/types';
import type { FollowOn } from '../model/decisions';

type Ends = Pick<FollowOn, 'target' | 'upstreams'>;

/**
 * The codes around the loop that a new rule would close, from its target back to it; null if none.
 * Beside other rules, a scheduler's own wait for today's run counts: each would wait for the other.
 */
export function loopOf(rule: Ends, others: readonly Ends[], graph: Graph): string[] | null {
  const waitingFor = (code: string): string[] => [
    ...others.filter(({ upstreams }) => upstreams.includes(code)).map(({ target }) => target),
    ...(graph.outOf.get(code) ?? [])
      .filter(({ window }) => window.kind === 'declared' && window.name === 'today')
      .map(({ downstream }) => downstream),
  ];
  for (const upstream of rule.upstreams) {
    const path = shortestPath(rule.target, upstream, waitingFor);
    if (path) return [...path, rule.target];
  }
  return null;
}
