import { useTranslations } from 'next-intl';
import { useMemo, useState, type KeyboardEvent, type ReactNode, type SyntheticEvent } from 'react';
import { Skeleton } from '@/components/ui/skeleton';
import { instantAt, pan, zoomAround } from '@/lib/timeline/axis';
import type { DayPage } from '@/lib/timeline/day-page';
import { spanOf, toggled, type Minutes, type View } from '@/lib/timeline/view';
import { ROW_PIXELS, rowAfterKey } from './layout';
import { useMarkText } from './run-mark';
import { TimelineAxis, TimelineGuides } from './timeline-axis';
import { HeadingRow, rowId, WorkflowRow } from './timeline-row';
import type { ChangeViewport } from './use-day';
import { useTrack } from './use-track';
import type { ChangeView } from './use-view';
import { useVisibleRows } from './use-visible-rows';

/** A position in the list, and a mark of that row or -1 for its name. */
interface Place {
  position: number;
  mark: number;
}

export interface ListProps {
  page: DayPage;
  view: View;
  changeView: ChangeView;
  changeViewport: ChangeViewport;
}

function placeOf({ target }: SyntheticEvent): Place | null {
  const read = (name: string): string | null | undefined =>
    (target as Element).closest(`[${name}]`)?.getAttribute(name);
  const position = read('data-position');
  return position ? { position: Number(position), mark: Number(read('data-mark') ?? -1) } : null;
}

export function Timeline({
  page,
  view,
  folded,
  kinds,
  changeView,
  changeViewport,
}: ListProps & { folded: string[]; kinds: View['kinds'] }): ReactNode {
  const t = useTranslations('today');
  const { day, date } = page.overview;
  const markText = useMarkText(date);
  const shown = useMemo(() => spanOf(view.zoom, day), [view.zoom, day]);
  const onZoom = (zoom: Minutes | null): void => changeView({ zoom });
  const { frameRef, trackRef, pixels } = useTrack(day, shown, onZoom, changeViewport);
  const { listRef, positions, scrollTo } = useVisibleRows(page.length, changeViewport);
  const rows = new Map(page.rows.map((row) => [row.position, row]));
  const [wanted, setCursor] = useState<Place>({ position: 0, mark: -1 });
  const cursor = wanted.position < page.length ? wanted : { position: 0, mark: -1 };
  const [tip, setTip] = useState<{ text: string; x: number; y: number } | null>(null);

  function activate({ position, mark }: Place): void {
    const heading = page.headings.find((candidate) => candidate.position === position);
    if (heading) return changeViewport({ folded: toggled(folded, heading.code) });
    const row = rows.get(position);
    const run = row?.marks[mark]?.run ?? row?.run;
    if (run) changeView({ run });
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key, shiftKey } = event;
    const marks = rows.get(cursor.position)?.marks ?? [];
    const anchor = marks[cursor.mark]?.from ?? instantAt(shown, 0.5);
    const sideways = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const factor = { '+': 0.5, '=': 0.5, '-': 2 }[key];
    const position = rowAfterKey(key, cursor.position, page.length);
    if (position !== null) {
      setCursor({ position, mark: -1 });
      scrollTo(position);
    } else if (sideways && shiftKey) onZoom(pan(shown, sideways / 4, day));
    else if (sideways)
      setCursor({
        ...cursor,
        mark: Math.min(Math.max(cursor.mark + sideways, -1), marks.length - 1),
      });
    else if (factor) onZoom(zoomAround(shown, anchor, factor, day));
    else if (key === '0') onZoom(null);
    else if (key === 'Enter' || key === ' ') activate(cursor);
    else return;
    event.preventDefault();
  }

  const allFolded = page.headings.every((heading) => heading.folded);
  const cursorRow = rows.get(cursor.position);
  const activeId =
    rowId(cursor.position) + (cursorRow?.marks[cursor.mark] ? `-mark-${cursor.mark}` : '');
  return (
    <div ref={frameRef}>
      <TimelineAxis
        {...{ day, shown, pixels, trackRef, allFolded, onZoom }}
        workflows={page.workflows}
        onFoldAll={() =>
          changeViewport({ folded: allFolded ? [] : page.headings.map(({ code }) => code) })
        }
      />
      <div className="relative">
        <TimelineGuides day={day} shown={shown} pixels={pixels} />
        <div
          ref={listRef}
          role="treegrid"
          tabIndex={0}
          aria-label={t('filter.timeline')}
          aria-describedby="timeline-keys"
          aria-rowcount={page.length}
          aria-activedescendant={positions.includes(cursor.position) ? activeId : undefined}
          style={{ height: page.length * ROW_PIXELS }}
          className="group relative outline-none"
          onKeyDown={onKeyDown}
          onClick={(event) => {
            const place = placeOf(event);
            if (!place) return;
            setCursor({ ...place, mark: -1 });
            activate(place);
          }}
          onMouseLeave={() => setTip(null)}
          onPointerOver={(event) => {
            const place = event.pointerType === 'mouse' && placeOf(event);
            const mark = place && rows.get(place.position)?.marks[place.mark];
            const y = (event.target as Element).getBoundingClientRect().top;
            setTip(mark ? { text: markText(mark), x: event.clientX, y } : null);
          }}
        >
          {page.headings.map((heading) => {
            const length = heading.folded ? 1 : heading.workflows + 1;
            const drawn = positions.filter(
              (position) => position >= heading.position && position < heading.position + length,
            );
            if (drawn.length === 0) return null;
            return (
              <div
                key={heading.code}
                role="rowgroup"
                className="absolute inset-x-0"
                style={{ top: heading.position * ROW_PIXELS, height: length * ROW_PIXELS }}
              >
                <HeadingRow heading={heading} active={cursor.position === heading.position} />
                {drawn.map((position) => {
                  const row = rows.get(position);
                  const offset = position - heading.position;
                  if (offset === 0) return null;
                  return row ? (
                    <WorkflowRow
                      key={row.code}
                      {...{ row, offset, date, shown, pixels, kinds }}
                      cursor={cursor.position === position ? cursor.mark : null}
                      openRun={view.run?.startsWith(`${row.code}-`) ? view.run : null}
                    />
                  ) : (
                    <div
                      key={`loading ${position}`}
                      id={rowId(position)}
                      aria-hidden
                      className="absolute px-3 py-2.5"
                      style={{ top: offset * ROW_PIXELS }}
                    >
                      <Skeleton className="h-3 w-28 sm:w-48" />
                    </div>
                  );
                })}
              </div>
            );
          })}
        </div>
      </div>
      {tip && (
        <div
          role="tooltip"
          className="pointer-events-none fixed z-40 rounded-md bg-ink px-2 py-1 text-xs whitespace-nowrap text-surface tabular-nums"
          style={{
            left: tip.x,
            top: tip.y - 30,
            translate: `${(-100 * tip.x) / window.innerWidth}%`,
          }}
        >
          {tip.text}
        </div>
      )}
    </div>
  );
}
