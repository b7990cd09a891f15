import { groupBy } from '../model/collections';
import { depthsOf, type Parents } from './dag';

export interface Point {
  x: number;
  y: number;
}

/** DolphinScheduler draws a task 220 by 48. */
const CELL = { width: 340, height: 80 };
const MARGIN = 40;

/** Depth first from the last tasks, so that those which feed one task come together. */
function familyOrder(parents: Parents): Map<string, number> {
  const feeding = new Set([...parents.values()].flat());
  const pending = [...parents.keys()]
    .filter((node) => !feeding.has(node))
    .sort()
    .reverse();
  const order = new Map<string, number>();
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (order.has(node)) continue;
    order.set(node, order.size);
    pending.push(...(parents.get(node) ?? []).toSorted().reverse());
  }
  return order;
}

/**
 * Left to right, a column for each depth, with each task as nearly level with its parents as there
 * is room for. Dagre, which draws the small graphs, is too slow for a thousand tasks.
 */
export function layOut(parents: Parents): Map<string, Point> {
  const depths = depthsOf(parents);
  const family = familyOrder(parents);
  const rows = new Map<string, number>();
  const points = new Map<string, Point>();
  for (const [depth, column] of groupBy(depths.keys(), (node) => depths.get(node)!)) {
    const wishes = column.map((node) => {
      const own = parents.get(node) ?? [];
      const sum = own.reduce((total, parent) => total + rows.get(parent)!, 0);
      return { node, row: own.length > 0 ? sum / own.length : 0 };
    });
    wishes.sort((a, b) => a.row - b.row || family.get(a.node)! - family.get(b.node)!);
    // No column runs further down than it must, or than those before it do.
    const height = Math.max(column.length, ...wishes.map(({ row }) => Math.floor(row) + 1));
    let free = 0;
    for (const [index, { node, row: wish }] of wishes.entries()) {
      const row = Math.min(Math.max(free, Math.floor(wish)), height - column.length + index);
      free = row + 1;
      rows.set(node, row);
      points.set(node, { x: MARGIN + (depth - 1) * CELL.width, y: MARGIN + row * CELL.height });
    }
  }
  return points;
}

/** Places for the nodes that have none, to the right of their parents and clear of the others. */
export function fittedIn(parents: Parents, placed: ReadonlyMap<string, Point>): Map<string, Point> {
  const points = new Map([...placed].filter(([node]) => parents.has(node)));
  for (const node of depthsOf(parents).keys()) {
    if (points.has(node)) continue;
    const [last] = (parents.get(node) ?? []).map((it) => points.get(it)!).sort((a, b) => b.x - a.x);
    const point = last ? { x: last.x + CELL.width, y: last.y } : { x: MARGIN, y: MARGIN };
    const column = [...points.values()].filter(({ x }) => Math.abs(x - point.x) < CELL.width);
    for (const { y } of column.sort((a, b) => a.y - b.y)) {
      if (Math.abs(y - point.y) < CELL.height) point.y = y + CELL.height;
    }
    points.set(node, point);
  }
  return points;
}
