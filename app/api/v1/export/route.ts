import { z } from 'zod';
import { sheetDownload } from '@/lib/export/download';
import { dateSchema } from '@/lib/model/date-schema';
import { apiHandler, repeatable, requireDay } from '@/lib/server/api';
import { now } from '@/lib/server/clock';
import { daySheet } from '@/lib/timeline/day-sheet';

const query = z.object({
  date: dateSchema.optional(),
  project: repeatable(z.string()),
  format: z.enum(['csv', 'xlsx']).default('csv'),
});

export const GET = apiHandler({ query }, async ({ query }) => {
  const { snapshot, date } = await requireDay(query.date, query.project);
  return sheetDownload(daySheet(snapshot, date, query.project, now()), query.format);
});
