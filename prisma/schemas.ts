import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

export const STORE_ENGINES = ['sqlite', 'postgresql'] as const;
export type StoreEngine = (typeof STORE_ENGINES)[number];

export const MIGRATIONS_FOLDER = path.join(import.meta.dirname, 'migrations');
/** The models as of the latest migration. */
export const MIGRATED_MODELS_FILE = path.join(MIGRATIONS_FOLDER, 'models.prisma');

/** The files of prisma/models, as one text. */
export function readModels(): string {
  const folder = path.join(import.meta.dirname, 'models');
  return readdirSync(folder)
    .sort()
    .map((file) => readFileSync(path.join(folder, file), 'utf8'))
    .join('\n');
}

export function withDatasource(provider: string, models: string): string {
  return `datasource db {\n  provider = "${provider}"\n}\n\n${models}`;
}

/** Oldest first. */
export function readMigrations(engine: StoreEngine): { name: string; sql: string }[] {
  const folder = path.join(MIGRATIONS_FOLDER, engine);
  return readdirSync(folder)
    .sort()
    .map((file) => ({
      name: path.parse(file).name,
      sql: readFileSync(path.join(folder, file), 'utf8'),
    }));
}
