import { isoInstant } from '@/lib/model/time';
import { apiHandler } from '@/lib/server/api';
import { monitor } from '@/lib/server/monitor';

export const GET = apiHandler({}, () => ({
  ready: monitor().status().ready,
  sources: monitor()
    .statuses()
    .map(({ id, kind, demo, readAt, problem, silentSince, lineage, fresh }) => ({
      ...{ id, kind, demo, fresh, lineage },
      readAt: readAt === null ? null : isoInstant(readAt),
      silentSince: silentSince === null ? null : isoInstant(silentSince),
      ...(problem && { error: { code: problem.code, message: problem.message } }),
    })),
}));
