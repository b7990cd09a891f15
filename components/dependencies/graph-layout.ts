import { Graph, layout, type Point } from '@dagrejs/dagre';
import type { Neighbourhood } from '@/lib/graph/neighbourhood';
import { NODE_SIZE } from './node-size';

/** Level at every point, so that a line passes between the nodes as dagre routed it. */
function pathThrough([first, ...rest]: Point[]): string {
  let from = first!;
  const curves = rest.map((to) => {
    const middle = (from.x + to.x) / 2;
    const curve = `C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}`;
    from = to;
    return curve;
  });
  return `M${first!.x} ${first!.y}${curves.join('')}`;
}

/** Left to right, as data flows: each node's top left corner and each link's SVG path, in order. */
export function layOut({
  nodes,
  links,
}: Pick<Neighbourhood, 'links'> & { nodes: { id: string }[] }): {
  corners: Point[];
  paths: string[];
  height: number;
} {
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 14, edgesep: 8, ranksep: 80 });
  for (const { id } of nodes) graph.setNode(id, { ...NODE_SIZE });
  for (const link of links) graph.setEdge(link.upstream, link.downstream, {});
  layout(graph);

  const [halfWidth, halfHeight] = [NODE_SIZE.width / 2, NODE_SIZE.height / 2];
  return {
    corners: nodes.map(({ id }) => ({
      x: graph.node(id).x - halfWidth,
      y: graph.node(id).y - halfHeight,
    })),
    paths: links.map(({ upstream, downstream }) => {
      const [from, to]: Point[] = [graph.node(upstream), graph.node(downstream)];
      const side = Math.sign(to!.x - from!.x) * halfWidth;
      // Every other point lies in a column of nodes, which the line must cross level.
      const crossings = (graph.edge(upstream, downstream).points as Point[])
        .slice(1, -1)
        .filter((_, index) => index % 2 === 1)
        .flatMap(({ x, y }) => [
          { x: x - side, y },
          { x: x + side, y },
        ]);
      return pathThrough([
        { x: from!.x + side, y: from!.y },
        ...crossings,
        { x: to!.x - side, y: to!.y },
      ]);
    }),
    height: graph.graph().height,
  };
}
