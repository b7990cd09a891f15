import type { Snapshot } from '@/lib/day/types';
import { runId, type Run } from '@/lib/model/run';
import { dateOf, daySpan, type Span } from '@/lib/model/time';
import { draftPlan } from '@/lib/plan/draft';
import type { Recording } from '../recording/recording';

/** What Rerunway shows of the scenario's workflows today, by name. Other workflows are left out. */
export class Shown {
  private readonly names: Map<string, string>;
  private readonly today: Span;

  constructor(
    readonly snapshot: Snapshot,
    recording: Recording,
  ) {
    const workflows = Object.entries(recording.workflows);
    this.names = new Map(workflows.map(([name, { code }]) => [String(code), name]));
    this.today = daySpan(dateOf(snapshot.now, snapshot.zone), snapshot.zone);
  }

  runs(): Record<string, Run[]> {
    const entries = [...this.names].map(([code, name]) => [
      name,
      this.snapshot.runsOf(code, this.today),
    ]);
    return Object.fromEntries(entries);
  }

  stale(): string[] {
    return Object.entries(this.runs())
      .filter(([, runs]) =>
        runs.some((run) => this.snapshot.findings.get(runId(run))?.reason === 'stale'),
      )
      .map(([name]) => name)
      .sort();
  }

  /** `upstream > downstream`, with the task waited for or the table read. */
  edges(kind: 'declared' | 'inferred'): string[] {
    const { graph, catalog } = this.snapshot;
    const edges = [...this.names.keys()].flatMap((code) => graph.into.get(code) ?? []);
    const described = edges
      .filter((edge) => edge.kind === kind && this.names.has(edge.upstream))
      .map(({ upstream, downstream, writingTask, alternatives }) => {
        const task = catalog.workflows.get(upstream)?.tasks.find((it) => it.code === writingTask);
        const from =
          this.names.get(upstream) + (kind === 'declared' && task ? `/${task.name}` : '');
        return `${from} > ${this.names.get(downstream)}${alternatives.length > 0 ? ' (or)' : ''}`;
      });
    return [...new Set(described)].sort();
  }

  /** In checklist order. */
  steps(): { workflow: string; work: string; after: string[] }[] {
    const { steps } = draftPlan(this.snapshot, { span: this.today });
    const nameOf = (id: string): string => steps.find((step) => step.id === id)?.workflow ?? id;
    return steps
      .filter((step) => this.names.has(step.workflowCode))
      .map(({ workflow, reason, action, after }) => ({
        workflow,
        work: `${reason}: ${action}`,
        after: after.map(nameOf),
      }));
  }
}
