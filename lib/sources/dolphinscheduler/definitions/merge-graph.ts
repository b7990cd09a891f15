import { isDeepStrictEqual } from 'node:util';
import { reachable, stronglyConnected } from '../../../graph/cycles';
import { withoutImplied, type Parents } from '../../../scaffold/dag';
import { fittedIn, layOut, type Point } from '../../../scaffold/layout';
import { parentsIn, type Definition } from './definition';
import type { Merged } from './merge';
import { digestOf, stampOf } from './sql-task';

/** The file of each task that has one, by code. */
function filesIn({ tasks }: Definition): Map<string, string> {
  return new Map(
    tasks.flatMap((task): [string, string][] => {
      const stamp = stampOf(task);
      return stamp ? [[String(task.code), stamp.file]] : [];
    }),
  );
}

/**
 * The edges that the scripts need, by task code, with those that people drew. A task's stamp tells
 * whether the edges into it are still as they were written; if not, all of them stay.
 */
export function mergeEdges(
  current: Definition,
  needed: Parents,
  force: boolean,
  { definition, kept, conflicts }: Merged,
): Parents {
  const [present, files] = [parentsIn(current), filesIn(current)];
  const stamps = new Map(current.tasks.map((task) => [String(task.code), stampOf(task)]));
  const names = new Map(definition.tasks.map(({ code, name }) => [String(code), name]));
  const isGone = (code: string): boolean => !names.has(code);

  const all = new Map<string, string[]>();
  for (const [code, name] of names) {
    const direct = present.get(code) ?? [];
    const own = needed.get(code);
    const asWritten =
      digestOf(direct.flatMap((it) => files.get(it) ?? [])) === stamps.get(code)?.after;
    // What was drawn through a task that is gone now goes around it.
    const upstream = reachable(direct, (it) => (isGone(it) ? present.get(it)! : []));
    const drawn = [...upstream].filter((parent) => {
      if (isGone(parent) || own?.includes(parent)) return false;
      if (!own || !needed.has(parent)) return true;
      const stays = !force && !asWritten && direct.includes(parent);
      if (stays) kept.push(`the edge ${names.get(parent)} → ${name}`);
      return stays;
    });
    all.set(code, [...(own ?? []), ...drawn]);
  }

  const knots = stronglyConnected(all.keys(), (code) => all.get(code)!);
  for (const knot of knots) {
    conflicts.push(
      `Edges drawn in DolphinScheduler would make a cycle with those that the scripts need, among ${knot.map((code) => names.get(code)).join(', ')}. Remove them there.`,
    );
  }
  if (knots.length > 0) return all;
  // Someone may have put a task of their own in the middle of an edge.
  const fewest = withoutImplied(all);
  const stands = (parent: string, code: string): boolean =>
    fewest.get(code)!.includes(parent) || Boolean(present.get(code)?.includes(parent));
  return new Map([...all].map(([code, list]) => [code, list.filter((it) => stands(it, code))]));
}

/** By file, which unlike a code is the same before and after an import. */
function freshLayout(definition: Definition): Map<string, Point> {
  const files = filesIn(definition);
  const keyOf = (code: string): string => files.get(code) ?? code;
  const parents = [...parentsIn(definition)];
  const points = layOut(new Map(parents.map(([code, list]) => [keyOf(code), list.map(keyOf)])));
  return new Map(parents.map(([code]) => [code, points.get(keyOf(code))!]));
}

/** Laid out afresh, unless people have arranged the tasks. */
export function mergeLocations(current: Definition, next: Definition): Map<string, Point> {
  const isPlain = (definition: Definition): boolean =>
    new Set(filesIn(definition).values()).size === definition.tasks.length;
  const isUntouched =
    isPlain(current) && isDeepStrictEqual(freshLayout(current), current.locations);
  return isUntouched ? freshLayout(next) : fittedIn(parentsIn(next), current.locations);
}
