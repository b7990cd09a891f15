import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { reachable } from '../graph/cycles';
import { groupBy } from '../model/collections';
import { shared } from '../model/shared';
import { readFolder } from './folder';
import { scaffoldOf } from './scaffold';
import type { ReadingOptions, Scaffold, SqlTask } from './types';

/** The folder as it is now. Its scripts are parsed again only when one has changed. */
export async function previewFolder(root: string, options: ReadingOptions): Promise<Scaffold> {
  const contents = await readFolder(root);
  const key = createHash('sha256')
    .update(JSON.stringify([contents, options]))
    .digest('hex');
  const cache = shared('previews', () => new LRUCache<string, Promise<Scaffold>>({ max: 2 }));
  const scaffold = cache.get(key) ?? scaffoldOf(contents, options);
  cache.set(key, scaffold);
  return scaffold;
}

/** The focus, what it waits for and what waits for it, nearest first, up to `limit` in all. */
export function tasksAround(tasks: SqlTask[], focus: SqlTask, limit: number): SqlTask[] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const edges = tasks.flatMap((task) => task.after.map((parent) => ({ parent, task })));
  const outOf = groupBy(edges, ({ parent }) => parent);
  const [, ...above] = reachable([focus], ({ after }) => after.map((id) => byId.get(id)!));
  const [, ...below] = reachable([focus], ({ id }) => (outOf.get(id) ?? []).map((it) => it.task));
  const room = limit - 1;
  const upstream = above.slice(0, Math.max(Math.ceil(room / 2), room - below.length));
  return [focus, ...upstream, ...below.slice(0, room - upstream.length)];
}
