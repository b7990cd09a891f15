import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { LogicalDate } from '@/components/checker/logical-date';
import { Notice } from '@/components/ui/notice';
import { useTimeFormat } from '@/components/ui/use-time-format';
import type { AirflowDates } from '@/lib/plan/airflow-dates';
import type { WrongDay } from '@/lib/plan/step-dates';
import { useNames } from './use-names';

export function AirflowDatesView({
  due,
  logicalDate,
  wrongDay,
}: AirflowDates & { wrongDay: WrongDay | null }): ReactNode {
  const t = useTranslations('airflow');
  const format = useTimeFormat();
  const names = useNames();
  return (
    <section aria-label={t('dates.title')} className="space-y-2">
      <h3 className="font-semibold">{t('dates.title')}</h3>
      {wrongDay && (
        <Notice tone="danger">{t('dates.byClock', { tasks: names(wrongDay.tasks) })}</Notice>
      )}
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-0.5 tabular-nums">
        <dt className="text-muted">{t('due')}</dt>
        <dd>{due === null ? t('noSlot') : `${format.full(due)} ${format.offset(due)}`}</dd>
        <dt className="text-muted">{t('logicalDate')}</dt>
        <dd>
          <LogicalDate at={logicalDate} />
        </dd>
      </dl>
    </section>
  );
}
