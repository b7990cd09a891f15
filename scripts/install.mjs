// Installs the dependencies unless they already match the lockfile. It runs before anything is
// installed, so it is plain JavaScript.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

/**
 * @param {string} lockfile
 * @returns {Record<string, {version?: string, optional?: boolean}>}
 */
function packagesIn(lockfile) {
  return existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {};
}

const installed = packagesIn('node_modules/.package-lock.json');
const complete = Object.entries(packagesIn('package-lock.json')).every(
  ([folder, { version, optional }]) =>
    !folder || optional || installed[folder]?.version === version,
);

if (!complete) {
  console.log('Installing dependencies...');
  // The build needs the dev dependencies, which NODE_ENV=production would leave out.
  // No dependency needs its scripts, and our own `prepare` would build.
  const command = 'npm install --include=dev --ignore-scripts --no-save --no-audit --no-fund';
  process.exit(spawnSync(command, { shell: true, stdio: 'inherit' }).status ?? 1);
}
