// Fills dist, which is all that an installed package runs: the app as Next built it, and the command.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';

const MANIFEST = '.next/required-server-files.json';
const BUILD_ONLY = /\.(map|nft\.json)$/;

/**
 * @param {string} file
 * @param {(text: string) => string} change
 */
function rewrite(file, change) {
  writeFileSync(file, change(readFileSync(file, 'utf8')));
}

/**
 * @param {string} folder
 * @returns {import('node:fs').Dirent[]}
 */
function entriesIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? entriesIn(path.join(folder, entry.name)) : entry,
  );
}

/** Turbopack imports `pg` as `pg-587764f78a6c7a9c`, through a link that a tarball cannot hold. */
function restorePackageNames() {
  const links = entriesIn('.next/node_modules').map(({ name }) => name);
  for (const { parentPath, name } of entriesIn('dist/.next/server')) {
    if (!name.endsWith('.js')) continue;
    rewrite(path.join(parentPath, name), (code) =>
      links.reduce((text, link) => text.replaceAll(link, link.replace(/-\w+$/, '')), code),
    );
  }
}

function copyApp() {
  const { files } = JSON.parse(readFileSync(MANIFEST, 'utf8'));
  for (const source of [...files, '.next/server', '.next/static', 'public']) {
    cpSync(source, path.join('dist', source), {
      recursive: true,
      filter: (file) => !BUILD_ONLY.test(file),
    });
  }
  restorePackageNames();
  const buildFolder = JSON.stringify(process.cwd()).slice(0, -1);
  rewrite(path.join('dist', MANIFEST), (json) => json.replaceAll(buildFolder, '".'));
}

/** Once, and not for each visitor. */
function compressScripts() {
  for (const { parentPath, name } of entriesIn('dist/.next/static')) {
    const file = path.join(parentPath, name);
    writeFileSync(`${file}.gz`, gzipSync(readFileSync(file), { level: 9 }));
  }
}

/** @returns {Promise<void>} */
export async function assemble() {
  rmSync('dist', { recursive: true, force: true });
  copyApp();
  compressScripts();
  await build({
    entryPoints: ['lib/cli/main.ts', 'lib/server/lineage-worker.ts'],
    entryNames: '[name]',
    outdir: 'dist/cli',
    ...{ bundle: true, splitting: true, format: 'esm', platform: 'node', target: 'node20' },
    // Dev dependencies are bundled, and those written as CommonJS need a `require`.
    external: Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies),
    banner: {
      js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);",
    },
    logLevel: 'warning',
  });
}
