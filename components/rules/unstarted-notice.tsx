import { getTranslations } from 'next-intl/server';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import type { Rights } from '@/lib/server/access/rights';
import { unstartedToday } from '@/lib/server/follow-on-views';
import { surroundings } from '@/lib/server/plans/plans';

/** On every page, so that neither the timeline nor a plan reads as all clear without it. */
export async function UnstartedNotice({ viewer }: { viewer: Rights }): Promise<ReactNode> {
  const names = await unstartedToday(await surroundings(), viewer);
  if (names.length === 0) return null;
  const t = await getTranslations('followOn');
  return (
    <Notice tone="warning" className="mb-3">
      {t('unstarted', { name: names[0]!, others: names.length - 1 })}{' '}
      <Link prefetch={false} href="/rules" className="link underline">
        {t('seeWhy')}
      </Link>
    </Notice>
  );
}
