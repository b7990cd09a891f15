import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import type { Viewer } from '@/lib/server/access/viewer';
import { shownSnapshot } from '@/lib/server/day-snapshot';

/** Why someone sees nothing, or can change nothing. */
export async function RightsNotice({ viewer }: { viewer: Viewer }): Promise<ReactNode> {
  if (viewer.admin) return null;
  const none = (await shownSnapshot())?.catalog.projects.length === 0;
  if (!none && !viewer.unconfirmed) return null;
  const t = await getTranslations(`access.notice.${none ? 'noProjects' : 'unconfirmed'}`);
  return (
    <Notice tone="warning" title={t('title')} className="mb-4">
      {t('text')}
    </Notice>
  );
}
