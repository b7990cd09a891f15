import { useTranslations } from 'next-intl';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { CrontabWords } from '@/components/checker/crontab-words';
import { useCronWords } from '@/components/checker/use-cron-words';
import { useTimeFormat } from '@/components/ui/use-time-format';
import { parseUnixCron } from '@/lib/schedule/unix-cron';
import type { RunDetail } from '@/lib/timeline/run-detail';

/** A schedule as it is written, and what its own scheduler makes of that. */
export function ScheduleFact({ run, crontab }: { run: RunDetail; crontab: string }): ReactNode {
  const t = useTranslations('airflow');
  const words = useCronWords();
  const format = useTimeFormat();
  const { timetable, crontabZone, workflow } = run;
  return (
    <>
      <code className="text-xs">{crontab}</code> {crontabZone}
      <br />
      {!timetable && run.scheduler !== 'airflow' && (
        <CrontabWords crontab={crontab} zone={crontabZone ?? undefined} />
      )}
      {timetable?.kind === 'airflow' && (
        <Link
          prefetch={false}
          href={{ pathname: '/checker', query: { dag: workflow } }}
          className="link"
        >
          {typeof timetable.every === 'number'
            ? t('every', { duration: format.duration(timetable.every) })
            : parseUnixCron(timetable.every)?.alternatives.map(words.describe).join(t('or'))}
        </Link>
      )}
    </>
  );
}
