'use client';

import { Database, Unplug } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useRouter } from 'next/navigation';
import { useEffect, type ReactNode } from 'react';
import { EmptyState } from '@/components/ui/empty-state';
import { Skeleton } from '@/components/ui/skeleton';
import { wordsFor } from '@/lib/sources/source-error';
import { RetryButton } from './retry-button';
import { useSource } from './source-context';

/** What a page shows while there is no snapshot. The page is drawn again after each read. */
export function SourcePending(): ReactNode {
  const t = useTranslations('shell');
  const router = useRouter();
  const { status, snapshotAt } = useSource();
  useEffect(() => {
    if (snapshotAt !== null) router.refresh();
  }, [snapshotAt, router]);

  if (status.problem) {
    const { code, detail } = status.problem;
    const words = wordsFor(status, detail);
    return (
      <EmptyState
        page
        icon={Unplug}
        tone="danger"
        title={t(`problem.${code}.cause`, words)}
        action={<RetryButton />}
      >
        <p className="text-ink">{t(`problem.${code}.fix`, words)}</p>
        {snapshotAt === null && <p>{t('pending.neverRead')}</p>}
      </EmptyState>
    );
  }
  return (
    <div role="status">
      <EmptyState page icon={Database} title={t('pending.title')}>
        <p>{t('pending.hint')}</p>
        <Skeleton className="mx-auto mt-4 h-1.5 w-40" />
      </EmptyState>
    </div>
  );
}
