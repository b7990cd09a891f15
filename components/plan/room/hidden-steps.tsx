import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import { isHidden } from '@/lib/model/hidden';
import { useRoom } from './room-context';

/** Why the plan counts more steps than it lists, and why some cannot be ticked. */
export function HiddenSteps(): ReactNode {
  const t = useTranslations('access.plan');
  const { rows, words } = useRoom();
  const locked = rows.filter((row) => row.readOnly);
  if (locked.length === 0) return null;
  const hidden = locked.filter(({ id }) => isHidden(id)).length;
  return (
    <Notice tone="neutral">
      {words.sentences([
        hidden > 0 && t('hidden', { count: hidden }),
        locked.length > hidden && t('readOnly', { count: locked.length - hidden }),
      ])}
    </Notice>
  );
}
