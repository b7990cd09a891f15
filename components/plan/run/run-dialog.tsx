import { useTranslations } from 'next-intl';
import { useEffect, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Modal } from '@/components/ui/modal';
import { Notice } from '@/components/ui/notice';
import { Skeleton } from '@/components/ui/skeleton';
import type { RunCommand } from '@/lib/plan/commands';
import type { RunChoice, RunPreview } from '@/lib/server/plans/run-preview';
import { fetchJson } from '../fetch-json';
import { useRoom } from '../room/room-context';
import type { Failure } from '../room/use-outbox';
import { RunForm } from './run-form';

/** The preview stands still while it is read. If the plan moves on meanwhile, it is shown afresh. */
export function RunDialog({ choice }: { choice: RunChoice }): ReactNode {
  const t = useTranslations('execution.preview');
  const { planId, words, outbox, demo, setRunChoice } = useRoom();
  const [preview, setPreview] = useState<RunPreview | 'loading' | 'failed'>('loading');
  const [failure, setFailure] = useState<Failure | null>(null);
  const [busy, setBusy] = useState(false);
  const close = (): void => setRunChoice(null);

  useEffect(() => {
    if (preview !== 'loading') return;
    fetchJson<RunPreview>(`${planId}/run-preview`, {}, { steps: choice }).then(setPreview, () =>
      setPreview('failed'),
    );
  }, [preview, planId, choice]);

  async function confirm(command: RunCommand, seen: number): Promise<void> {
    setBusy(true);
    const refused = await outbox.sendOnce(command, seen);
    if (!refused) return close();
    setBusy(false);
    setFailure(refused);
    if (refused === 'changed') setPreview('loading');
  }

  return (
    <Modal
      title={t(`title.${typeof choice === 'string' ? choice : 'chosen'}`)}
      description={t(demo ? 'hintDemo' : 'hint')}
      className="top-[4dvh] max-h-[92dvh] w-[48rem]"
      onClose={close}
    >
      <div className="mt-3 flex min-h-0 flex-col gap-3">
        {failure && (
          <Notice tone="danger">
            {failure === 'unreachable' ? t('noReply') : words.t(`save.why.${failure}`)}
          </Notice>
        )}
        {preview === 'loading' ? (
          <Skeleton className="h-40" />
        ) : preview === 'failed' ? (
          <Notice
            tone="danger"
            action={
              <Button size="sm" onClick={() => setPreview('loading')}>
                {words.t('save.retry')}
              </Button>
            }
          >
            {t('failed')}
          </Notice>
        ) : (
          <RunForm
            preview={preview}
            busy={busy}
            onConfirm={(command) => void confirm(command, preview.revision)}
            onClose={close}
          />
        )}
      </div>
    </Modal>
  );
}
