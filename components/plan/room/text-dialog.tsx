import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Input } from '@/components/ui/input';
import { Modal } from '@/components/ui/modal';
import { MAX_NAME_LENGTH, typedText } from '@/lib/model/person';
import { MAX_TEXT_LENGTH } from '@/lib/plan/commands';
import { useRoom, type Question } from './room-context';

interface TextDialogProps {
  about: Question['verb'] | 'name';
  count?: number;
  initial?: string;
  maxLength: number;
  onSubmit(text: string): void;
  onClose(): void;
}

function TextDialog({
  about,
  count = 1,
  initial = '',
  maxLength,
  onSubmit,
  onClose,
}: TextDialogProps): ReactNode {
  const t = useTranslations('plan.ask');
  const [typed, setTyped] = useState(initial);
  const text = typedText(maxLength).safeParse(typed).data;
  return (
    <Modal
      title={t(`${about}.title`, { count })}
      description={t(`${about}.hint`)}
      className="top-[18vh] w-[26rem]"
      onClose={onClose}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (text) onSubmit(text);
        }}
      >
        <label className="mt-3 grid gap-1 font-medium">
          {t(`${about}.label`)}
          <Input
            value={typed}
            maxLength={maxLength}
            autoComplete={about === 'name' ? 'name' : 'off'}
            onChange={(event) => setTyped(event.target.value)}
            className="font-normal"
          />
        </label>
        <div className="mt-4 flex justify-end gap-2">
          <Button onClick={onClose}>{t('cancel')}</Button>
          <Button type="submit" variant="primary" disabled={!text}>
            {t(`${about}.submit`)}
          </Button>
        </div>
      </form>
    </Modal>
  );
}

/** Asks for a name, a reason or a note, when one is wanted. */
export function Questions(): ReactNode {
  const { outbox, question, setQuestion } = useRoom();
  if (outbox.naming) {
    return (
      <TextDialog
        key="name"
        about="name"
        initial={outbox.name ?? ''}
        maxLength={MAX_NAME_LENGTH}
        onSubmit={outbox.giveName}
        onClose={() => outbox.setNaming(false)}
      />
    );
  }
  if (!question) return null;
  const { verb, stepIds } = question;
  return (
    <TextDialog
      about={verb}
      count={stepIds.length}
      maxLength={MAX_TEXT_LENGTH}
      onSubmit={(text) => {
        outbox.send({ kind: verb, stepIds, text });
        setQuestion(null);
      }}
      onClose={() => setQuestion(null)}
    />
  );
}
