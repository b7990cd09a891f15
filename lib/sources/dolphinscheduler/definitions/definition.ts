import { z } from 'zod';
import type { Parameters } from '../../../model/catalog';
import type { Parents } from '../../../scaffold/dag';
import type { Point } from '../../../scaffold/layout';
import type { Fields } from '../api/client';

/** What is not named here is handed back as it came, so every release's settings survive. */
export const taskSchema = z.looseObject({
  code: z.int(),
  name: z.string(),
  description: z.string().nullish(),
  taskType: z.string(),
  taskParams: z.record(z.string(), z.unknown()),
});
export const relationSchema = z.looseObject({ preTaskCode: z.int(), postTaskCode: z.int() });
export const propertySchema = z.looseObject({ prop: z.string(), value: z.string().nullish() });

export type TaskJson = z.infer<typeof taskSchema>;
export type Relation = z.infer<typeof relationSchema>;
export type Property = z.infer<typeof propertySchema>;

/** A workflow as DolphinScheduler's API and its import take it. */
export interface Definition {
  name: string;
  description: string;
  timeout: number;
  executionType: string;
  /** Up to 3.1; later releases keep it with the schedule. */
  tenantCode: string;
  globalParams: Property[];
  tasks: TaskJson[];
  relations: Relation[];
  /** By task code. */
  locations: ReadonlyMap<string, Point>;
}

export const WORKFLOW_DEFAULTS = {
  description: '',
  timeout: 0,
  executionType: 'PARALLEL',
  tenantCode: 'default',
};

/** Every release's fields at once: each ignores those that it does not know. */
export const TASK_DEFAULTS = {
  description: '',
  flag: 'YES',
  taskPriority: 'MEDIUM',
  workerGroup: 'default',
  environmentCode: -1,
  failRetryTimes: 0,
  failRetryInterval: 1,
  delayTime: 0,
  timeout: 0,
  timeoutFlag: 'CLOSE',
  timeoutNotifyStrategy: '',
  cpuQuota: -1,
  memoryMax: -1,
  taskExecuteType: 'BATCH',
  isCache: 'NO',
};

/** 2.0's pages send these with every task, and its master expects them. */
export const PARAMS_OF_2_0 = {
  dependence: {},
  conditionResult: { successNode: [], failedNode: [] },
  waitStartTimeout: {},
  switchResult: {},
};

export function properties(values: Parameters): Property[] {
  return Object.entries(values).map(([prop, value]) => ({
    prop,
    direct: 'IN',
    type: 'VARCHAR',
    value,
  }));
}

export function valuesOf(list: Property[]): Parameters {
  return Object.fromEntries(list.map(({ prop, value }) => [prop, value ?? '']));
}

/** By task code. A task that waits for nothing follows the code 0. Known edges keep their labels. */
export function relationsOf(parents: Parents, known: Relation[] = []): Relation[] {
  const byEnds = new Map(known.map((it) => [`${it.preTaskCode} ${it.postTaskCode}`, it]));
  return [...parents].flatMap(([post, list]) =>
    (list.length > 0 ? list : ['0']).map((pre) => ({
      name: byEnds.get(`${pre} ${post}`)?.name ?? '',
      preTaskCode: Number(pre),
      preTaskVersion: 0,
      postTaskCode: Number(post),
      postTaskVersion: 0,
      conditionType: 'NONE',
      conditionParams: {},
    })),
  );
}

export function parentsIn({ tasks, relations }: Definition): Map<string, string[]> {
  const parents = new Map(tasks.map(({ code }): [string, string[]] => [String(code), []]));
  for (const { preTaskCode, postTaskCode } of relations) {
    const [pre, list] = [String(preTaskCode), parents.get(String(postTaskCode))];
    if (parents.has(pre) && !list?.includes(pre)) list?.push(pre);
  }
  return parents;
}

/** The form that creates or updates a workflow. */
export function formOf({ tasks, relations, ...workflow }: Definition): Fields {
  return {
    ...workflowFields(workflow),
    taskDefinitionJson: JSON.stringify(tasks),
    taskRelationJson: JSON.stringify(relations),
  };
}

export function workflowFields(workflow: Omit<Definition, 'tasks' | 'relations'>): Fields {
  const locations = [...workflow.locations].map(([code, at]) => ({
    taskCode: Number(code),
    ...at,
  }));
  return {
    ...workflow,
    globalParams: JSON.stringify(workflow.globalParams),
    locations: JSON.stringify(locations),
  };
}
