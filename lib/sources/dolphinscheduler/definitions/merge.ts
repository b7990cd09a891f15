import { isDeepStrictEqual } from 'node:util';
import type { Parameters } from '../../../model/catalog';
import type { SqlTask } from '../../../scaffold/types';
import {
  properties,
  relationsOf,
  valuesOf,
  WORKFLOW_DEFAULTS,
  type Definition,
  type TaskJson,
} from './definition';
import { matchTasks } from './match';
import { mergeEdges, mergeLocations } from './merge-graph';
import {
  blankSqlTask,
  dataSourceOf,
  digestOf,
  scriptOf,
  sqlParams,
  stamped,
  stampOf,
  type DataSourceRef,
} from './sql-task';

export interface Wanted {
  scripts: SqlTask[];
  /** For tasks that have none. */
  dataSource: DataSourceRef;
  parameters: Parameters;
  /** The folder also wins over SQL, edges and parameters that were changed in DolphinScheduler. */
  force: boolean;
}

export interface Merged {
  definition: Definition;
  /** What people did in DolphinScheduler, and stays. */
  kept: string[];
  /** What people did there and would be lost or broken. With any, nothing may be written. */
  conflicts: string[];
}

export function emptyDefinition(name: string): Definition {
  return {
    ...WORKFLOW_DEFAULTS,
    name,
    globalParams: [],
    tasks: [],
    relations: [],
    locations: new Map(),
  };
}

function mergeTask(task: TaskJson, script: SqlTask, wanted: Wanted, merged: Merged): TaskJson {
  const stamp = stampOf(task);
  const fresh = sqlParams(script.statements);
  const [sql, present] = [digestOf(scriptOf(fresh)), digestOf(scriptOf(task.taskParams))];
  const isEdited = 'sql' in task.taskParams && present !== sql && present !== stamp?.sql;
  const keepsEdit = isEdited && !wanted.force && stamp?.sql === sql;
  if (keepsEdit) merged.kept.push(`the SQL of ${task.name}, which differs from ${script.path}`);
  else if (isEdited && !wanted.force) {
    merged.conflicts.push(
      `The SQL of ${task.name} was written in DolphinScheduler, and ${script.path} would replace it. Copy what you need into the file, then pass --force.`,
    );
  }
  const { id, type } = wanted.dataSource;
  // A name that is no part of the old path was chosen by someone, and stays.
  const followsFile = stamp !== null && stamp.file !== script.id && stamp.file.includes(task.name);
  return {
    ...task,
    name: followsFile ? script.name : task.name,
    description: stamped(task.description ?? '', {
      file: script.id,
      sql,
      after: digestOf(script.after),
    }),
    taskParams: {
      ...task.taskParams,
      ...(dataSourceOf(task).id === 0 && { type, datasource: id }),
      ...(present !== sql && !keepsEdit && fresh),
    },
  };
}

/** The values that the workflow's parameters will have. */
export function mergedParameters(
  { globalParams }: Definition,
  { parameters, force }: Pick<Wanted, 'parameters' | 'force'>,
): Parameters {
  const present = valuesOf(globalParams);
  return force ? { ...present, ...parameters } : { ...parameters, ...present };
}

function mergeParameters(current: Definition, wanted: Wanted, merged: Merged): void {
  const [present, values] = [valuesOf(current.globalParams), mergedParameters(current, wanted)];
  for (const [name, value] of Object.entries(wanted.parameters)) {
    if (values[name] !== value) merged.kept.push(`the value of the parameter ${name}`);
  }
  merged.definition.globalParams = [
    ...current.globalParams.map((it) =>
      values[it.prop] === present[it.prop] ? it : { ...it, value: values[it.prop] },
    ),
    ...properties(values).filter(({ prop }) => !Object.hasOwn(present, prop)),
  ];
}

/** The workflow brought in line with the scripts. `newCodes` gives that many unused task codes. */
export async function merge(
  current: Definition,
  wanted: Wanted,
  newCodes: (count: number) => Promise<number[]>,
): Promise<Merged> {
  const merged: Merged = { definition: { ...current }, kept: [], conflicts: [] };
  const matches = matchTasks(wanted.scripts, current.tasks);
  const matched = new Set(matches.values());
  const matchedFiles = new Set([...matched].map((task) => stampOf(task)?.file));
  const unmatched = current.tasks.filter((task) => !matched.has(task));
  const removed = unmatched.filter((task) => {
    const stamp = stampOf(task);
    return stamp && !matchedFiles.has(stamp.file);
  });
  const byHand = unmatched.filter((task) => !removed.includes(task));

  if (!wanted.force && current.tasks.length > 0 && matched.size === 0) {
    merged.conflicts.push(
      `None of the tasks of ${current.name} comes from these scripts. Check the folder, choose another --name, or pass --force.`,
    );
  }
  for (const task of removed) {
    if (!wanted.force && digestOf(scriptOf(task.taskParams)) !== stampOf(task)?.sql) {
      merged.conflicts.push(
        `The file of ${task.name} is gone, but its SQL was edited in DolphinScheduler. Pass --force to remove it.`,
      );
    }
    const mention = new RegExp(`\\b${task.code}\\b`);
    for (const { name } of byHand.filter((it) => mention.test(JSON.stringify(it.taskParams)))) {
      merged.conflicts.push(
        `The file of ${task.name} is gone, but ${name} refers to that task. Change ${name} in DolphinScheduler first.`,
      );
    }
  }
  merged.kept.push(...byHand.map(({ name, taskType }) => `the ${taskType} task ${name}`));

  const added = wanted.scripts.filter(({ id }) => !matches.has(id));
  const codes = added.length > 0 ? await newCodes(added.length) : [];
  const taken = new Set([...matched, ...byHand].map(({ name }) => name));
  for (const [index, { id, name }] of added.entries()) {
    matches.set(id, blankSqlTask(codes[index]!, taken.has(name) ? id : name));
  }
  const tasks = wanted.scripts.map((it) => mergeTask(matches.get(it.id)!, it, wanted, merged));
  merged.definition.tasks = [...tasks, ...byHand];
  const elsewhere = tasks.filter((task) => dataSourceOf(task).id !== wanted.dataSource.id);
  if (elsewhere.length > 0) merged.kept.push(`another data source on ${elsewhere.length} task(s)`);

  const codeOf = (id: string): string => String(matches.get(id)!.code);
  const needed = new Map(wanted.scripts.map(({ id, after }) => [codeOf(id), after.map(codeOf)]));
  const parents = mergeEdges(current, needed, wanted.force, merged);
  merged.definition.relations = relationsOf(parents, current.relations);
  if (merged.conflicts.length === 0)
    merged.definition.locations = mergeLocations(current, merged.definition);
  mergeParameters(current, wanted, merged);
  return merged;
}

/** Whether saving `next` would change anything but where tasks are drawn. */
export function differs(current: Definition, next: Definition): boolean {
  const essence = ({ tasks, relations, globalParams }: Definition): unknown => ({
    tasks: tasks.toSorted((a, b) => a.code - b.code),
    edges: [
      ...new Set(
        relations.flatMap((it) => (it.preTaskCode ? `${it.preTaskCode} ${it.postTaskCode}` : [])),
      ),
    ].sort(),
    globalParams,
  });
  return !isDeepStrictEqual(essence(current), essence(next));
}
