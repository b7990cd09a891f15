import type { Activity } from '../model/activity';
import type { Instance, TaskAttempt } from '../model/run';
import { within, type Span } from '../model/time';
import { anchorOf, type History } from './history';

export type HistoryReader = Pick<History, 'span' | 'instancesOf' | 'attemptsOf'>;

interface Former {
  /** Null when there was none. */
  instance: Instance | null;
  attempts: TaskAttempt[];
}

/**
 * A history as it stood after one refresh, whatever has been stored since. A copy would take hundreds
 * of megabytes, so each moment keeps just what the next one replaced.
 */
export class HistoryMoment implements HistoryReader {
  private next: HistoryMoment | null = null;
  /** By instance id. */
  private readonly replaced = new Map<number, Former>();
  private readonly changedWorkflows = new Set<string>();

  constructor(private readonly history: History) {}

  /** Days that the history has let go of are gone for every moment. */
  get span(): Span {
    return this.history.span;
  }

  /** Stores the rows, and gives the moment after. Only for the latest moment. */
  advance(activity: Activity, changed: (instance: Instance) => void): HistoryMoment {
    const { history } = this;
    const ids = new Set([
      ...activity.deletedInstanceIds,
      ...activity.instances.map(({ id }) => id),
      ...activity.attempts.map(({ instanceId }) => instanceId),
    ]);
    const formers = new Map<number, Former>();
    for (const id of ids)
      formers.set(id, { instance: history.instanceById(id), attempts: history.attemptsOf({ id }) });
    this.next = new HistoryMoment(history);
    history.apply(activity, (instance) => {
      this.replaced.set(instance.id, formers.get(instance.id)!);
      this.changedWorkflows.add(instance.workflowCode);
      changed(instance);
    });
    return this.next;
  }

  instancesOf(workflowCode: string, span: Span, atMost?: number): Instance[] {
    const latest = this.history.instancesOf(workflowCode, span, atMost);
    const changes = this.onwards().filter((it) => it.changedWorkflows.has(workflowCode));
    if (changes.length === 0) return latest;
    const ids = new Set(changes.flatMap((it) => [...it.replaced.keys()]));
    const restored = [...ids]
      .flatMap((id) => this.instanceById(id) ?? [])
      .filter((it) => it.workflowCode === workflowCode && within(span, anchorOf(it)));
    return [...latest.filter(({ id }) => !ids.has(id)), ...restored].sort((a, b) => a.id - b.id);
  }

  instanceById(id: number): Instance | null {
    const former = this.formerOf(id);
    return former ? former.instance : this.history.instanceById(id);
  }

  attemptsOf(instance: Pick<Instance, 'id'>): TaskAttempt[] {
    return this.formerOf(instance.id)?.attempts.slice() ?? this.history.attemptsOf(instance);
  }

  private formerOf(id: number): Former | undefined {
    return this.next
      ? this.onwards()
          .find((it) => it.replaced.has(id))
          ?.replaced.get(id)
      : undefined;
  }

  /** This moment and the later ones, but for the latest, after which nothing has changed. */
  private onwards(): HistoryMoment[] {
    const moments: HistoryMoment[] = this.next ? [this] : [];
    for (const { next } of moments) if (next?.next) moments.push(next);
    return moments;
  }
}
