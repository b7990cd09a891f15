import { z } from 'zod';
import { SECOND } from '@/lib/model/time';
import { visiblePlan } from '@/lib/server/access/visible-plan';
import { apiHandler } from '@/lib/server/api';
import { planParams, requirePlan } from '@/lib/server/plans/api';

const HEARTBEAT = 3 * SECOND;
/** A viewer this many events behind is dropped; it catches up in one when it reconnects. */
const MAX_BACKLOG = 1000;

const query = z.object({ since: z.coerce.number().int().min(0).default(0) });

/**
 * Server-sent events: all that changed after revision `since`, then each change as it is made.
 * They end when the viewer's session does, or their rights change.
 */
export const GET = apiHandler({ params: planParams, query }, async ({ params, query, viewer }) => {
  const opened = await requirePlan(viewer, params.id);
  const { room } = opened;
  let { shown } = opened;
  await room.enter();
  let stop = (): void => {};
  const events = new ReadableStream<Uint8Array>({
    start(controller): void {
      let open = true;
      function end(): void {
        if (!open) return;
        stop();
        controller.close();
      }
      function send(event: string, json: string): void {
        if (!open) return;
        // Node's TextEncoderStream goes letter by letter, and a plan has millions.
        controller.enqueue(Buffer.from(`event: ${event}\ndata: ${json}\n\n`));
        if ((controller.desiredSize ?? 0) <= -MAX_BACKLOG) end();
      }
      async function checkRights(): Promise<void> {
        const same = (await viewer.again())?.key === viewer.key;
        const latest = same && (await visiblePlan(viewer, room));
        if (latest) shown = latest;
        else end();
      }
      const heartbeat = setInterval(() => {
        send('alive', '{}');
        checkRights().catch(end);
      }, HEARTBEAT);
      const stopListening = room.listen((event, json) => {
        if (viewer.admin) return send(event, json);
        const own = event === 'watch' ? shown.watch() : shown.updateSince(JSON.parse(json).since);
        send(event, JSON.stringify(own));
      });
      stop = () => {
        open = false;
        clearInterval(heartbeat);
        stopListening();
      };
      send('update', JSON.stringify(shown.updateSince(query.since)));
      send('watch', JSON.stringify(shown.watch()));
    },
    cancel: () => stop(),
  });
  return new Response(events, {
    headers: {
      'Content-Type': 'text/event-stream; charset=utf-8',
      // Compression and nginx would both hold events back.
      'Cache-Control': 'no-store, no-transform',
      'X-Accel-Buffering': 'no',
    },
  });
});
