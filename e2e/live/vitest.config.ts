import path from 'node:path';
import { defineConfig } from 'vitest/config';

const root = path.join(import.meta.dirname, '..', '..');

export default defineConfig({
  root,
  resolve: { alias: { '@': root } },
  test: {
    include: ['e2e/live/*.live.ts'],
    env: { TZ: 'America/St_Johns', RERUNWAY_LOG: 'silent' },
    // The scenarios may share a server, which one of them stops.
    fileParallelism: false,
    reporters: 'verbose',
    // Room for a first download of the server, or for waiting out midnight.
    testTimeout: 1_200_000,
    hookTimeout: 1_200_000,
  },
});
