'use client';

import { CalendarOff, SearchX } from 'lucide-react';
import { useFormatter, useTranslations } from 'next-intl';
import dynamic from 'next/dynamic';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useSource } from '@/components/shell/source-context';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { useTimeFormat } from '@/components/ui/use-time-format';
import { isDate } from '@/lib/model/is-date';
import { DAY, HOUR } from '@/lib/model/time';
import type { LoadedDay } from '@/lib/server/load-day';
import type { Overview } from '@/lib/timeline/day-page';
import { isFiltered, NO_FILTERS, type View } from '@/lib/timeline/view';
import { DatePicker } from './date-picker';
import { DayStrip } from './day-strip';
import { ExportMenu } from './export-menu';
import { Timeline } from './timeline';
import { Toolbar } from './toolbar';
import { useDay } from './use-day';
import { useView, type ChangeView } from './use-view';
import { VerdictCard } from './verdict-card';

const ScheduleTable = dynamic(
  () => import('./schedule-table').then((module) => module.ScheduleTable),
  {
    loading: () => null,
  },
);

const RunPanel = dynamic(() => import('./run-panel').then((module) => module.RunPanel), {
  ssr: false,
});

function DayTitle({
  overview: { date, day },
  today,
}: {
  overview: Overview;
  today: string;
}): ReactNode {
  const t = useTranslations('today');
  const format = useTimeFormat();
  const { dateTime } = useFormatter();
  const length = day.to - day.from;
  const words = dateTime(day.from, { weekday: 'long' });
  const details = [
    date === today && date,
    words,
    length === DAY
      ? `${format.zone} (${format.offset(day.from)})`
      : t('clocksChange', { zone: format.zone, hours: length / HOUR }),
  ];
  return (
    <>
      {date === today ? t('date.today') : date}{' '}
      <span className="text-sm font-normal tracking-normal text-muted max-sm:block sm:ml-1.5">
        {details.filter(Boolean).join(' · ')}
      </span>
    </>
  );
}

function NothingListed({ view, changeView }: { view: View; changeView: ChangeView }): ReactNode {
  const t = useTranslations('today');
  return isFiltered(view) ? (
    <EmptyState
      icon={SearchX}
      title={t('empty.noMatches')}
      action={<Button onClick={() => changeView(NO_FILTERS)}>{t('empty.showAll')}</Button>}
    />
  ) : (
    <EmptyState icon={CalendarOff} title={t('empty.noRuns')}>
      {t('empty.noRunsHint')}
    </EmptyState>
  );
}

interface TodayProps {
  initial: LoadedDay;
  /** Shown under the verdict on the current day. */
  deadlines: ReactNode;
}

export function Today({ initial, deadlines }: TodayProps): ReactNode {
  const t = useTranslations('today');
  const format = useTimeFormat();
  const { now, status, connected } = useSource();
  const givenDate = useSearchParams().get('date');
  const [view, changeView] = useView();
  const { page, kinds, behind, overdue, failed, folded, changeViewport, reorder } = useDay(
    view,
    initial,
  );
  const { overview } = page;
  const today = format.date(now);
  const list = { page, view, changeView, changeViewport };
  return (
    <>
      <PageHeader title={<DayTitle overview={overview} today={today} />}>
        <DatePicker date={view.date ?? today} today={today} changeView={changeView} />
        <ExportMenu date={overview.date} projects={view.projects} />
      </PageHeader>
      <div className="space-y-3">
        {givenDate && !isDate(givenDate) && (
          <Notice tone="warning">{t('badDate', { text: givenDate.slice(0, 40) })}</Notice>
        )}
        {failed && connected && <Notice tone="danger" title={t('loadFailed')} />}
        <VerdictCard
          verdict={overview.verdict}
          date={overview.date}
          projects={view.projects}
          fresh={page.fresh && status.fresh && connected && !failed}
          changeView={changeView}
        />
        {overview.date === today && deadlines}
        <section
          aria-label={t('runs')}
          aria-busy={behind}
          className="card min-h-[60vh] overflow-clip"
        >
          <Toolbar page={page} view={view} changeView={changeView} reorder={reorder} />
          <div className={overdue ? 'opacity-60' : undefined}>
            <DayStrip overview={overview} view={view} changeView={changeView} />
            {page.length === 0 ? (
              <NothingListed view={view} changeView={changeView} />
            ) : page.layout === 'table' ? (
              <ScheduleTable {...list} />
            ) : (
              <Timeline {...list} folded={folded} kinds={kinds} />
            )}
          </div>
        </section>
        <p id="timeline-keys" className="text-xs text-muted max-md:hidden">
          {page.layout === 'timeline' && t('keys')}
        </p>
      </div>
      {view.run && (
        <RunPanel
          id={view.run}
          date={overview.date}
          open={({ id, at }) =>
            changeView({ run: id, date: format.date(at) === today ? null : format.date(at) })
          }
          onClose={() => changeView({ run: null })}
        />
      )}
    </>
  );
}
