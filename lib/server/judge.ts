import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { JointIndex } from '../day/joint-index';
import type { RunIndex } from '../day/run-index';
import { takeSnapshot } from '../day/snapshot';
import type { Snapshot } from '../day/types';
import { buildGraph } from '../graph/build';
import type { Graph } from '../graph/types';
import type { Catalog } from '../model/catalog';
import { sameItems } from '../model/collections';
import { NO_DECISIONS, type Decisions } from '../model/decisions';
import { dateOf, daySpan } from '../model/time';
import { atOnce, type Work } from '../model/work';
import { drafting } from '../plan/draft';
import { preparingDay } from '../timeline/day-page';
import type { LineageIndex } from './lineage-index';
import { log } from './log';
import { inSlices } from './slices';

/** All but the decisions about single runs and workflows, which leave the graph alone. */
function edgeDecisions(decisions: Decisions): string {
  const confirmedTables = [...decisions.confirmedTables];
  return JSON.stringify({ ...decisions, confirmedTables, accepted: 0, marked: 0, policies: 0 });
}

/** Joins catalogs into one, which is the same object for as long as they are. */
function catalogJoiner(): (catalogs: Catalog[]) => Catalog {
  let last: { parts: Catalog[]; joined: Catalog } | undefined;
  return (parts) => {
    if (parts.length === 1 && parts[0]) return parts[0];
    if (last && sameItems(last.parts, parts)) return last.joined;
    const joined = {
      projects: parts.flatMap(({ projects }) => projects),
      workflows: new Map(parts.flatMap(({ workflows }) => [...workflows])),
    };
    last = { parts, joined };
    return joined;
  };
}

/** All but the runs that a snapshot rests on. */
interface Basis {
  decisions: Decisions;
  /** Goes when the edges may have changed. */
  built: { catalog?: Catalog; graph?: Graph };
}

interface Judged {
  indexes: RunIndex[];
  basis: Basis;
  snapshot: Snapshot;
}

/** Turns runs into snapshots, building the graph again only when something that it rests on changes. */
export class Judge {
  private basis: Basis = { decisions: NO_DECISIONS, built: {} };
  private snapshots: Judged[] = [];
  /** For the indexes that are about to be the latest, or are. */
  private prepared: Judged | null = null;
  private readonly inTurn = pLimit(1);
  /** By source id. A catalog is here before any run rests on it. */
  private readonly scripted = new Map<string, Catalog>();
  private readonly join = { scripted: catalogJoiner(), judged: catalogJoiner() };

  constructor(private readonly lineage: LineageIndex) {}

  decide(decisions: Decisions): void {
    const { decisions: earlier, built } = this.basis;
    if (isDeepStrictEqual(decisions, earlier)) return;
    const sameEdges = edgeDecisions(decisions) === edgeDecisions(earlier);
    this.basis = { decisions, built: sameEdges ? built : {} };
  }

  /** Sources are read together, since a view in one may be read in another. */
  async readScripts(sourceId: string, catalog: Catalog): Promise<void> {
    const all = this.join.scripted([...this.scripted.set(sourceId, catalog).values()]);
    if (await this.lineage.update(all)) this.basis = { ...this.basis, built: {} };
  }

  /** Call when runs, lineage or decisions have changed. */
  forget(): void {
    this.snapshots = [];
  }

  /** Of one index for each source; null with none. */
  snapshotOf(indexes: RunIndex[]): Snapshot | null {
    if (indexes.length === 0) return null;
    return this.known(indexes) ?? this.keep(atOnce(this.judge(indexes)));
  }

  /** The same, without holding up other replies. */
  async snapshotInSlices(indexes: RunIndex[]): Promise<Snapshot | null> {
    if (indexes.length === 0) return null;
    return this.known(indexes) ?? this.inTurn(() => this.judgeInSlices(indexes));
  }

  /**
   * Judges indexes in slices and then calls `commit`, which makes them the latest. Pages answer from
   * the snapshot before meanwhile. This only saves time: `snapshotOf` does whatever is left to do.
   */
  prepare(coming: () => RunIndex[], commit: () => void): Promise<void> {
    return this.inTurn(async () => {
      try {
        for (let indexes; (indexes = coming()).length > 0 && !this.isPrepared(indexes);) {
          const judged = await inSlices(this.judge(indexes));
          await inSlices(prepareToday(judged.snapshot));
          this.prepared = judged;
        }
      } catch (error) {
        log.debug(error);
      }
      commit();
    });
  }

  private async judgeInSlices(indexes: RunIndex[]): Promise<Snapshot> {
    const known = this.known(indexes);
    if (known) return known;
    const judged = await inSlices(this.judge(indexes));
    // Kept only if no decision or lineage has changed meanwhile; otherwise it is judged again.
    if (judged.basis === this.basis) this.keep(judged);
    return this.judgeInSlices(indexes);
  }

  private isPrepared(indexes: RunIndex[]): boolean {
    return this.prepared?.basis === this.basis && sameItems(this.prepared.indexes, indexes);
  }

  private known(indexes: RunIndex[]): Snapshot | undefined {
    const kept = this.snapshots.find((it) => sameItems(it.indexes, indexes));
    return kept?.snapshot ?? (this.isPrepared(indexes) ? this.keep(this.prepared!) : undefined);
  }

  private keep(judged: Judged): Snapshot {
    this.snapshots.push(judged);
    return judged.snapshot;
  }

  private *judge(indexes: RunIndex[]): Work<Judged> {
    const { basis } = this;
    const { decisions, built } = basis;
    const catalog = this.join.judged(indexes.map(({ seen }) => seen.catalog));
    const lineageOf: Snapshot['lineageOf'] = (task) => this.lineage.of(task);
    const graph =
      (built.catalog === catalog && built.graph) ||
      (yield* buildGraph(catalog, lineageOf, decisions));
    Object.assign(built, { catalog, graph });
    const index = new JointIndex([indexes[0]!, ...indexes.slice(1)], catalog);
    const snapshot = yield* takeSnapshot(index, { graph, decisions, lineageOf });
    return { indexes, basis, snapshot };
  }
}

/** Open pages ask for today straight after a refresh. The preview and every plan begin with its draft. */
function* prepareToday(snapshot: Snapshot): Work<void> {
  const { findings, now, zone } = snapshot;
  const today = dateOf(now, zone);
  if (findings.size > 0) yield* drafting(snapshot, { span: daySpan(today, zone) });
  yield;
  yield* preparingDay(snapshot, today);
}
