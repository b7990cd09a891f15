// Writes the next migration for each engine from the changes in prisma/models.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { schemaDiff } from './schema-diff';
import {
  MIGRATED_MODELS_FILE,
  MIGRATIONS_FOLDER,
  readModels,
  readMigrations,
  STORE_ENGINES,
} from './schemas';

const name = process.argv[2] ?? '';
if (!/^[a-z0-9-]+$/.test(name)) {
  throw new Error('Name the migration, as in: npm run prisma:migration -- add-owners');
}

const before = readFileSync(MIGRATED_MODELS_FILE, 'utf8');
const after = readModels();
for (const engine of STORE_ENGINES) {
  const sql = await schemaDiff(engine, before, after);
  if (sql === '') {
    console.log(`${engine}: nothing changed`);
    continue;
  }
  const number = String(readMigrations(engine).length + 1).padStart(4, '0');
  const file = path.join(MIGRATIONS_FOLDER, engine, `${number}-${name}.sql`);
  writeFileSync(file, sql);
  console.log(`${engine}: wrote ${path.relative('.', file)}`);
}
writeFileSync(MIGRATED_MODELS_FILE, after);
