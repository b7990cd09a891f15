import type { Activity } from '../model/activity';
import type { Catalog, Project, Task, Workflow } from '../model/catalog';
import { entryOf, extended } from '../model/collections';
import type { Commander, Order } from './commander';
import type { Source } from './source';

/** What goes before the workflow and project codes of a source that has an id. */
export function codePrefix(sourceId: string | null): string {
  return sourceId === null ? '' : `${sourceId}~`;
}

/** The id of the source that a workflow code, project code or run id belongs to. */
export function sourceIdIn(code: string): string | null {
  return /^([^~]+)~/.exec(code)?.[1] ?? null;
}

/** Gives the same object for the same input, because what is unchanged is not worked out again. */
function remembered<T extends object>(convert: (value: T) => T): (value: T) => T {
  const known = new WeakMap<T, T>();
  return (value) => entryOf(known, value, () => convert(value));
}

function catalogPrefixer(id: string): (catalog: Catalog) => Catalog {
  const prefix = codePrefix(id);
  const project = remembered<Project>((it) => ({
    ...it,
    code: prefix + it.code,
    name: it.name ? `${id}/${it.name}` : id,
  }));
  const task = remembered<Task>((it) => ({
    ...it,
    calls: it.calls && prefix + it.calls,
    waitsFor: it.waitsFor.map((clause) =>
      clause.map((each) => ({ ...each, workflowCode: prefix + each.workflowCode })),
    ),
  }));
  const tasks = remembered<Task[]>((all) => all.map(task));
  const workflow = remembered<Workflow>((it) =>
    extended(it, {
      code: prefix + it.code,
      project: project(it.project),
      tasks: tasks(it.tasks),
      startedBy: it.startedBy?.map((each) => ({
        ...each,
        workflowCode: prefix + each.workflowCode,
      })),
    }),
  );
  return remembered<Catalog>((it) => ({
    projects: it.projects.map(project),
    workflows: new Map([...it.workflows.values()].map(workflow).map((each) => [each.code, each])),
  }));
}

/** The source with its id before every code and project name, so that sources can share a snapshot. */
export function prefixed(source: Source, id: string | null): Source {
  if (id === null) return source;
  const prefix = codePrefix(id);
  const outward = <T extends { workflowCode: string }>(it: T): T => ({
    ...it,
    workflowCode: prefix + it.workflowCode,
  });
  const inward = <T extends { workflowCode: string }>(it: T): T => ({
    ...it,
    workflowCode: it.workflowCode.slice(prefix.length),
  });
  const activity = (it: Activity): Activity => ({
    ...it,
    instances: it.instances.map(outward),
  });
  const commander = (plain: Commander): Commander => ({
    inspect: (order: Order) => plain.inspect(inward(order)),
    send: (order: Order, inTime) => plain.send(inward(order), inTime),
    trace: (order: Order, baseline: string) => plain.trace(inward(order), baseline),
  });
  const catalog = catalogPrefixer(id);
  return {
    scheduler: source.scheduler,
    lacks: source.lacks,
    commander: source.commander && commander(source.commander),
    get historyFrom(): Source['historyFrom'] {
      return source.historyFrom;
    },
    readCatalog: async () => catalog(await source.readCatalog()),
    readOutline: async () => catalog(await (source.readOutline ?? source.readCatalog).call(source)),
    async readPending() {
      const pending = await source.readPending();
      const slots = [...pending.queuedSlots].map(
        ([code, spans]) => [prefix + code, spans] as const,
      );
      return { ...pending, queuedSlots: new Map(slots) };
    },
    async *readHistory(span, options) {
      for await (const page of source.readHistory(span, options)) yield activity(page);
    },
    async readChanges(watch) {
      const attemptIdsOf: typeof watch.attemptIdsOf = (it) => watch.attemptIdsOf(outward(it));
      return activity(await source.readChanges({ ...watch, attemptIdsOf }));
    },
    stillValid: () => source.stillValid(),
    linkTo: (target) =>
      source.linkTo({ ...inward(target), projectCode: target.projectCode.slice(prefix.length) }),
    close: () => source.close(),
  };
}
