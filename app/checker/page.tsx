import type { Metadata } from 'next';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { CrontabChecker } from '@/components/checker/crontab-checker';
import { DagChecker } from '@/components/checker/dag-checker';
import { ZONE_LIST } from '@/components/checker/fields';
import { ParameterChecker } from '@/components/checker/parameter-checker';
import { PageHeader } from '@/components/ui/page-header';
import { dateOf } from '@/lib/model/time';
import { NEWEST_VERSION } from '@/lib/parameters/placeholders';
import { javaId } from '@/lib/schedule/java-zones';
import { now } from '@/lib/server/clock';
import { shownSnapshot } from '@/lib/server/day-snapshot';

export async function generateMetadata(): Promise<Metadata> {
  return { title: (await getTranslations('checker'))('title') };
}

/** Needs no source: one that has been read only supplies the defaults. */
export default async function CheckerPage({
  searchParams,
}: {
  searchParams: Promise<{ dag?: string | string[] }>;
}): Promise<ReactNode> {
  const t = await getTranslations('checker');
  const snapshot = await shownSnapshot();
  const zone = snapshot?.zone ?? 'UTC';
  const scheduler =
    snapshot?.scheduler.kind === 'dolphinscheduler'
      ? snapshot.scheduler
      : { zone, version: NEWEST_VERSION };
  const { dag = '' } = await searchParams;
  const today = dateOf(now(), zone);
  return (
    <div className="mx-auto max-w-7xl">
      <PageHeader title={t('title')} description={t('description')} />
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
        {snapshot && <DagChecker snapshot={snapshot} asked={String(dag).trim()} />}
        <CrontabChecker date={today} zone={javaId(zone)} />
        <ParameterChecker
          scheduleTime={`${today} 02:00:00`}
          schedulerZone={javaId(scheduler.zone)}
          version={scheduler.version}
        />
      </div>
      <datalist id={ZONE_LIST}>
        {['UTC', ...Intl.supportedValuesOf('timeZone')].map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </div>
  );
}
