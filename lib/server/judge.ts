import { JointIndex } from '../day/joint-index';
import type { RunIndex } from '../day/run-index';
import { takeSnapshot } from '../day/snapshot';
import type { Snapshot } from '../day/types';
import { buildGraph } from '../graph/build';
import type { Graph } from '../graph/types';
import type { Catalog } from '../model/catalog';
import { sameItems } from '../model/collections';
import { NO_DECISIONS, type Decisions } from '../model/decisions';
import type { LineageIndex } from './lineage-index';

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

/** Turns runs into snapshots, building the graph again only when something that it rests on changes. */
export class Judge {
  private decisions = NO_DECISIONS;
  private built: { catalog: Catalog; graph: Graph } | null = null;
  private snapshots: { indexes: RunIndex[]; snapshot: Snapshot }[] = [];
  /** By source id. A catalog is here before any run rests on it. */
  private readonly scripted = new Map<string, Catalog>();
  private readonly join = { scripted: catalogJoiner(), judged: catalogJoiner() };

  constructor(private readonly lineage: LineageIndex) {}

  decide(decisions: Decisions): void {
    if (edgeDecisions(decisions) !== edgeDecisions(this.decisions)) this.built = null;
    this.decisions = decisions;
  }

  /** Sources are read together, since a view in one may be read in another. */
  async readScripts(sourceId: string, catalog: Catalog): Promise<void> {
    const all = this.join.scripted([...this.scripted.set(sourceId, catalog).values()]);
    if (await this.lineage.update(all)) this.built = null;
  }

  /** Call when runs, lineage or decisions have changed. */
  forget(): void {
    this.snapshots = [];
  }

  /** Of one index for each source; null with none. */
  snapshotOf(indexes: RunIndex[]): Snapshot | null {
    const [first, ...others] = indexes;
    if (!first) return null;
    const known = this.snapshots.find((it) => sameItems(it.indexes, indexes));
    if (known) return known.snapshot;
    const { decisions } = this;
    const catalog = this.join.judged(indexes.map(({ seen }) => seen.catalog));
    const lineageOf: Snapshot['lineageOf'] = (task) => this.lineage.of(task);
    if (this.built?.catalog !== catalog) {
      this.built = { catalog, graph: buildGraph(catalog, lineageOf, decisions) };
    }
    const index = new JointIndex([first, ...others], catalog);
    const snapshot = takeSnapshot(index, { graph: this.built.graph, decisions, lineageOf });
    this.snapshots.push({ indexes, snapshot });
    return snapshot;
  }
}
