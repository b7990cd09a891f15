import { useWindowVirtualizer } from '@tanstack/react-virtual';
import { useLayoutEffect, type RefObject } from 'react';
import { usePageOffset } from '@/components/ui/use-page-offset';
import { PAGE_ROWS, ROW_PIXELS } from './layout';
import type { ChangeViewport } from './use-day';

/** The page's header, the axis and a project heading stay over the top of the list. */
const COVERED_PIXELS = 48 + 36 + ROW_PIXELS;
const LARGEST_FETCH = 400;

interface VisibleRows {
  /** For the element that is as tall as the whole list. */
  listRef: RefObject<HTMLDivElement | null>;
  positions: number[];
  scrollTo(position: number): void;
}

/** Which positions of a long list to draw as the window scrolls; it asks for the pages that hold them. */
export function useVisibleRows(length: number, changeViewport: ChangeViewport): VisibleRows {
  const [listRef, listTop] = usePageOffset<HTMLDivElement>();

  const virtualizer = useWindowVirtualizer({
    count: length,
    estimateSize: () => ROW_PIXELS,
    overscan: 6,
    scrollMargin: listTop,
    scrollPaddingStart: COVERED_PIXELS,
    initialRect: { width: 0, height: 10 * ROW_PIXELS },
    useFlushSync: false,
  });
  const positions = virtualizer.getVirtualItems().map(({ index }) => index);

  const first = Math.max(Math.floor((positions[0] ?? 0) / PAGE_ROWS) - 1, 0) * PAGE_ROWS;
  const end = (Math.floor((positions.at(-1) ?? 0) / PAGE_ROWS) + 2) * PAGE_ROWS;
  useLayoutEffect(
    () => changeViewport({ first, count: Math.min(end - first, LARGEST_FETCH) }),
    [changeViewport, first, end],
  );

  return { listRef, positions, scrollTo: (position) => virtualizer.scrollToIndex(position) };
}
