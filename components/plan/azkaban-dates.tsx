import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import type { AzkabanDates } from '@/lib/plan/azkaban-dates';
import type { StepDates } from '@/lib/plan/step-dates';
import { useNames } from './use-names';

/** Says that a new execution takes the clock, or else the date that it is to be given. */
export function AzkabanDatesView({
  dates: { wrongDay, scheduleTime, zone },
  azkaban: { parameter, drift },
}: {
  dates: StepDates;
  azkaban: AzkabanDates;
}): ReactNode {
  const t = useTranslations('azkaban.dates');
  const names = useNames();
  return (
    <section aria-label={t('title')} className="space-y-2">
      <h3 className="font-semibold">{t('title')}</h3>
      {wrongDay && drift && (
        <Notice tone="danger" title={t(`wrong.${drift}`)}>
          <p>{t(parameter ? 'notTaken' : 'noParameter', { name: parameter?.name ?? '' })}</p>
          {wrongDay.tasks.length > 0 && (
            <p className="text-muted">{t('jobs', { jobs: names(wrongDay.tasks) })}</p>
          )}
        </Notice>
      )}
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-0.5">
        <dt className="text-muted">{t('slot')}</dt>
        <dd>
          <span className="font-mono whitespace-nowrap">{scheduleTime}</span>
          <span className="block text-xs text-muted">{zone}</span>
        </dd>
        {parameter && (
          <>
            <dt className="text-muted">{t('parameter')}</dt>
            <dd className="font-mono wrap-anywhere">
              {parameter.name}=<span className="select-all">{parameter.value}</span>
            </dd>
          </>
        )}
      </dl>
      <p className="text-muted">{t(parameter ? 'byParameter' : 'byClock')}</p>
    </section>
  );
}
