// Writes lib/generated: a Prisma client per store engine and per source engine, and the
// migrations as a module, so that the built server needs no files beside it.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { promisify } from 'node:util';
import { readModels, readMigrations, STORE_ENGINES, withDatasource } from './schemas';

const require = createRequire(import.meta.url);
const OUTPUT = path.join(import.meta.dirname, '../lib/generated');
const { version } = require('prisma/package.json') as { version: string };

async function generateClient(name: string, provider: string, models: string): Promise<void> {
  const schema = `// Prisma ${version}
generator client {
  provider = "prisma-client"
  output = "./${name}"
  importFileExtension = ""
}

${withDatasource(provider, models)}`;
  const finished = path.join(OUTPUT, `${name}.prisma`);
  if (existsSync(finished) && readFileSync(finished, 'utf8') === schema) return;

  const pending = path.join(OUTPUT, `${name}.pending.prisma`);
  writeFileSync(pending, schema);
  const config = path.join(import.meta.dirname, 'prisma.config.ts');
  await promisify(execFile)(
    process.execPath,
    [require.resolve('prisma/build/index.js'), 'generate', '--config', config, '--schema', pending],
    { env: { ...process.env, CHECKPOINT_DISABLE: '1' } },
  );
  renameSync(pending, finished);
}

mkdirSync(OUTPUT, { recursive: true });
const models = readModels();
await Promise.all([
  ...STORE_ENGINES.map((engine) => generateClient(`store-${engine}`, engine, models)),
  ...['sqlite', 'mysql', 'postgresql'].map((engine) =>
    generateClient(`source-${engine}`, engine, ''),
  ),
]);

const migrations = Object.fromEntries(
  STORE_ENGINES.map((engine) => [engine, readMigrations(engine)]),
);
writeFileSync(
  path.join(OUTPUT, 'migrations.ts'),
  `export const MIGRATIONS = ${JSON.stringify(migrations, null, 2)};\n`,
);
