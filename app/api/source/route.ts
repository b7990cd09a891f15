import { apiHandler } from '@/lib/server/api';
import { sourceView } from '@/lib/server/source-view';

/** Polled by open pages. Not a server action, which would queue in front of a person's clicks. */
export const GET = apiHandler({}, ({ viewer }) => sourceView(viewer));
