import { z } from 'zod';
import type { DataSource } from '../../lineage/types';
import type { Dependency, Parameters, Task } from '../../model/catalog';
import { scriptsOf } from './task-scripts';

type TaskContent = Pick<Task, 'waitsFor' | 'calls' | 'parameters' | 'outputs' | 'scripts'>;

export const NO_CONTENT: TaskContent = {
  waitsFor: [],
  calls: null,
  parameters: {},
  outputs: [],
  scripts: [],
};

/** Beyond this many, OR groups are read as AND: stricter, and never out of order. */
const MAX_CLAUSES = 256;
const SUB_WORKFLOW_TYPES = ['SUB_PROCESS', 'SUB_WORKFLOW', 'DYNAMIC'];
/** A string, to be left alone, or a code too long for a JavaScript number. */
const STRING_OR_LONG_CODE = /"(?:[^"\\]|\\.)*"|(?<=Code"\s*:\s*)\d{16,}/g;

const code = z.union([z.int(), z.string().regex(/^-?\d+$/)]).transform(String);
const object = z.custom<Record<string, unknown>>(
  (it) => typeof it === 'object' && it !== null && !Array.isArray(it),
);
const relation = z.enum(['AND', 'OR']).nullish();

const properties = z
  .array(z.object({ prop: z.string(), direct: z.string().nullish(), value: z.unknown() }))
  .nullish()
  .transform((list) => list ?? []);

const dependency = z
  .object({ definitionCode: code, depTaskCode: code.nullish(), dateValue: z.string() })
  .transform((item): Dependency => ({
    workflowCode: item.definitionCode,
    // 0 is the workflow's own state, and -1 that and all of its tasks.
    taskCode: Number(item.depTaskCode) > 0 ? (item.depTaskCode ?? null) : null,
    window: item.dateValue,
  }));

const dependence = z.object({
  relation,
  dependTaskList: z.array(z.object({ relation, dependItemList: z.array(dependency) })),
});

function parseJson(json: string): unknown {
  if (!/\d{16}/.test(json)) return JSON.parse(json);
  return JSON.parse(json.replace(STRING_OR_LONG_CODE, (it) => (it[0] === '"' ? it : `"${it}"`)));
}

/** Rewrites two levels of AND and OR as clauses that must all hold. */
function clausesOf(condition: z.infer<typeof dependence>): Dependency[][] {
  const groups = condition.dependTaskList
    .filter((group) => group.dependItemList.length > 0)
    .map(({ relation, dependItemList: items }) =>
      relation === 'OR' ? [items] : items.map((item) => [item]),
    );
  const combinations = groups.reduce((count, group) => count * group.length, 1);
  if (condition.relation !== 'OR' || groups.length === 0 || combinations > MAX_CLAUSES) {
    return groups.flat();
  }
  return groups.reduce((left, right) => left.flatMap((a) => right.map((b) => [...a, ...b])));
}

function valuesOf(list: z.infer<typeof properties>): Parameters {
  const inputs = list.filter((property) => property.direct !== 'OUT' || property.value);
  return Object.fromEntries(inputs.map(({ prop, value }) => [prop, String(value ?? '')]));
}

/** Reads `global_params`. Throws when it is malformed. */
export function parseGlobalParams(json: string): Parameters {
  return valuesOf(properties.parse(JSON.parse(json || '[]')));
}

/** Reads `task_params`. Throws when it is malformed. */
export function parseTaskParams(
  type: string,
  json: string,
  dataSources: ReadonlyMap<number, DataSource>,
): TaskContent {
  const params = object.parse(parseJson(json));
  const locals = properties.parse(params.localParams);
  const plain = locals.length === 0;
  // CONDITIONS tasks also have a `dependence`, but theirs names sibling tasks.
  const condition = type === 'DEPENDENT' ? params.dependence : undefined;
  const unwrapped = typeof condition === 'string' ? parseJson(condition) : condition;
  return {
    waitsFor: type === 'DEPENDENT' ? clausesOf(dependence.parse(unwrapped)) : NO_CONTENT.waitsFor,
    calls: SUB_WORKFLOW_TYPES.includes(type)
      ? code.parse(params.workflowDefinitionCode ?? params.processDefinitionCode)
      : null,
    parameters: plain ? NO_CONTENT.parameters : valuesOf(locals),
    outputs: plain
      ? NO_CONTENT.outputs
      : locals.filter((property) => property.direct === 'OUT').map(({ prop }) => prop),
    scripts: scriptsOf(type, params, dataSources).slice(),
  };
}
