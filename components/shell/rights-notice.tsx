import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import type { Viewer } from '@/lib/server/access/viewer';
import { shownSnapshot } from '@/lib/server/day-snapshot';
import { monitor } from '@/lib/server/monitor';

/** Why someone sees nothing, or can change nothing. */
export async function RightsNotice({ viewer }: { viewer: Viewer }): Promise<ReactNode> {
  if (viewer.admin) return null;
  // Their projects may be in a source that has not been read.
  const allRead = monitor()
    .statuses()
    .every(({ ready }) => ready);
  const none = allRead && (await shownSnapshot())?.catalog.projects.length === 0;
  if (!none && !viewer.unconfirmed) return null;
  const t = await getTranslations(`access.notice.${none ? 'noProjects' : 'unconfirmed'}`);
  return (
    <Notice tone="warning" title={t('title')} className="mb-4">
      {t('text')}
    </Notice>
  );
}
