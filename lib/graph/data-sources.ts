import { entryOf } from '../model/collections';
import type { Graph } from './types';

const byGraph = new WeakMap<Graph, Map<string, string[]>>();

/** The names of the data sources and hosts that a workflow reads or writes through. */
export function dataSourcesOf(graph: Graph, workflowCode: string): readonly string[] {
  const byWorkflow = entryOf(byGraph, graph, () => {
    const names = new Map<string, string[]>();
    for (const [name, codes] of graph.dataSources) {
      for (const code of new Set(codes)) entryOf(names, code, () => []).push(name);
    }
    return names;
  });
  return byWorkflow.get(workflowCode) ?? [];
}
