/** A flow's jobs as tasks. Those of embedded flows count as its own, as they do in its executions. */
import { parametersUsed } from '../../lineage/scheduler-parameters';
import type { Script } from '../../lineage/types';
import type { Parameters, Task } from '../../model/catalog';
import { groupBy } from '../../model/collections';
import { isDisabled, type DisabledJob } from './options';
import type { FlowGraph, ProjectFiles } from './project-files';

export interface Job {
  task: Task;
  /** The ids of the embedded flows around it, and then its own. */
  path: string[];
  /** The `flow_id` of its rows in `execution_jobs`: the whole path up to 3.90, then only the end. */
  flowIds: string[];
}

export interface JobContext {
  /** Flow parameters: they outrank shared properties, but not a job's own. */
  overrides: Parameters;
  disabled: DisabledJob[];
}

const MAX_JOBS = 100_000;

/** They come from the clock. Written as time placeholders, they tell one day's work from another's. */
const CLOCK: Parameters = {
  'azkaban.flow.start.timestamp': '$[yyyy-MM-dd HH:mm:ss]',
  'azkaban.flow.start.year': '$[yyyy]',
  'azkaban.flow.start.month': '$[MM]',
  'azkaban.flow.start.day': '$[dd]',
  'azkaban.flow.start.hour': '$[HH]',
  'azkaban.flow.start.minute': '$[mm]',
  'azkaban.flow.start.second': '$[ss]',
};

/** `name`, `name.1`, `name.2`, ... in that order. */
function numbered(properties: Parameters, name: string): string[] {
  return Object.keys(properties)
    .filter((key) => key.replace(/\.\d+$/, '') === name)
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((key) => properties[key]!);
}

function scriptsOf(type: string, properties: Parameters, own: Parameters | null): Script[] {
  if (type === 'noop') return [];
  const commands = type === 'command' && own ? numbered(properties, 'command') : [];
  if (commands.length > 0) return commands.map((text) => ({ taskType: 'SHELL', text }));
  const queries = type === 'hive' && own ? numbered(properties, 'hive.query') : [];
  if (queries.length > 0) return [{ taskType: 'SQL', text: queries.join('\n') }];
  const file = type === 'hive' && (properties['hive.script'] ?? properties['hive.query.file']);
  if (file) return [{ taskType: 'SQL', text: '', file }];
  // Its tables cannot be seen, so it becomes a blind spot. The text is kept for its parameters.
  return [{ taskType: `AZKABAN_${type.toUpperCase()}`, text: Object.values(own ?? {}).join(' ') }];
}

/** Flow 1.0: the `.properties` files of a job's folder and of those above it, nearest last. */
function sharedProperties(files: ProjectFiles, graph: FlowGraph, nearest: string): Parameters {
  const sources = new Set([nearest]);
  for (const source of sources) {
    const parent = graph.props.find((it) => it.source === source)?.inherits;
    if (parent) sources.add(parent);
  }
  return Object.assign({}, ...[...sources].reverse().map((it) => files.properties.get(it)));
}

/** Null when the flow, or one that it embeds, cannot be read. */
export function jobsOf(files: ProjectFiles, flowId: string, context: JobContext): Job[] | null {
  const jobs: Job[] = [];
  let readable = true;

  /** Adds a flow's jobs, and gives their codes. */
  function add(flows: string[], path: string[], inherited: Parameters): string[] {
    const id = flows.at(-1)!;
    const graph = files.flows.get(id);
    if (!graph || flows.indexOf(id) < flows.length - 1 || jobs.length > MAX_JOBS) {
      readable = false;
      return [];
    }
    const segments = flows.map((it, index) => (index === 0 ? it : `${path[index - 1]}:${it}`));
    const into = groupBy(graph.edges, ({ target }) => target);
    const added = new Map<string, { codes: string[]; first: Task[] }>();
    for (const node of graph.nodes) {
      // An edit in the browser replaces all of a Flow 1.0 job's file.
      const own =
        files.configs.get(`${id}:${node.id}`) ??
        files.properties.get(`${node.id}.jor`) ??
        files.properties.get(node.jobSource ?? '') ??
        null;
      const [ownPath, start] = [[...path, node.id], jobs.length];
      if (node.embeddedFlowId) {
        const codes = add([...flows, node.embeddedFlowId], ownPath, { ...inherited, ...own });
        const inner = jobs.slice(start).map(({ task }) => task);
        added.set(node.id, { codes, first: inner.filter((task) => task.after.length === 0) });
        continue;
      }
      const shared = sharedProperties(files, graph, node.propSource ?? '');
      const properties = { ...shared, ...inherited, ...own };
      const type = node.jobType ?? '';
      const scripts = scriptsOf(type, properties, own);
      const code = ownPath.join(':');
      const task: Task = {
        code,
        name: code,
        type,
        scripts,
        after: [],
        waitsFor: [],
        calls: null,
        outputs: [],
        enabled: !isDisabled(context.disabled, ownPath),
        parameters: parametersUsed(
          scripts.map(({ text }) => text),
          properties,
        ),
      };
      jobs.push({ task, path: ownPath, flowIds: [segments.join(), segments.at(-1)!] });
      added.set(node.id, { codes: [code], first: [task] });
    }
    for (const [nodeId, { first }] of added) {
      const before = into.get(nodeId)?.flatMap(({ source }) => added.get(source)?.codes ?? []);
      for (const task of first) task.after = before ?? [];
    }
    return [...added.values()].flatMap(({ codes }) => codes);
  }

  add([flowId], [], { ...CLOCK, ...files.configs.get(flowId), ...context.overrides });
  return readable ? jobs : null;
}
