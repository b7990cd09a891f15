import path from 'node:path/posix';
import { groupBy } from '../../../model/collections';
import type { SqlTask } from '../../../scaffold/types';
import type { TaskJson } from './definition';
import { digestOf, scriptOf, sqlParams, stampOf } from './sql-task';

type Clue = [(script: SqlTask) => string, (task: TaskJson) => string | undefined];

/** Strongest first. */
const CLUES: Clue[] = [
  // A task that was copied in DolphinScheduler has its original's stamp, but not its name.
  [({ id, name }) => `${id}\n${name}`, (task) => `${stampOf(task)?.file}\n${task.name}`],
  [({ id }) => id, (task) => stampOf(task)?.file],
  // The file was renamed, or moved and perhaps edited.
  [({ statements }) => digestOf(scriptOf(sqlParams(statements))), (task) => stampOf(task)?.sql],
  [({ id }) => path.basename(id), (task) => path.basename(stampOf(task)?.file ?? '')],
  // It was made by hand before the folder took over.
  [({ name }) => name, (task) => (task.taskType === 'SQL' ? task.name : undefined)],
];

/** For each script's id, the task that already stands for it. Of several, the oldest does. */
export function matchTasks(scripts: SqlTask[], tasks: TaskJson[]): Map<string, TaskJson> {
  const matches = new Map<string, TaskJson>();
  const free = new Set(tasks.toSorted((a, b) => a.code - b.code));
  for (const [ofScript, ofTask] of CLUES) {
    const candidates = groupBy(free, ofTask);
    const unmatched = scripts.filter(({ id }) => !matches.has(id));
    for (const [clue, [script, rival]] of groupBy(unmatched, ofScript)) {
      const [task] = candidates.get(clue) ?? [];
      if (!task || rival) continue;
      matches.set(script!.id, task);
      free.delete(task);
    }
  }
  return matches;
}
