'use client';

import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useTimeFormat } from '@/components/ui/use-time-format';
import type { Instant } from '@/lib/model/time';
import type { Delay } from '@/lib/timeline/dag-delay';

/** Why a DAG has not run yet. */
export function DelayWords({ delay }: { delay: Delay }): ReactNode {
  const t = useTranslations('airflow.delay');
  const format = useTimeFormat();
  const shown = (at: Instant): string => `${format.date(at)} ${format.time(at)}`;
  return t(delay.kind, {
    due: 'due' in delay ? `${shown(delay.due)} ${format.offset(delay.due)}` : '',
    logicalDate: 'due' in delay ? shown(delay.logicalDate) : '',
    names: 'names' in delay ? delay.names.join(', ') : '',
    count: 'count' in delay ? delay.count : 0,
  });
}
