import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useTimeFormat } from '@/components/ui/use-time-format';
import { dateOf, type Instant } from '@/lib/model/time';

/** With what `{{ ds }}` prints, which is its date in UTC and so often another. */
export function LogicalDate({ at }: { at: Instant | null }): ReactNode {
  const t = useTranslations('airflow');
  const format = useTimeFormat();
  if (at === null) return t('noLogicalDate');
  return (
    <>
      {format.full(at)} {format.offset(at)}
      <span className="block text-xs text-muted">
        <code>{`{{ ds }} = ${dateOf(at, 'UTC')}`}</code> {t('inUtc')}
      </span>
    </>
  );
}
