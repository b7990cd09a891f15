// Builds the app unless the last build was made from the same sources.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { assemble } from './assemble.mjs';

const SOURCE_FOLDERS = ['app', 'components', 'lib', 'public', 'scripts'];
const TOP_LEVEL_SOURCE = /\.(ts|mjs|json)$/;
const NOT_BUILT = /\.test\.ts$|^next-env\.d\.ts$/;
const STAMP = 'dist/source-hash';

/** @returns {string} */
function sourceHash() {
  const nested = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true }),
  )
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name));
  const files = [...readdirSync('.').filter((name) => TOP_LEVEL_SOURCE.test(name)), ...nested];
  const hash = createHash('sha256');
  for (const file of files.filter((name) => !NOT_BUILT.test(name)).sort()) {
    hash.update(`${file}\0`).update(readFileSync(file));
  }
  return hash.digest('hex');
}

const hash = sourceHash();
if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== hash) {
  const { status } = spawnSync(process.execPath, ['node_modules/next/dist/bin/next', 'build'], {
    stdio: 'inherit',
    env: { ...process.env, NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' },
  });
  if (status !== 0) process.exit(status ?? 1);
  await assemble();
  writeFileSync(STAMP, hash);
}
