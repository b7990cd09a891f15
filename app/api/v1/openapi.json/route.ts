import { openApiDocument } from '@/lib/openapi/document';
import { openApiHandler } from '@/lib/server/api';
import * as cron from '../cron/route';
import * as dayExport from '../export/route';
import * as health from '../health/route';
import * as lineage from '../lineage/route';
import * as parameters from '../parameters/route';
import * as commands from '../plans/[id]/commands/route';
import * as events from '../plans/[id]/events/route';
import * as planExport from '../plans/[id]/export/route';
import * as log from '../plans/[id]/log/route';
import * as plan from '../plans/[id]/route';
import * as runPreview from '../plans/[id]/run-preview/route';
import * as step from '../plans/[id]/steps/[stepId]/route';
import * as choices from '../plans/choices/route';
import * as preview from '../plans/preview/route';
import * as plans from '../plans/route';
import * as runs from '../runs/route';

/** Open to all: it is the same for every installation. */
export const GET = openApiHandler(() =>
  openApiDocument({
    '/health': health,
    '/openapi.json': {},
    '/runs': runs,
    '/export': dayExport,
    '/cron': cron,
    '/parameters': parameters,
    '/lineage': lineage,
    '/plans/preview': preview,
    '/plans/choices': choices,
    '/plans': plans,
    '/plans/{id}': plan,
    '/plans/{id}/run-preview': runPreview,
    '/plans/{id}/commands': commands,
    '/plans/{id}/export': planExport,
    '/plans/{id}/log': log,
    '/plans/{id}/steps/{stepId}': step,
    '/plans/{id}/events': events,
  }),
);
