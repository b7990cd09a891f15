import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { useRoom } from './room-context';

const FLOATING = 'border border-current/15 shadow-float';

/** Changes that were not made, and why. */
export function SaveStatus(): ReactNode {
  const { outbox, words, rowOf } = useRoom();
  const common = useTranslations('common');
  const { t } = words;
  const { conflicts } = outbox;
  const failures = outbox.unsaved.flatMap(({ failure }) => failure ?? []);
  const [failure] = failures;
  if (failure && !outbox.naming) {
    const nameless = failure === 'no-name';
    return (
      <Notice
        tone="danger"
        className={FLOATING}
        title={t('save.failed', { count: failures.length })}
        action={
          <div className="flex gap-1.5 max-sm:flex-col">
            {failures.some((each) => each !== 'changed') && (
              <Button
                size="sm"
                variant="primary"
                onClick={nameless ? () => outbox.setNaming(true) : outbox.retry}
              >
                {t(nameless ? 'save.giveName' : 'save.retry')}
              </Button>
            )}
            <Button size="sm" onClick={outbox.discard}>
              {t('save.discard')}
            </Button>
          </div>
        }
      >
        {t(`save.why.${failure}`)}
      </Notice>
    );
  }
  if (conflicts.length === 0) return null;
  return (
    <Notice
      tone="warning"
      className={FLOATING}
      action={
        <Button size="sm" onClick={outbox.discard}>
          {common('close')}
        </Button>
      }
    >
      {t('save.conflict', {
        by: words.list([...new Set(conflicts.map(({ by }) => by))]),
        runs: words.runs(
          conflicts.map(({ stepId }) => stepId),
          rowOf,
        ),
        count: conflicts.length,
      })}
    </Notice>
  );
}
