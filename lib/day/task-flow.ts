import { replacesTable } from '../graph/table-edges';
import type { Edge } from '../graph/types';
import { tableKey, type Lineage } from '../lineage/types';
import { entryOf } from '../model/collections';
import { comesAfter, familyOf, type FamilyTask } from '../model/family';
import { isExact } from './same-work';
import type { Snapshot } from './types';

type Known = Pick<Snapshot, 'catalog' | 'graph' | 'lineageOf'>;

/** How data passes between the tasks of one workflow, so that a bad input spoils only what uses it. */
export class TaskFlow {
  private readonly fed = new Map<string, Set<string>>();
  private readonly replacing = new Map<string, string[]>();
  private readonly onlyReplacing = new Map<string, string[] | null>();
  private readonly explanations = new Map<Edge, Edge[]>();

  constructor(private readonly known: Known) {}

  /** Whether what `reading` reads can end up in what `writing` writes. Null is the whole workflow. */
  feeds(workflowCode: string, reading: string | null, writing: string | null): boolean {
    if (reading === null || writing === null) return true;
    const fed = entryOf(this.fed, `${workflowCode} ${reading}`, () =>
      this.fedBy(workflowCode, reading),
    );
    return fed.has(writing);
  }

  /** The inferred edges that say what a wait is for; none unless both workflows were read in full. */
  explaining(wait: Edge): Edge[] {
    return entryOf(this.explanations, wait, () => {
      const members = [wait.upstream, wait.downstream].flatMap((code) => this.membersOf(code));
      if (members.some((it) => it.task.scripts.length > 0 && !this.tablesOf(it))) return [];
      const edges = this.known.graph.into.get(wait.downstream) ?? [];
      return edges.filter((it) => it.kind === 'inferred' && it.upstream === wait.upstream);
    });
  }

  /** Codes of the tasks that replace a whole table. */
  replacingTasks(workflowCode: string): string[] {
    return entryOf(this.replacing, workflowCode, () =>
      this.membersOf(workflowCode)
        .filter(({ task }) => this.known.lineageOf(task)?.writes.some(replacesTable))
        .map(({ task }) => task.code),
    );
  }

  /** The tasks that `reading` feeds, if all that they do is replace whole tables; otherwise null. */
  replacingOnly(workflowCode: string, reading: string | null): string[] | null {
    return entryOf(this.onlyReplacing, `${workflowCode} ${reading}`, () => {
      const fed = this.membersOf(workflowCode).filter(
        ({ task }) => task.scripts.length > 0 && this.feeds(workflowCode, reading, task.code),
      );
      const only =
        fed.length > 0 && fed.every((it) => this.tablesOf(it)?.writes.every(replacesTable));
      return only ? fed.map(({ task }) => task.code) : null;
    });
  }

  private fedBy(workflowCode: string, reading: string): Set<string> {
    const members = this.membersOf(workflowCode);
    const fed = new Set(members.filter(({ task }) => task.code === reading));
    for (const earlier of fed) {
      const written = this.tablesOf(earlier)?.writes.map(tableKey);
      for (const later of members) {
        if (later.task.scripts.length === 0 || fed.has(later)) continue;
        const read = this.tablesOf(later)?.reads.map(tableKey);
        const shares = !written || !read || read.some((key) => written.includes(key));
        if (shares && comesAfter(later, earlier)) fed.add(later);
      }
    }
    // What others wait for is often an empty task at the end, which stands for all before it.
    const isMarker = ({ task }: FamilyTask): boolean => task.scripts.length === 0 && !task.calls;
    const sources = [...fed];
    for (const marker of members.filter(isMarker)) {
      if (sources.some((earlier) => comesAfter(marker, earlier))) fed.add(marker);
    }
    for (const { caller } of fed) if (caller) fed.add(caller);
    return new Set([...fed].map(({ task }) => task.code));
  }

  /** Null for a task that may pass data by other means than the tables that its scripts name. */
  private tablesOf({ task }: FamilyTask): Lineage | null {
    const lineage = this.known.lineageOf(task);
    const plain = lineage && isExact(lineage) && lineage.writes.length > 0;
    return plain && task.outputs.length === 0 ? lineage : null;
  }

  private membersOf(workflowCode: string): FamilyTask[] {
    const { catalog } = this.known;
    const workflow = catalog.workflows.get(workflowCode);
    return workflow ? [...familyOf(catalog, workflow).tasks.values()] : [];
  }
}
