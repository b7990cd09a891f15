import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { schemaDiff } from './schema-diff';
import { MIGRATED_MODELS_FILE, readModels, STORE_ENGINES } from './schemas';

const models = readModels();

describe.each(STORE_ENGINES)('%s', (engine) => {
  test('every change to the models has a migration', async () => {
    expect(await schemaDiff(engine, readFileSync(MIGRATED_MODELS_FILE, 'utf8'), models)).toBe('');
  });

  test('a new field gives a migration that adds its column', async () => {
    const changed = models.replace('model ConfirmedTable {', '$&\n  reason String?');
    expect(await schemaDiff(engine, models, changed)).toMatch(
      /"ConfirmedTable" ADD COLUMN\s+"reason"/,
    );
  });
});
