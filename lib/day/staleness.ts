import { isGuessed, type Edge, type Graph } from '../graph/types';
import { entryOf } from '../model/collections';
import { runId, type Run } from '../model/run';
import { MINUTE, type Instant } from '../model/time';
import type { Work } from '../model/work';
import { Casebook, CERTAIN, CHRONIC, POSSIBLE, SOUND } from './casebook';
import type { Link, Links } from './links';
import type { Overwrites } from './overwrites';
import { isUnderWay, type OwnFaults } from './own-faults';
import { Rewrites } from './rewrites';
import type { JointIndex } from './joint-index';
import type { TaskFlow } from './task-flow';
import type { TaskTimes } from './task-times';
import type { Finding } from './types';

/** A writer that often cuts it fine must be this far past its usual worst to raise an alarm. */
const CLEARLY_LATE = 10 * MINUTE;

export interface Evidence {
  now: Instant;
  index: JointIndex;
  graph: Graph;
  links: Links;
  times: TaskTimes;
  flow: TaskFlow;
  faults: OwnFaults;
  overwrites: Overwrites;
}

function isRepeat({ instance }: Run): boolean {
  return (instance?.runTimes ?? 0) > 1 || instance?.origin === 'backfill';
}

/**
 * Finds every bad run by starting from the few notable ones and following links outward, so the cost
 * grows with the outage and not with the warehouse. Levels only ever rise, so the walk ends.
 */
class Inquiry {
  private readonly cases: Casebook;
  /** Links whose reader really read a later run than the one linked, by that later run's id. */
  private readonly readInstead = new Map<string, Set<Link>>();

  /** Links whose reader got an output that a rerun has replaced. They are judged last. */
  private readonly rewritten = new Map<Link, Run>();

  constructor(private readonly evidence: Evidence) {
    this.cases = new Casebook(evidence);
  }

  *findings(suspects: Run[]): Work<Map<string, Finding>> {
    const { faults, links } = this.evidence;
    for (const run of suspects) {
      const reason = faults.of(run);
      if (reason)
        this.cases.charge(run, reason, faults.failsEveryDay(run.workflowCode) ? CHRONIC : CERTAIN);
      if (faults.isMarked(run)) this.cases.taint(run, null, CERTAIN);
      this.checkOverwriting(run);
      yield;
    }
    for (const run of suspects) {
      for (const link of links.into(run)) this.examine(link);
      if (!this.cases.find(run)) for (const link of links.outOf(run)) this.examine(link);
      yield;
    }
    do {
      // A set visits what is added to it meanwhile, and so serves as the queue.
      for (const it of this.cases.toFollow) {
        this.cases.toFollow.delete(it);
        const redirected = this.readInstead.get(runId(it.run)) ?? [];
        for (const link of [...this.linksBelow(it.run), ...redirected]) this.examine(link);
        yield;
      }
      yield* this.examineRewritten();
    } while (this.cases.toFollow.size > 0);
    return yield* this.cases.findings();
  }

  /** A run that replaced a table after a newer run did has put older data over that run's. */
  private checkOverwriting(run: Run): void {
    const { faults, flow, overwrites, times } = this.evidence;
    const tasks = flow.replacingTasks(run.workflowCode);
    const newer = tasks.length > 0 ? overwrites.newerLoad(run) : null;
    if (!newer || faults.isAccepted(newer)) return;
    for (const task of tasks) {
      const lostAt = times.writtenAt(run, task) ?? 0;
      if (lostAt <= (times.writtenAt(newer, task) ?? Infinity)) continue;
      const known = this.cases.caseOf(newer).lostAt;
      known.set(task, Math.min(lostAt, known.get(task) ?? Infinity));
      this.cases.charge(newer, faults.of(newer) ?? 'stale', CERTAIN);
    }
  }

  private *examineRewritten(): Work<void> {
    const { times } = this.evidence;
    // A doubtful input is a reason for a rerun only when it has been repaired itself.
    const counts = ({ strength, writer }: Link): boolean =>
      strength !== 'loose' || isRepeat(writer);
    const rewrites = new Rewrites(this.evidence, {
      inputsOf: (run) => this.linksAbove(run).filter((it) => counts(it) && !this.isExplained(it)),
      hasGoodAlternative: (link, readAt) => this.hasGoodAlternative(link, readAt),
      soundWriter: (link, readAt) => {
        const writer = this.actualWriter(link, readAt);
        return this.cases.taintOf(writer, link.edge.writingTask) === SOUND ? writer : null;
      },
    });
    for (const [link, writer] of this.rewritten) {
      yield;
      if (rewrites.stood(writer, link.edge, times.reading(link.reader, link.edge).at ?? 0))
        continue;
      this.rewritten.delete(link);
      this.examine(link, true);
    }
  }

  /** Its linked writers, and every earlier writer of a table whose partitions are not known. */
  private linksAbove(reader: Run): Link[] {
    const { links, graph, index } = this.evidence;
    const linked = [...links.into(reader)];
    for (const edge of graph.into.get(reader.workflowCode) ?? []) {
      if (!edge.readsUnknownParts) continue;
      const to = linked.find((link) => link.edge === edge)?.writer.at ?? reader.at;
      for (const writer of index.runsOf(edge.upstream, { from: 0, to })) {
        linked.push({ edge, writer, reader, strength: 'loose' });
      }
    }
    return linked;
  }

  /** Its linked readers, and every later reader of a table whose partitions are not known. */
  private linksBelow(writer: Run): Link[] {
    const { links, graph, index, now } = this.evidence;
    const linked = links.outOf(writer);
    for (const edge of graph.outOf.get(writer.workflowCode) ?? []) {
      if (!edge.readsUnknownParts) continue;
      const from = (linked.findLast((link) => link.edge === edge)?.reader.at ?? writer.at) + 1;
      for (const reader of index.runsOf(edge.downstream, { from, to: now })) {
        linked.push({ edge, writer, reader, strength: 'loose' });
      }
    }
    return linked;
  }

  /** A wait that has passed is no input of its own where the scripts show what was then read. */
  private isExplained({ edge, writer, reader }: Link): boolean {
    const { flow, links } = this.evidence;
    if (edge.kind !== 'declared') return false;
    return links
      .into(reader, flow.explaining(edge))
      .some((it) => it.writer.at === writer.at && it.strength !== 'loose');
  }

  /** The run whose output the reader got: where runs overwrite each other, the last to finish in time. */
  private actualWriter(link: Link, readAt: Instant): Run {
    const { edge, writer, reader } = link;
    const { overwrites, times } = this.evidence;
    // A wait looks at the runs in its window, whatever has been overwritten since.
    if (edge.kind === 'declared' && reader.status !== 'succeeded') return writer;
    const until = edge.upstream === edge.downstream ? Math.min(readAt, reader.at - 1) : readAt;
    const actual = overwrites.last(
      writer,
      until,
      edge.wholeTable,
      `${edge.writingTask} ${readAt}`,
      (later) =>
        (times.writtenAt(later, edge.writingTask) ?? Infinity) <= readAt ||
        times.replacedSuccess(later, edge.writingTask, readAt) !== undefined,
    );
    if (actual) entryOf(this.readInstead, runId(actual), () => new Set()).add(link);
    return actual ?? writer;
  }

  private examine(link: Link, rewriteMatters = false): void {
    const { edge, reader, strength } = link;
    const { times, faults, now } = this.evidence;
    if (reader.status === 'upcoming' || reader.status === 'unknown') return;
    const reading = times.reading(reader, edge);
    // It finished without that task: an older definition, or a branch not taken.
    if (reading.at === null && reader.status === 'succeeded') return;
    const writer = this.actualWriter(link, reading.at ?? now);
    if (faults.isAccepted(writer) || faults.isAccepted(reader)) return;

    const writtenAt = times.writtenAt(writer, edge.writingTask);
    const lost =
      (this.cases.find(writer)?.lostAt.get(edge.writingTask) ?? Infinity) <= (reading.at ?? now);
    const spoilage = Math.min(
      lost ? CERTAIN : this.cases.spoilage(writer, edge.writingTask),
      strength === 'loose' ? POSSIBLE : CERTAIN,
    );
    const { knownUntil } = this.evidence.index.of(writer.workflowCode).seen;
    const finishesAt = writtenAt ?? (isUnderWay(writer) ? knownUntil : 0);
    const overlap =
      reading.at !== null && finishesAt > reading.at
        ? this.lateness({ ...link, writer }, finishesAt)
        : SOUND;
    let level = Math.max(spoilage, overlap);
    if (level === SOUND || (reading.at !== null && this.isExplained(link))) return;
    if (
      !spoilage &&
      !rewriteMatters &&
      times.replacedSuccess(writer, edge.writingTask, reading.at ?? 0)
    )
      return void this.rewritten.set(link, writer);
    const replaceable = this.hasGoodAlternative(link, reading.at ?? now);
    if (replaceable) {
      // Going ahead of the slower member is what an OR group is for.
      if (edge.kind === 'declared' || !(spoilage || isRepeat(writer))) return;
      // Its author takes either one as enough, but the script does read both.
      level = Math.min(level, POSSIBLE);
    }

    if (overlap && writtenAt === null) this.cases.charge(writer, 'unfinished', overlap);
    const it = this.cases.caseOf(reader);
    const key = `${runId(writer)} ${edge.kind} ${edge.readingTask} ${edge.table?.name}`;
    if (level > (it.causes.get(key)?.level ?? SOUND)) {
      const goodAt = spoilage ? null : writtenAt;
      const firm = strength !== 'loose' && !replaceable;
      it.causes.set(key, { edge, run: writer, firm, readAt: reading.at, goodAt, level });
    }
    if (isUnderWay(reader)) this.cases.charge(reader, 'unfinished', level);
    if (reading.kept) this.cases.taint(reader, edge.readingTask, level);
  }

  /** The writer finished after the read began. Where it often does, that is for the audit. */
  private lateness({ edge, writer, reader, strength }: Link, finishesAt: Instant): number {
    if (strength === 'loose') return SOUND;
    if (edge.window.kind === 'started') {
      // A trigger may outlast the run that it starts. Only one that has gone again is late.
      const firing = this.evidence.index
        .attemptsOf(writer)
        .findLast((it) => it.current && it.taskCode === edge.writingTask);
      return (firing?.startedAt ?? Infinity) > (reader.instance?.startedAt ?? 0) ? CERTAIN : SOUND;
    }
    const { links } = this.evidence;
    const { latestEnd, work } = links.usual(edge.upstream, edge.writingTask);
    // A writer with no habit yet is expected to take its working time.
    const late = finishesAt - writer.at - (latestEnd || (work ?? 0));
    // Where either side runs all day, any copy of a whole table will do while its writer keeps time.
    const allDay = [edge.upstream, edge.downstream].some((code) => links.runsAllDay(code));
    if (edge.wholeTable && allDay && late <= Math.min((work ?? 0) / 2, CLEARLY_LATE)) return SOUND;
    // A sensor that passed before a first attempt had ended was waiting for another run.
    const repeated = writer.instance?.origin !== 'schedule' || writer.instance.runTimes > 1;
    if (isGuessed(edge) && !repeated) return POSSIBLE;
    if (strength === 'firm') return CERTAIN;
    return late > CLEARLY_LATE ? CERTAIN : late > 0 ? POSSIBLE : SOUND;
  }

  /** In an OR group, one dependency that was good in time is enough. */
  private hasGoodAlternative({ edge, reader }: Link, readAt: Instant): boolean {
    const { graph, links, times } = this.evidence;
    const isGood = (link: Link): boolean => {
      const writtenAt = times.writtenAt(link.writer, link.edge.writingTask);
      return (
        writtenAt !== null &&
        writtenAt <= readAt &&
        this.cases.spoilage(link.writer, link.edge.writingTask) === SOUND
      );
    };
    const siblings = graph.into.get(edge.downstream) ?? [];
    const isItsWait = (it: Edge): boolean =>
      edge.kind === 'inferred' ? it.upstream === edge.upstream : it === edge;
    return siblings
      .filter(isItsWait)
      .flatMap((it) => it.alternatives)
      .some((alternative) => {
        const edges = siblings.filter((it) => it.dependency === alternative);
        const linked = links.into(reader, edges).filter(({ strength }) => strength !== 'loose');
        return linked.length > 0 && linked.every(isGood);
      });
  }
}

/** The bad runs, by id. `suspects` must hold every notable run and every marked one. */
export function findBadRuns(evidence: Evidence, suspects: Run[]): Work<Map<string, Finding>> {
  return new Inquiry(evidence).findings(suspects);
}
