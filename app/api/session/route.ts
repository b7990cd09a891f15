import { openApiHandler } from '@/lib/server/api';

/** Polled by open pages, which load again when the answer changes. */
export const GET = openApiHandler((viewer) => ({ rights: viewer?.key ?? null }));
