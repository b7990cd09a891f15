import type { Catalog, Task, Workflow } from './catalog';
import { entryOf } from './collections';
import { sharedCache } from './shared';

/** A workflow with its sub-workflows, whose tasks count as its own. */
export interface Family {
  /** The workflow itself first. */
  workflows: Workflow[];
  /** Enabled tasks by code. */
  tasks: ReadonlyMap<string, FamilyTask>;
}

export interface FamilyTask {
  task: Task;
  owner: Workflow;
  /** The task that starts its sub-workflow; null for the workflow's own tasks. */
  caller: FamilyTask | null;
}

const families = sharedCache<Catalog, Map<string, Family>>('families');

export function familyOf(catalog: Catalog, workflow: Workflow): Family {
  const known = entryOf(families, catalog, () => new Map());
  return entryOf(known, workflow.code, () => gather(catalog, workflow));
}

function gather(catalog: Catalog, workflow: Workflow): Family {
  const workflows: Workflow[] = [];
  const tasks = new Map<string, FamilyTask>();
  const visit = (owner: Workflow | undefined, caller: FamilyTask | null): void => {
    if (!owner || workflows.includes(owner)) return;
    workflows.push(owner);
    for (const task of owner.tasks.filter((it) => it.enabled)) {
      const member = { task, owner, caller };
      tasks.set(task.code, member);
      if (task.calls) visit(catalog.workflows.get(task.calls), member);
    }
  };
  visit(workflow, null);
  return { workflows, tasks };
}

/** Whether `later` can start only once `earlier` has ended. */
export function comesAfter(later: FamilyTask, earlier: FamilyTask): boolean {
  for (let a: FamilyTask | null = later; a; a = a.caller) {
    for (let b: FamilyTask | null = earlier; b; b = b.caller) {
      if (a.owner !== b.owner) continue;
      const byCode = new Map(a.owner.tasks.map((task) => [task.code, task]));
      const before = new Set(a.task.after);
      for (const code of before) byCode.get(code)?.after.forEach((it) => before.add(it));
      return before.has(b.task.code);
    }
  }
  return false;
}

export function isScheduled(workflow: Workflow): boolean {
  return workflow.schedules.some((schedule) => schedule.online);
}
