import { SENSOR_WINDOW, type Catalog } from '../model/catalog';
import { entryOf } from '../model/collections';
import { familyOf, isScheduled } from '../model/family';
import type { Edge, Graph } from './types';

/** The fields that most edges leave empty. */
export const PLAIN_EDGE = {
  writingTask: null,
  readingTask: null,
  alternatives: [],
  table: null,
  readsUnknownParts: false,
  evidence: null,
} satisfies Partial<Edge>;

export interface Caller {
  workflowCode: string;
  taskCode: string;
}

/** For each workflow that only ever runs inside others: those others, and their calling tasks. */
export function callersOf(catalog: Catalog): Map<string, Caller[]> {
  const callers = new Map<string, Caller[]>();
  for (const workflow of catalog.workflows.values()) {
    for (const { task } of familyOf(catalog, workflow).tasks.values()) {
      const child = task.calls ? catalog.workflows.get(task.calls) : undefined;
      if (!child || child === workflow || isScheduled(child)) continue;
      entryOf(callers, child.code, () => []).push({
        workflowCode: workflow.code,
        taskCode: task.code,
      });
    }
  }
  return callers;
}

export function declaredEdges(
  catalog: Catalog,
  callers: Map<string, Caller[]>,
): { edges: Edge[]; dangling: Graph['dangling'] } {
  const edges: Edge[] = [];
  const dangling: Graph['dangling'] = [];
  for (const workflow of catalog.workflows.values()) {
    for (const { task, caller } of familyOf(catalog, workflow).tasks.values()) {
      const named = [...task.waitsFor.flat().map((it) => it.workflowCode), task.calls];
      for (const missingCode of new Set(named)) {
        if (missingCode === null || caller || catalog.workflows.has(missingCode)) continue;
        dangling.push({ workflowCode: workflow.code, task: task.name, missingCode });
      }
      for (const clause of task.waitsFor) {
        for (const dependency of clause) {
          const upstream = catalog.workflows.get(dependency.workflowCode);
          if (!upstream) continue;
          // Waiting for a disabled task waits for no data.
          const awaited = upstream.tasks.find(({ code }) => code === dependency.taskCode);
          if (awaited && !awaited.enabled) continue;
          // A sub-workflow is repaired through its parent, so that is what comes first.
          const writers = [
            { workflowCode: upstream.code, taskCode: null },
            ...(callers.get(upstream.code) ?? []),
          ];
          for (const writer of writers) {
            edges.push({
              kind: 'declared',
              ...PLAIN_EDGE,
              upstream: writer.workflowCode,
              downstream: workflow.code,
              writingTask: dependency.taskCode ?? writer.taskCode,
              readingTask: task.code,
              window:
                dependency.window === SENSOR_WINDOW
                  ? { kind: 'sensor', daysBack: null }
                  : { kind: 'declared', name: dependency.window },
              dependency,
              alternatives: clause.filter((other) => other !== dependency),
            });
          }
        }
      }
    }
  }
  return { edges, dangling };
}
