import { z } from 'zod';
import { dateSchema } from '@/lib/model/date-schema';
import { STATUSES } from '@/lib/model/run';
import { apiHandler, repeatable, requireDay, requireReady } from '@/lib/server/api';
import { CURSOR, listRuns } from '@/lib/timeline/run-list';

const LARGEST_PAGE = 10_000;

const query = z.object({
  date: dateSchema.optional(),
  project: repeatable(z.string()),
  status: repeatable(z.enum(STATUSES)),
  limit: z.coerce.number().int().min(1).default(1000),
  cursor: z
    .literal('')
    .or(z.string().regex(CURSOR, 'must be the `next` of an earlier reply'))
    .optional(),
});

export const GET = apiHandler({ query }, async ({ query }) => {
  await requireReady();
  const { snapshot, date } = await requireDay(query.date, query.project);
  return listRuns(snapshot, {
    date,
    projects: query.project,
    statuses: query.status,
    limit: Math.min(query.limit, LARGEST_PAGE),
    cursor: query.cursor,
  });
});
