import { clsx } from 'clsx';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useTimeFormat } from '@/components/ui/use-time-format';
import type { Span } from '@/lib/model/time';
import { fractionOf, ticksOf, zoomTo } from '@/lib/timeline/axis';
import type { Overview } from '@/lib/timeline/day-page';
import { totalOf } from '@/lib/timeline/kinds';
import { BUCKET } from '@/lib/timeline/stacks';
import { spanOf, type View } from '@/lib/timeline/view';
import { DayBars } from './day-bars';
import { DragRange } from './drag-range';
import { LABEL_COLUMN, percent } from './layout';
import type { ChangeView } from './use-view';

/** Room for a label every six hours, which fits a phone. */
const TICK_ROOM = 300;

interface DayStripProps {
  overview: Overview;
  view: View;
  changeView: ChangeView;
}

/** The whole day's runs as a chart. Brushing it narrows the list to the runs due in those hours. */
export function DayStrip({
  overview: { day, buckets },
  view,
  changeView,
}: DayStripProps): ReactNode {
  const t = useTranslations('today.chart');
  const format = useTimeFormat();
  const shown = spanOf((view.layout === 'timeline' && view.zoom) || view.due, day);
  const peak = Math.max(...buckets.map(({ counts }) => totalOf(counts)));

  if (peak === 0) return null;

  function brush({ from, to }: Span): void {
    const edge = (instant: number): number =>
      day.from + Math.floor((instant - day.from) / BUCKET) * BUCKET;
    const range = zoomTo({ from: edge(from), to: edge(to) + BUCKET }, day);
    changeView({ due: range, zoom: range });
  }

  return (
    <div className="flex border-b pr-3 max-sm:pl-3">
      <div className={clsx(LABEL_COLUMN, 'self-center px-3 text-xs max-sm:hidden')}>
        <p className="text-sm font-medium">{t('title')}</p>
        <p className="text-muted">{t('peak', { peak })}</p>
        <p className="text-muted">{t('hint')}</p>
      </div>
      <DragRange
        role="img"
        aria-label={t('title')}
        span={day}
        onRange={brush}
        className="min-w-0 flex-1"
      >
        <DayBars buckets={buckets} />
        <div className="relative h-5 text-[0.6875rem] text-faint tabular-nums">
          {ticksOf(day, day, TICK_ROOM).map((tick) => (
            <span key={tick} className="absolute" style={{ left: percent(fractionOf(day, tick)) }}>
              {fractionOf(day, tick) < 0.9 && format.time(tick)}
            </span>
          ))}
        </div>
        {shown !== day && (
          <div
            className="pointer-events-none absolute inset-y-0 border-x border-accent bg-accent/10"
            style={{
              left: percent(fractionOf(day, shown.from)),
              right: percent(1 - fractionOf(day, shown.to)),
            }}
          />
        )}
      </DragRange>
    </div>
  );
}
