import { z } from 'zod';
import { planMarkdown, planSheet } from '@/components/plan/plan-report';
import { requestWords } from '@/components/plan/request-words';
import { download, sheetDownload } from '@/lib/export/download';
import { isHidden } from '@/lib/model/hidden';
import { apiHandler } from '@/lib/server/api';
import { planParams, requirePlan } from '@/lib/server/plans/api';
import { linkOf } from '@/lib/server/plans/rows';

const query = z.object({ format: z.enum(['md', 'csv', 'xlsx']).default('md') });

export const GET = apiHandler({ params: planParams, query }, async ({ params, query, viewer }) => {
  const { room, shown } = await requirePlan(viewer, params.id);
  await room.enter();
  const { ledger } = shown;
  const { plan } = ledger;
  const date = plan.details.title.dates[1];
  const words = await requestWords(date);
  const name = `plan-${date}-${plan.id}`;
  if (query.format === 'md') {
    const text = planMarkdown(ledger, shown.watch(), words);
    return download(text, `${name}.md`, 'text/markdown; charset=utf-8');
  }
  const sheet = planSheet(ledger, words, (step) =>
    isHidden(step.id) ? null : linkOf(room.around.monitor, step),
  );
  return sheetDownload({ ...sheet, name }, query.format);
});
