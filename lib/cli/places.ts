import { existsSync } from 'node:fs';
import path from 'node:path';
import envPaths from 'env-paths';

/** This file runs from lib/cli or, bundled, from dist/cli. */
const ROOT = path.join(import.meta.dirname, '../..');

export const BUILT_APP = path.join(ROOT, 'dist');

export const LINEAGE_WORKER = path.join(BUILT_APP, 'cli/lineage-worker.js');

/** The same from any folder. An upgrade replaces an installed package, so its data lives elsewhere. */
export function defaultStoreUrl(): string {
  const folder = existsSync(path.join(ROOT, 'lib'))
    ? path.join(ROOT, 'data')
    : envPaths('rerunway', { suffix: '' }).data;
  return `file:${path.join(folder, 'rerunway.db').replace(/[%?#]/g, encodeURIComponent)}`;
}
