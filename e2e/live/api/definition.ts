import type { Fields } from '../../../lib/sources/dolphinscheduler/api/client';
import { flowWord } from '../../../lib/sources/dolphinscheduler/api/start-calls';
import { atLeast } from '../release';

export interface DependencyItem {
  projectCode: number;
  workflowCode: number;
  /** 0 for the whole workflow. */
  taskCode: number;
}

export type TaskBody =
  | { kind: 'shell'; script: string; parameters: Record<string, string> }
  | { kind: 'dependent'; anyOf: DependencyItem[] }
  | { kind: 'sub-workflow'; workflowCode: number };

export interface TaskDefinition {
  code: number;
  name: string;
  body: TaskBody;
  enabled: boolean;
  retries: number;
}

export interface WorkflowDefinition {
  name: string;
  parameters: Record<string, string>;
  /** Each runs after the one before it. */
  tasks: TaskDefinition[];
}

function properties(values: Record<string, string>): object[] {
  return Object.entries(values).map(([prop, value]) => ({
    prop,
    direct: 'IN',
    type: 'VARCHAR',
    value,
  }));
}

function dependence(anyOf: DependencyItem[], version: string): object {
  const dependItemList = anyOf.map((item) => ({
    ...(atLeast(version, '3.2') && {
      dependentType: item.taskCode === 0 ? 'DEPENDENT_ON_WORKFLOW' : 'DEPENDENT_ON_TASK',
    }),
    projectCode: item.projectCode,
    definitionCode: item.workflowCode,
    depTaskCode: item.taskCode,
    cycle: 'day',
    dateValue: 'today',
  }));
  return {
    ...(atLeast(version, '3.2') && {
      checkInterval: 3,
      failurePolicy: 'DEPENDENT_FAILURE_FAILURE',
    }),
    relation: 'AND',
    dependTaskList: [{ relation: anyOf.length > 1 ? 'OR' : 'AND', dependItemList }],
  };
}

function typeAndParams(body: TaskBody, version: string): object {
  const word = flowWord(version);
  const common = {
    localParams: [],
    resourceList: [],
    // 2.0's pages send these with every task, and its master expects them.
    ...(!atLeast(version, '3.0') && {
      dependence: {},
      conditionResult: { successNode: [], failedNode: [] },
      waitStartTimeout: {},
      switchResult: {},
    }),
  };
  switch (body.kind) {
    case 'shell':
      return {
        taskType: 'SHELL',
        taskParams: { ...common, localParams: properties(body.parameters), rawScript: body.script },
      };
    case 'dependent':
      return {
        taskType: 'DEPENDENT',
        taskParams: { ...common, dependence: dependence(body.anyOf, version) },
      };
    case 'sub-workflow':
      return {
        taskType: `SUB_${word.toUpperCase()}`,
        taskParams: { ...common, [`${word}DefinitionCode`]: body.workflowCode },
      };
  }
}

function taskJson(task: TaskDefinition, version: string): object {
  return {
    code: task.code,
    name: task.name,
    description: '',
    ...typeAndParams(task.body, version),
    flag: task.enabled ? 'YES' : 'NO',
    taskPriority: 'MEDIUM',
    workerGroup: 'default',
    environmentCode: -1,
    failRetryTimes: task.retries,
    failRetryInterval: 0,
    delayTime: 0,
    timeout: 0,
    timeoutFlag: 'CLOSE',
    timeoutNotifyStrategy: '',
    ...(atLeast(version, '3.1') && { cpuQuota: -1, memoryMax: -1, taskExecuteType: 'BATCH' }),
    ...(version.startsWith('3.2') && { isCache: 'NO' }),
  };
}

/** The form that creates a workflow on that release. */
export function definitionFields(workflow: WorkflowDefinition, version: string): Fields {
  const { tasks } = workflow;
  const relations = tasks.map((task, index) => ({
    name: '',
    preTaskCode: tasks[index - 1]?.code ?? 0,
    preTaskVersion: 0,
    postTaskCode: task.code,
    postTaskVersion: 0,
    conditionType: 'NONE',
    conditionParams: {},
  }));
  return {
    name: workflow.name,
    description: '',
    timeout: 0,
    executionType: 'PARALLEL',
    globalParams: JSON.stringify(properties(workflow.parameters)),
    locations: JSON.stringify(tasks.map((task, i) => ({ taskCode: task.code, x: 300 * i, y: 0 }))),
    taskDefinitionJson: JSON.stringify(tasks.map((task) => taskJson(task, version))),
    taskRelationJson: JSON.stringify(relations),
  };
}
