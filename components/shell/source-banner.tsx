'use client';

import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import { useTimeFormat } from '@/components/ui/use-time-format';
import { SCHEDULER_NAMES } from '@/lib/model/scheduler';
import type { SourceStatus } from '@/lib/server/source-status';
import { wordsFor } from '@/lib/sources/source-error';
import { RetryButton } from './retry-button';
import { useSource } from './source-context';

function SourceNotices({ source }: { source: SourceStatus }): ReactNode {
  const t = useTranslations('shell');
  const format = useTimeFormat();
  const { sources, now, snapshotAt } = useSource();
  const { name, kind, problem, readAt, silentSince, ready } = source;
  const today = format.date(now);
  const several = sources.length > 1;
  const titled = (title: string): string =>
    several ? `${name ?? SCHEDULER_NAMES[kind]} · ${title}` : title;
  const words = wordsFor(source, problem?.detail ?? '');
  if (snapshotAt === null) return null;
  return (
    <>
      {problem && (
        <Notice
          tone="danger"
          title={titled(t(`problem.${problem.code}.cause`, words))}
          action={<RetryButton />}
        >
          {t(`problem.${problem.code}.fix`, words)}{' '}
          {readAt === null || (several && !ready)
            ? t('banner.notShown')
            : t('banner.showingOld', {
                time: format.timeOn(readAt, today),
                age: format.duration(now - readAt),
              })}
        </Notice>
      )}
      {!problem && readAt === null && (
        <Notice tone="info" title={titled(t('banner.reading'))}>
          {t('banner.notShown')}
        </Notice>
      )}
      {silentSince !== null && (
        <Notice
          tone="warning"
          title={titled(t('banner.silent', { time: format.timeOn(silentSince, today) }))}
          action={!problem && <RetryButton />}
        >
          {t('banner.silentHint', words)}
        </Notice>
      )}
    </>
  );
}

/** Every reason not to take the page at its word. */
export function SourceBanner(): ReactNode {
  const t = useTranslations('shell');
  const { status, sources, lacks, connected } = useSource();
  const { lineage } = status;
  return (
    <div className="mb-4 space-y-2 empty:hidden">
      {!connected && (
        <Notice tone="danger" title={t('banner.disconnected')}>
          {t('banner.disconnectedHint')}
        </Notice>
      )}
      {sources.map((source) => (
        <SourceNotices key={source.id} source={source} />
      ))}
      {lacks.length > 0 && (
        <Notice tone="warning" title={t('banner.lacks')}>
          <ul>
            {lacks.map((lack) => (
              <li key={lack}>{t(`lack.${lack}`)}</li>
            ))}
          </ul>
        </Notice>
      )}
      {!status.ready && lineage.done < lineage.total && (
        <Notice tone="info" title={t('banner.lineage', lineage)}>
          {t('banner.lineageHint')}
        </Notice>
      )}
    </div>
  );
}
