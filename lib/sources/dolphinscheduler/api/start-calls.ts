import { isBefore } from '../../../model/version';
import type { Fields } from './client';

export interface Call {
  path: string;
  fields: Fields;
}

/** What a schedule gives each of its runs. A start through the API inherits none of it. */
export interface RunSettings {
  failureStrategy: string;
  warningType: string;
  warningGroupId: number;
  priority: string;
  workerGroup: string;
  environmentCode: string;
  /** Before 3.2 the tenant belongs to the definition, and this is ignored. */
  tenantCode: string;
}

export const DEFAULT_RUN_SETTINGS: RunSettings = {
  failureStrategy: 'CONTINUE',
  warningType: 'NONE',
  warningGroupId: 0,
  priority: 'MEDIUM',
  workerGroup: 'default',
  environmentCode: '-1',
  tenantCode: 'default',
};

export const EXECUTE_TYPES = {
  rerun: 'REPEAT_RUNNING',
  recover: 'START_FAILURE_TASK_PROCESS',
  resume: 'RECOVER_SUSPENDED_PROCESS',
} as const;

/** 3.3 renamed `process` to `workflow` in paths and fields. */
export function flowWord(version: string): 'process' | 'workflow' {
  return isBefore(version, '3.3') ? 'process' : 'workflow';
}

/** The same for a start and for a new schedule. Releases ignore the fields that they do not know. */
export function runFields(version: string, workflowCode: string, settings: RunSettings): Fields {
  const { priority, ...rest } = settings;
  const flow = flowWord(version);
  return {
    ...rest,
    [`${flow}DefinitionCode`]: workflowCode,
    [`${flow}InstancePriority`]: priority,
  };
}

export function executeCall(
  version: string,
  projectCode: string,
  instanceId: number,
  executeType: string,
): Call {
  return {
    path: `/projects/${projectCode}/executors/execute`,
    fields: { [`${flowWord(version)}InstanceId`]: instanceId, executeType },
  };
}

/** Exactly one run: a range whose ends are equal is never expanded by a crontab. */
export function backfillCall(
  version: string,
  { projectCode, workflowCode }: { projectCode: string; workflowCode: string },
  wallTime: string,
  settings: RunSettings,
): Call {
  return {
    path: `/projects/${projectCode}/executors/start-${flowWord(version)}-instance`,
    fields: {
      ...runFields(version, workflowCode, settings),
      execType: 'COMPLEMENT_DATA',
      scheduleTime: isBefore(version, '3.1')
        ? `${wallTime},${wallTime}`
        : JSON.stringify({ complementStartDate: wallTime, complementEndDate: wallTime }),
      taskDependType: 'TASK_POST',
      runMode: 'RUN_MODE_SERIAL',
      complementDependentMode: 'OFF_MODE',
      executionOrder: 'ASC_ORDER',
      expectedParallelismNumber: 1,
      dryRun: 0,
    },
  };
}
