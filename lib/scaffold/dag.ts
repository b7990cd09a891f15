import { orderOf } from '../graph/order';

/** Each node with those that it waits for. There is no cycle. */
export type Parents = ReadonlyMap<string, readonly string[]>;

/** From 1, with each node after all that it waits for. */
export function depthsOf(parents: Parents): Map<string, number> {
  const edges = [...parents].flatMap(([to, list]) => list.map((from) => ({ from, to, weight: 0 })));
  return orderOf([...parents.keys()], edges).waves;
}

/** The same order with the fewest edges: one goes if a longer way joins its ends. */
export function withoutImplied(parents: Parents): Map<string, string[]> {
  const order = [...depthsOf(parents).keys()];
  const bits = new Map(order.map((node, index) => [node, 1n << BigInt(index)]));
  const ancestors = new Map<string, bigint>();
  const reduced = new Map<string, string[]>();
  for (const node of order) {
    const own = parents.get(node) ?? [];
    const indirect = own.reduce((all, parent) => all | ancestors.get(parent)!, 0n);
    const direct = own.filter((parent) => (indirect & bits.get(parent)!) === 0n);
    ancestors.set(
      node,
      direct.reduce((all, parent) => all | bits.get(parent)!, indirect),
    );
    reduced.set(node, direct.sort());
  }
  return reduced;
}
