import type { DayRow, Snapshot } from '../day/types';
import { tableKey } from '../lineage/types';
import { entryOf, partitionPoint } from '../model/collections';
import { isScheduled } from '../model/family';
import { sharedCache } from '../model/shared';
import { dateOf, DAY, type Instant } from '../model/time';
import { dependencyWindows } from '../schedule/dependency-windows';
import { reachable, shortestPath, stronglyConnected } from './cycles';
import { callersOf } from './declared-edges';
import { pairsOf, type Pair } from './pairs';
import type { BlindSpot, Edge, Graph, TableEntry } from './types';

export const AUDIT_KINDS = ['early', 'undeclared', 'cycles', 'gone', 'unread', 'shared'] as const;
export type AuditKind = (typeof AUDIT_KINDS)[number];

/** What may cause the next outage. Workflows that are offline themselves are left out. */
export interface Audit {
  /** Readers that usually start before their writer ends, the widest gap first. */
  early: (Pair & { readAt: Instant; writtenAt: Instant })[];
  /** Readers that nothing in the scheduler makes wait for their writer. */
  undeclared: Pair[];
  /** One loop through each knot of same-day edges, and how many workflows the knot has. */
  cycles: { loop: string[]; size: number }[];
  gone: { upstream: string; downstream: string; why: 'deleted' | 'offline' | 'unscheduled' }[];
  unread: BlindSpot[];
  /** Tables that make no edges until someone confirms them. */
  shared: TableEntry[];
}

type IdleTest = (code: string) => Audit['gone'][number]['why'] | null;
type Upstreams = Map<string, string[]>;

/** A Wednesday noon in mid-month, when every window that can reach the current day does. */
const SAMPLE_NOON = Date.parse('2026-06-17T12:00:00Z');
const SAMPLED_READS = 5;

function sameDayTest(version: string): (edge: Edge) => boolean {
  const declared = new Map<string, boolean>();
  return ({ window }) => {
    if (window.kind === 'usual' || window.kind === 'started') return true;
    if (window.kind === 'sensor') return !window.daysBack;
    if (window.kind === 'days') return window.last >= 0;
    return entryOf(declared, window.name, () =>
      dependencyWindows(window.name, SAMPLE_NOON, 'UTC', version).some(
        (span) => span.to > SAMPLE_NOON - DAY / 2,
      ),
    );
  };
}

/** Each workflow's upstreams by the edges that pass a test, itself left out. */
function upstreamsBy(graph: Graph, test: (edge: Edge) => boolean): Upstreams {
  return new Map(
    [...graph.into].map(([code, edges]) => [
      code,
      [...new Set(edges.filter(test).map((edge) => edge.upstream))].filter((up) => up !== code),
    ]),
  );
}

function cyclesOf(upstreamsOf: Upstreams): Audit['cycles'] {
  const next = (code: string): string[] => upstreamsOf.get(code) ?? [];
  return stronglyConnected(upstreamsOf.keys(), next).map((knot) => {
    const first = knot.toSorted()[0]!;
    const feeder = next(first).find((code) => knot.includes(code))!;
    return { loop: shortestPath(feeder, first, next)!.reverse(), size: knot.length };
  });
}

/** The writer's slot that a reader's slot is meant to follow. */
function slotRead(writer: DayRow, reader: DayRow, slot: Instant): Instant | undefined {
  if (writer.planned?.count === 1 && reader.planned?.count === 1) {
    // A writer more than half a day later is last night's, not one that comes too late.
    return writer.planned.first - slot < DAY / 2 ? writer.planned.first : undefined;
  }
  const { times } = writer;
  return times[partitionPoint(times.length, (index) => times[index]! <= slot) - 1];
}

/** A typical read that comes before the write, when most of the day's reads do. */
function earlyRead(
  snapshot: Snapshot,
  rows: Map<string, DayRow>,
  edge: Edge,
): { readAt: Instant; writtenAt: Instant } | undefined {
  const [writer, reader] = [rows.get(edge.upstream), rows.get(edge.downstream)];
  if (!writer?.planned || !reader?.planned) return undefined;
  const { start } = snapshot.usualTimes(edge.downstream, edge.readingTask);
  const { end } = snapshot.usualTimes(edge.upstream, edge.writingTask);
  const stride = Math.ceil(reader.times.length / SAMPLED_READS);
  const slots =
    reader.planned.count === 1
      ? [reader.planned.first]
      : [...reader.times.filter((_, index) => index % stride === 0)];
  const early = slots
    .map((slot) => ({
      readAt: slot + start,
      writtenAt: (slotRead(writer, reader, slot) ?? -Infinity) + end,
    }))
    .filter(({ readAt, writtenAt }) => readAt < writtenAt);
  return early.length * 2 > slots.length ? early[0] : undefined;
}

/** Why a workflow no longer runs by itself; null for one that does, or that was never meant to. */
function idleTest(catalog: Snapshot['catalog']): IdleTest {
  const callers = callersOf(catalog);
  return (code) => {
    const workflow = catalog.workflows.get(code);
    if (!workflow) return 'deleted';
    if (!workflow.online) return 'offline';
    const runs = workflow.schedules.length === 0 || isScheduled(workflow) || callers.has(code);
    return runs ? null : 'unscheduled';
  };
}

function goneUpstreams(graph: Graph, idle: IdleTest): Audit['gone'] {
  // A retired copy of a workflow harms nobody while another writes its table.
  const replaced = ({ table }: Edge): boolean =>
    table !== null && graph.tables.get(tableKey(table))!.writers.some((writer) => !idle(writer));
  const needs = [
    ...graph.dangling.map((it) => ({ upstream: it.missingCode, downstream: it.workflowCode })),
    ...[...graph.outOf].flatMap(([code, edges]) =>
      idle(code) ? edges.filter((edge) => !replaced(edge)) : [],
    ),
  ];
  return pairsOf(needs)
    .filter(({ downstream }) => !idle(downstream))
    .map(({ upstream, downstream }) => ({ upstream, downstream, why: idle(upstream)! }));
}

/** Among scheduled workflows: what only a person starts trusts no clock. */
function undeclaredPairs({ graph, catalog }: Snapshot, sameDay: (edge: Edge) => boolean): Pair[] {
  const scheduled = (code: string): boolean => isScheduled(catalog.workflows.get(code)!);
  // One of several alternatives guarantees nothing further up.
  const waits = (edge: Edge): boolean => edge.kind === 'declared' && edge.alternatives.length === 0;
  const awaitedEver = upstreamsBy(graph, waits);
  const awaitedSameDay = upstreamsBy(graph, (edge) => waits(edge) && sameDay(edge));

  return [...graph.into].flatMap(([reader, edges]) => {
    if (!scheduled(reader)) return [];
    const named = new Set(
      edges
        .filter((edge) => edge.kind === 'declared' && sameDay(edge))
        .map((edge) => edge.upstream),
    );
    const above = new Map<Upstreams, Set<string>>();
    const isAwaited = (edge: Edge): boolean => {
      const awaited = sameDay(edge) ? awaitedSameDay : awaitedEver;
      return entryOf(above, awaited, () =>
        reachable([reader], (code) => awaited.get(code) ?? []),
      ).has(edge.upstream);
    };
    return pairsOf(
      edges.filter(
        (edge) =>
          edge.kind !== 'declared' &&
          !named.has(edge.upstream) &&
          scheduled(edge.upstream) &&
          !isAwaited(edge),
      ),
    );
  });
}

function compute(snapshot: Snapshot, date: string): Audit {
  const { graph } = snapshot;
  const idle = idleTest(snapshot.catalog);
  const sameDay = sameDayTest(snapshot.scheduler.version);
  const rows = new Map(snapshot.rowsOf(date).map((row) => [row.workflow.code, row]));
  const undeclared = undeclaredPairs(snapshot, sameDay);
  const early = undeclared.flatMap((pair) => {
    const read = pair.edges
      .filter(sameDay)
      .map((edge) => earlyRead(snapshot, rows, edge))
      .find(Boolean);
    return read ? { ...pair, ...read } : [];
  });
  return {
    early: early.sort((a, b) => b.writtenAt - b.readAt - (a.writtenAt - a.readAt)),
    undeclared,
    cycles: cyclesOf(upstreamsBy(graph, (edge) => sameDay(edge) && !idle(edge.downstream))),
    gone: goneUpstreams(graph, idle),
    unread: graph.blindSpots.filter((spot) => !idle(spot.workflowCode)),
    shared: [...graph.tables.values()]
      .filter((table) => table.shared)
      .sort((a, b) => b.writers.length - a.writers.length),
  };
}

const audits = sharedCache<Graph, { date: string; audit: Audit }>('audits');

/** Worked out once for a graph and a day, by that day's schedules. */
export function auditOf(snapshot: Snapshot): Audit {
  const { graph } = snapshot;
  const date = dateOf(snapshot.now, snapshot.zone);
  const known = audits.get(graph);
  if (known?.date === date) return known.audit;
  const audit = compute(snapshot, date);
  audits.set(graph, { date, audit });
  return audit;
}
