import { z } from 'zod';
import { apiHandler } from '@/lib/server/api';
import { loadDay } from '@/lib/server/load-day';

const body = z.object({
  query: z.string(),
  viewport: z.object({
    first: z.int().min(0),
    count: z.int().min(1).max(400),
    pixels: z.int().min(50).max(8000),
    folded: z.array(z.string()).max(10_000),
    rankedAt: z.number().nullable(),
  }),
  /** The key of the overview that the page has, which is then not sent again. */
  known: z.string(),
});

/** The home page's rows. Not a server action, which would wait its turn behind the others. */
export const POST = apiHandler({ body }, async ({ body: { query, viewport, known } }) => {
  const page = await loadDay(query, viewport);
  return page?.overview.key === known ? { ...page, overview: undefined } : page;
});
