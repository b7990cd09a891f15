import { clsx } from 'clsx';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import type { DateValue } from '@/lib/parameters/execution';
import type { StepDates, StepParameter } from '@/lib/plan/step-dates';
import { AirflowDatesView } from './airflow-dates';
import { AzkabanDatesView } from './azkaban-dates';
import { useNames } from './use-names';

const CELL = 'py-1.5 pr-3 text-left align-top wrap-anywhere last:pr-0';

function Value({ value }: { value: DateValue | null }): ReactNode {
  const t = useTranslations('stepFacts.dates.value');
  if (value?.kind === 'text') return <span className="font-mono">{value.text}</span>;
  return <span className="font-normal text-muted">{t(value?.kind ?? 'none')}</span>;
}

function ParameterRow({ parameter }: { parameter: StepParameter }): ReactNode {
  const t = useTranslations('stepFacts.dates');
  const names = useNames();
  const { name, source, overrides, tasks, original, value, expected } = parameter;
  const origin = [
    t(`source.${source}`),
    source !== 'global' && source !== 'project' && names(tasks),
    overrides.length > 0 &&
      t('overrides', { sources: names(overrides.map((loser) => t(`source.${loser}`))) }),
  ];
  return (
    <tr className="border-t">
      <th scope="row" className={clsx(CELL, 'font-normal')}>
        <span className="font-mono">{name}</span>
        <span className="block text-xs text-muted">{origin.filter(Boolean).join(' · ')}</span>
      </th>
      <td className={CELL}>
        <Value value={original} />
      </td>
      <td className={clsx(CELL, expected !== null && 'font-semibold text-danger')}>
        <Value value={value} />
        {expected !== null && (
          <span className="block text-xs font-normal">{t('expected', { value: expected })}</span>
        )}
      </td>
    </tr>
  );
}

/** The dates that a step's action will process, beside those of the original run. */
export function StepDatesView({ dates }: { dates: StepDates }): ReactNode {
  const t = useTranslations('stepFacts.dates');
  const names = useNames();
  if (dates.airflow) return <AirflowDatesView {...dates.airflow} wrongDay={dates.wrongDay} />;
  if (dates.azkaban) return <AzkabanDatesView dates={dates} azkaban={dates.azkaban} />;
  const { wrongDay, parameters, version } = dates;
  return (
    <section aria-label={t('title')} className="space-y-2">
      <h3 className="font-semibold">{t('title')}</h3>
      {wrongDay && (
        <Notice
          tone="danger"
          title={t(wrongDay.reason === 'possible-backfill-shift' ? 'maybeWrong' : 'wrong')}
        >
          <p>{t(`wrongDay.${wrongDay.reason}`, { version })}</p>
          {wrongDay.tasks.length > 0 && (
            <p className="text-muted">{t('tasks', { tasks: names(wrongDay.tasks) })}</p>
          )}
        </Notice>
      )}
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-0.5">
        <dt className="text-muted">{t('scheduleTime')}</dt>
        <dd>
          <span className="font-mono whitespace-nowrap select-all">{dates.scheduleTime}</span>
          <span className="block text-xs text-muted">{t('zone', { zone: dates.zone })}</span>
          {dates.inOwnZone && (
            <span className="block text-xs text-warning">{t('ownZone', dates.inOwnZone)}</span>
          )}
        </dd>
        <dt className="text-muted">{t('businessDate')}</dt>
        <dd className="font-mono">{dates.businessDate}</dd>
      </dl>
      {parameters.length === 0 ? (
        <p className="text-muted">{t('none')}</p>
      ) : (
        <table className="w-full max-w-2xl table-fixed">
          <thead className="text-xs text-muted">
            <tr>
              {(['parameter', 'original', 'planned'] as const).map((column) => (
                <th key={column} scope="col" className={clsx(CELL, 'font-medium first:w-[42%]')}>
                  {t(column)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {parameters.map((parameter, index) => (
              <ParameterRow key={index} parameter={parameter} />
            ))}
          </tbody>
        </table>
      )}
      {parameters.some(({ overrides }) => overrides.length > 0) && (
        <p className="text-xs text-muted">
          {t('priority', {
            version,
            order: dates.priority.map((source) => t(`source.${source}`)).join(' > '),
          })}
        </p>
      )}
      {!dates.verified && <p className="text-xs text-muted">{t('unverified', { version })}</p>}
    </section>
  );
}
