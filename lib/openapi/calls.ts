import { z } from 'zod';
import * as replies from './replies';

export const API_ROOT = '/api/v1';

/** What a route's own schemas do not say of it. */
export interface Call {
  method: 'GET' | 'POST';
  operationId: string;
  summary: string;
  /** The JSON of a good reply, or else the media types of a file or stream. */
  reply: z.ZodType | string[];
  /** It answers those who have not signed in. */
  open?: true;
}

const SHEETS = ['text/csv', 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet'];

function get(operationId: string, summary: string, reply: Call['reply']): Call {
  return { method: 'GET', operationId, summary, reply };
}

function post(...described: Parameters<typeof get>): Call {
  return { ...get(...described), method: 'POST' };
}

export const CALLS = {
  '/health': {
    ...get('getHealth', 'Whether the sources have been read. Always 200.', replies.healthReply),
    open: true,
  },
  '/openapi.json': {
    ...get('getDescription', 'This description', z.looseObject({ openapi: z.string() })),
    open: true,
  },
  '/runs': get('listRuns', "A day's runs, by time and then workflow code", replies.runsReply),
  '/export': get('exportDay', "A day's planned slots, as a file", SHEETS),
  '/cron': get('expandCron', "A Quartz expression's firings on a day", replies.cronReply),
  '/parameters': get(
    'resolveParameters',
    'Text with its time parameters worked out',
    replies.parametersReply,
  ),
  '/lineage': post(
    'readLineage',
    'The tables that a script reads and writes. Nothing is executed.',
    replies.lineageReply,
  ),
  '/plans/preview': get(
    'previewPlan',
    'The plan that would be made. It stores nothing.',
    replies.previewReply,
  ),
  '/plans/choices': get(
    'findChoices',
    'What a plan could start from or be narrowed to',
    replies.choicesReply,
  ),
  '/plans': post(
    'makePlan',
    'Saves a plan, or names the open one that covers it',
    replies.madePlanReply,
  ),
  '/plans/{id}': get('getPlan', 'A saved plan, with the state of each step', replies.planReply),
  '/plans/{id}/run-preview': post(
    'previewRun',
    'What confirming a run would start',
    replies.runPreviewReply,
  ),
  '/plans/{id}/commands': post(
    'commandPlan',
    'Ticks, skips, holds or runs steps, and the like',
    replies.commandReply,
  ),
  '/plans/{id}/export': get('exportPlan', 'A saved plan, as a file', ['text/markdown', ...SHEETS]),
  '/plans/{id}/log': get('getPlanLog', 'What was done to a plan, newest first', replies.logReply),
  '/plans/{id}/steps/{stepId}': get(
    'getStep',
    'A step with its link, dates and hazards',
    replies.stepReply,
  ),
  '/plans/{id}/events': get('watchPlan', 'What changed after a revision, then each change', [
    'text/event-stream',
  ]),
} satisfies Record<string, Call>;

const PATTERNS = Object.entries(CALLS).map(([path, { method }]) => ({
  pattern: new RegExp(`^${API_ROOT}${path.replaceAll('.', '\\.').replace(/\{\w+\}/g, '[^/]+')}$`),
  allowed: [method, ...(method === 'GET' ? ['HEAD'] : []), 'OPTIONS'],
}));

/** Next's own 405 has no body. Null for the right method, and for a path that is not a call. */
export function refuseWrongMethod(method: string, pathname: string): Response | null {
  const allowed = PATTERNS.find(({ pattern }) => pattern.test(pathname))?.allowed;
  if (!allowed || allowed.includes(method)) return null;
  const error = { code: 'wrong-method', message: `This call takes ${allowed[0]}, not ${method}.` };
  return Response.json({ error }, { status: 405, headers: { Allow: allowed.join(', ') } });
}
