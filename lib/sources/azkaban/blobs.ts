import { gunzipSync } from 'node:zlib';
import type { z } from 'zod';

const GZIP = 2;
const MAX_BYTES = 256 * 1024 * 1024;

/** Null for a blob that is NULL, damaged or of another shape: one bad row must not hide the rest. */
export function decodeBlob<T>(
  blob: unknown,
  encoding: unknown,
  shape: z.ZodType<T>,
  parse: (text: string) => unknown = JSON.parse,
): T | null {
  if (!(blob instanceof Uint8Array)) return null;
  try {
    const bytes =
      Number(encoding) === GZIP ? gunzipSync(blob, { maxOutputLength: MAX_BYTES }) : blob;
    return shape.parse(parse(new TextDecoder().decode(bytes)));
  } catch {
    return null;
  }
}
