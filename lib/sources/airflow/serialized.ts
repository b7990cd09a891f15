/** The parts of `serialized_dag.data` that matter here, as Airflow 2 and 3 write them. */
import { inflateSync } from 'node:zlib';
import { z } from 'zod';
import { text } from '../sql';

export type Fields = Record<string, unknown>;

const LARGEST_DAG = 256 * 1024 * 1024;

const dagSchema = z.looseObject({
  catchup: z.boolean().optional(),
  tasks: z.array(z.unknown()).default([]),
  dag_dependencies: z
    .array(
      z.object({
        source: z.string(),
        target: z.string(),
        dependency_type: z.string(),
        dependency_id: z.string().nullish(),
      }),
    )
    .default([]),
});

export type SerializedDag = z.infer<typeof dagSchema>;

export function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

/** Most values are written either bare or as `{__type, __var}`. */
export function bare(value: unknown): unknown {
  return fieldsOf(value).__var ?? value;
}

export function listOf(value: unknown): unknown[] {
  return [bare(value) ?? []].flat();
}

/** A task's fields, with those that a mapped task shares among its instances. */
export function taskFields(task: unknown): Fields {
  const own = fieldsOf(bare(task));
  return { ...fieldsOf(own.partial_kwargs), ...own };
}

/** Null when it cannot be read. */
export function decodeDag(data: unknown, compressed: unknown): SerializedDag | null {
  try {
    const json = compressed
      ? inflateSync(compressed as Uint8Array, { maxOutputLength: LARGEST_DAG }).toString()
      : text(data);
    return dagSchema.parse(fieldsOf(JSON.parse(json)).dag);
  } catch {
    return null;
  }
}
