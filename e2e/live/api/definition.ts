import { layOut } from '../../../lib/scaffold/layout';
import type { Fields } from '../../../lib/sources/dolphinscheduler/api/client';
import { flowWord } from '../../../lib/sources/dolphinscheduler/api/start-calls';
import {
  formOf,
  PARAMS_OF_2_0,
  properties,
  relationsOf,
  TASK_DEFAULTS,
  WORKFLOW_DEFAULTS,
  type TaskJson,
} from '../../../lib/sources/dolphinscheduler/definitions/definition';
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

function typeAndParams(body: TaskBody, version: string): Pick<TaskJson, 'taskType' | 'taskParams'> {
  const word = flowWord(version);
  const common = {
    localParams: [],
    resourceList: [],
    ...(!atLeast(version, '3.0') && PARAMS_OF_2_0),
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

/** The form that creates a workflow on that release. */
export function definitionFields(workflow: WorkflowDefinition, version: string): Fields {
  const codes = workflow.tasks.map(({ code }) => String(code));
  const chain = new Map(codes.map((code, at) => [code, at > 0 ? [codes[at - 1]!] : []]));
  return formOf({
    ...WORKFLOW_DEFAULTS,
    name: workflow.name,
    globalParams: properties(workflow.parameters),
    tasks: workflow.tasks.map(({ code, name, body, enabled, retries }) => ({
      ...TASK_DEFAULTS,
      ...typeAndParams(body, version),
      code,
      name,
      flag: enabled ? 'YES' : 'NO',
      failRetryTimes: retries,
      failRetryInterval: 0,
    })),
    relations: relationsOf(chain),
    locations: layOut(chain),
  });
}
