import { isoInstant } from '@/lib/model/time';
import { visibleStatus } from '@/lib/server/access/visible-status';
import { openApiHandler } from '@/lib/server/api';
import { monitor } from '@/lib/server/monitor';

/** Open to probes, which learn no more than whether it is ready. */
export const GET = openApiHandler((viewer) => ({
  ready: monitor().status().ready,
  ...(viewer && {
    sources: monitor()
      .statuses()
      .map((status) => visibleStatus(viewer, status))
      .map(({ id, kind, demo, readAt, problem, silentSince, lineage, fresh }) => ({
        ...{ id, kind, demo, fresh, lineage },
        readAt: readAt === null ? null : isoInstant(readAt),
        silentSince: silentSince === null ? null : isoInstant(silentSince),
        ...(problem && { error: { code: problem.code, message: problem.message } }),
      })),
  }),
}));
