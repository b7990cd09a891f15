/** What was uploaded to a project: its flows, and each job's properties. */
import { parse as parseYaml } from 'yaml';
import { z } from 'zod';
import type { Parameters } from '../../model/catalog';
import { groupBy } from '../../model/collections';
import type { Database, Row } from '../database';
import type { SourceError } from '../source-error';
import { queryByIds, text } from '../sql';
import { decodeBlob } from './blobs';
import { textValues } from './options';

const flowSchema = z.object({
  nodes: z.array(
    z.object({
      id: z.string(),
      jobType: z.string().nullish(),
      jobSource: z.string().nullish(),
      propSource: z.string().nullish(),
      embeddedFlowId: z.string().nullish(),
    }),
  ),
  edges: z.array(z.object({ source: z.string(), target: z.string() })).default([]),
  props: z.array(z.object({ source: z.string(), inherits: z.string().nullish() })).default([]),
  embeddedFlow: z.boolean().nullish(),
  isLocked: z.boolean().nullish(),
});

const yamlNode = z.object({
  name: z.string().optional(),
  config: textValues.catch({}),
  get nodes() {
    return z.array(yamlNode).optional();
  },
});

export type FlowGraph = z.infer<typeof flowSchema>;

export interface ProjectFiles {
  /** By flow id; null for one that cannot be read. */
  flows: Map<string, FlowGraph | null>;
  /** Flow 1.0: by the path of the `.job` or `.properties` file. */
  properties: Map<string, Parameters | null>;
  /** Flow 2.0: by `flow`, `flow:job`, `flow:embedded:job`, ... */
  configs: Map<string, Parameters>;
}

const TABLES = {
  project_flows: { version: 'version', blob: 'json', columns: 'f.flow_id, f.encoding_type' },
  project_properties: { version: 'version', blob: 'property', columns: 'f.name, f.encoding_type' },
  project_flow_files: {
    version: 'project_version',
    blob: 'flow_file',
    columns: 'f.flow_name, f.flow_version',
  },
};

type Table = keyof typeof TABLES;

/** Rows of the projects' current versions. */
async function select(
  db: Database,
  table: Table,
  columns: string,
  projectIds: number[],
  ending = '',
): Promise<Row[]> {
  const statement = (list: string): string => `SELECT f.project_id, ${columns}
    FROM ${table} f JOIN projects p ON p.id = f.project_id AND p.version = f.${TABLES[table].version}
    WHERE p.id IN ${list} ${ending}`;
  try {
    return await queryByIds(db, projectIds, statement);
  } catch (error) {
    // Flow 2.0 came with 3.38. Without a job's properties, its script is listed as a blind spot.
    const absent = ['no-tables', 'no-grant'].includes((error as SourceError).problem?.code);
    if (absent && table !== 'project_flows') return [];
    throw error;
  }
}

/** By project id. Locking a flow or editing a job changes a blob, and no version or time. */
export async function readChecksums(
  db: Database,
  projectIds: number[],
): Promise<Map<number, string>> {
  const sums = new Map<number, string>();
  for (const [table, { blob }] of Object.entries(TABLES)) {
    const sum = `SUM(${db.engine === 'mysql' ? 'CRC32' : 'LENGTH'}(f.${blob})) AS checksum`;
    for (const row of await select(db, table as Table, sum, projectIds, 'GROUP BY f.project_id')) {
      const id = Number(row.project_id);
      sums.set(id, `${sums.get(id) ?? ''} ${text(row.checksum)}`);
    }
  }
  return sums;
}

function configsIn(path: string, node: z.infer<typeof yamlNode>): [string, Parameters][] {
  const inner = (node.nodes ?? []).flatMap((it) => configsIn(`${path}:${it.name}`, it));
  return [[path, node.config], ...inner];
}

function configsOf(rows: Row[]): Map<string, Parameters> {
  // Editing a job in the browser saves its whole file again, under the next number.
  const oldestFirst = rows.toSorted((a, b) => Number(a.flow_version) - Number(b.flow_version));
  const newest = new Map(oldestFirst.map((row) => [text(row.flow_name), row.flow_file]));
  // Azkaban reads every value as text, so `dt: 0601` keeps its zero.
  const parse = (yaml: string): unknown =>
    parseYaml(yaml, { schema: 'failsafe', merge: true, uniqueKeys: false, logLevel: 'error' });
  return new Map(
    [...newest].flatMap(([name, blob]) => {
      const flow = decodeBlob(blob, null, yamlNode, parse);
      return flow ? configsIn(name.replace(/\.flow$/, ''), flow) : [];
    }),
  );
}

export async function readProjectFiles(
  db: Database,
  projectIds: number[],
): Promise<Map<number, ProjectFiles>> {
  const read = async (table: Table): Promise<Map<number, Row[]>> => {
    const { columns, blob } = TABLES[table];
    const rows = await select(db, table, `${columns}, f.${blob}`, projectIds);
    return groupBy(rows, (row) => Number(row.project_id));
  };
  const flows = await read('project_flows');
  const properties = await read('project_properties');
  const yamls = await read('project_flow_files');
  return new Map(
    projectIds.map((id) => [
      id,
      {
        flows: new Map(
          flows
            .get(id)
            ?.map((row) => [
              text(row.flow_id),
              decodeBlob(row.json, row.encoding_type, flowSchema),
            ]),
        ),
        properties: new Map(
          properties
            .get(id)
            ?.map((row) => [
              text(row.name),
              decodeBlob(row.property, row.encoding_type, textValues),
            ]),
        ),
        configs: configsOf(yamls.get(id) ?? []),
      },
    ]),
  );
}
