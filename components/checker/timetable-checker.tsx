'use client';

import { DateTime } from 'luxon';
import { useLocale, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { Select } from '@/components/ui/select';
import { timeFormat } from '@/lib/i18n/time-format';
import { isDate } from '@/lib/model/is-date';
import { dateOf, type Instant } from '@/lib/model/time';
import { runsFrom, type AirflowSchedule } from '@/lib/schedule/airflow-timetable';
import { parseDelta } from '@/lib/schedule/delta-text';
import { parseUnixCron } from '@/lib/schedule/unix-cron';
import { javaZone } from '@/lib/schedule/java-zones';
import { notYetDue } from '@/lib/timeline/dag-delay';
import { DelayWords } from './delay-words';
import { CodeInput, Examples, Labelled, ZONE_LIST } from './fields';
import { useUrlFields } from './use-url-fields';

const EXAMPLES = ['28 2 * * *', '@weekly', '0 9 * * MON-FRI', '6h'] as const;
const RUNS_SHOWN = 5;
const CELL = 'py-1 pr-3 text-left';

function Runs({ schedule, now }: { schedule: AirflowSchedule; now: Instant }): ReactNode {
  const t = useTranslations('airflow');
  const format = timeFormat(schedule.zone, useLocale());
  const shown = (at: Instant): string => `${format.date(at)} ${format.time(at)}`;
  const first = runsFrom(schedule, schedule.timetable.start).next().value;
  const coming = runsFrom(schedule, now + 1);
  const runs = Array.from({ length: RUNS_SHOWN }, () => coming.next().value);
  return (
    <>
      <output className="block font-semibold">
        {first.due > now ? (
          <DelayWords delay={notYetDue(first, now)} />
        ) : (
          t('checker.first', { due: shown(first.due), logicalDate: shown(first.logicalDate) })
        )}
      </output>
      <table className="w-full tabular-nums">
        <caption className="text-left text-xs text-muted">
          {t('checker.coming', { zone: schedule.zone })}
        </caption>
        <thead className="text-xs text-muted">
          <tr>
            {[t('due'), t('logicalDate'), '{{ ds }}'].map((column) => (
              <th key={column} scope="col" className={CELL}>
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {runs.map(({ due, logicalDate }) => (
            <tr key={due} className="border-t">
              <td className={CELL}>{shown(due)}</td>
              <td className={CELL}>{shown(logicalDate)}</td>
              <td className={CELL}>{dateOf(logicalDate, 'UTC')}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

/** When Airflow would run a schedule that is typed in. */
export function TimetableChecker({
  now,
  zone: shownZone,
}: {
  now: Instant;
  zone: string;
}): ReactNode {
  const t = useTranslations();
  const { values, set, bind } = useUrlFields({
    schedule: EXAMPLES[0],
    timetable: 'interval',
    startDate: `${dateOf(now, javaZone(shownZone) ?? 'UTC')}T00:00`,
    dagZone: shownZone,
  });
  const every = parseDelta(values.schedule) ?? (parseUnixCron(values.schedule) && values.schedule);
  const zone = javaZone(values.dagZone);
  const start = DateTime.fromISO(values.startDate, { zone: zone ?? 'UTC' }).toMillis();
  const dated = !Number.isNaN(start) && isDate(values.startDate.slice(0, 10));
  const covers = values.timetable === 'trigger' ? 0 : 'ticks';
  return (
    <div className="space-y-3">
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
        <Labelled label={t('airflow.checker.schedule')}>
          <CodeInput {...bind('schedule')} aria-invalid={!every} />
        </Labelled>
        <Labelled label={t('airflow.checker.timetable')}>
          <Select {...bind('timetable')}>
            <option value="interval">{t('airflow.checker.interval')}</option>
            <option value="trigger">{t('airflow.checker.trigger')}</option>
          </Select>
        </Labelled>
        <Labelled label="start_date">
          <Input type="datetime-local" {...bind('startDate')} aria-invalid={!dated} />
        </Labelled>
        <Labelled label={t('airflow.checker.zone')}>
          <Input list={ZONE_LIST} {...bind('dagZone')} aria-invalid={!zone} />
        </Labelled>
      </div>
      {!every && <Notice tone="danger">{t('airflow.checker.unreadable')}</Notice>}
      {!dated && <Notice tone="danger">{t('checker.invalid.date')}</Notice>}
      {!zone && <Notice tone="danger">{t('checker.invalid.zone')}</Notice>}
      {every && dated && zone && (
        <Runs now={now} schedule={{ zone, timetable: { kind: 'airflow', every, covers, start } }} />
      )}
      <Examples examples={EXAMPLES} onPick={(example) => set('schedule', example)} />
    </div>
  );
}
