import { useCallback, useEffect, useState } from 'react';
import { SECOND } from '@/lib/model/time';
import type { LoadedDay } from '@/lib/server/load-day';
import type { Viewport } from '@/lib/timeline/day-page';
import { filterQuery, viewQuery, type View } from '@/lib/timeline/view';
import { FIRST_VIEWPORT } from './layout';
import { useServerData } from './use-server-data';

export type ChangeViewport = (change: Partial<Omit<Viewport, 'rankedAt'>>) => void;

interface Day {
  page: LoadedDay;
  /** The status filter that the page is for. Dimming the old rows for a new one would only hold it up. */
  kinds: View['kinds'];
  /** The page is for other filters than those now chosen. */
  behind: boolean;
  /** It has been for long enough to be worth showing. */
  overdue: boolean;
  failed: boolean;
  folded: string[];
  changeViewport: ChangeViewport;
  /** Lets the rows move so that trouble comes first again. */
  reorder(): void;
}

const OVERDUE_MS = 200;
const PATIENCE = 60 * SECOND;

async function fetchDay(query: string, viewport: Viewport, shown: LoadedDay): Promise<LoadedDay> {
  const response = await fetch('/api/day', {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ query, viewport, known: shown.overview.key }),
    signal: AbortSignal.timeout(PATIENCE),
  });
  const page: Partial<LoadedDay> | null = response.ok ? await response.json() : null;
  if (!page) throw new Error('The day could not be loaded.');
  // An overview that has not changed is not sent; keeping the object spares the chart a redraw.
  return { ...shown, ...page };
}

/** The visible part of the day, kept up to date. Rows hold their order until the filters change. */
export function useDay(view: View, initial: LoadedDay): Day {
  const [viewport, setViewport] = useState(FIRST_VIEWPORT);
  const [reorders, setReorders] = useState(0);
  const order = `${reorders} ${filterQuery(view)}`;
  const query = viewQuery({ ...view, run: null });

  const { data, failed } = useServerData(
    JSON.stringify([order, query, viewport]),
    async (previous) => {
      const rankedAt = previous.order === order ? previous.page.rankedAt : null;
      const page = await fetchDay(query, { ...viewport, rankedAt }, previous.page);
      return { order, kinds: view.kinds, page };
    },
    { order, kinds: view.kinds, page: initial },
    { snapshotAt: initial.rankedAt, fresh: initial.fresh },
  );

  const behind = data.order !== order;
  const [waitedOn, setWaitedOn] = useState<unknown>(null);
  useEffect(() => {
    if (!behind) return;
    // Not a delayed transition, for which the browser would repaint the list at every click.
    const timer = setTimeout(() => setWaitedOn(data), OVERDUE_MS);
    return () => clearTimeout(timer);
  }, [behind, data]);

  return {
    page: data.page,
    kinds: data.kinds,
    behind,
    overdue: behind && waitedOn === data,
    failed,
    folded: viewport.folded,
    changeViewport: useCallback(
      (change) =>
        setViewport((current) => {
          const changed = { ...current, ...change };
          return JSON.stringify(changed) === JSON.stringify(current) ? current : changed;
        }),
      [],
    ),
    reorder: () => setReorders(reorders + 1),
  };
}
