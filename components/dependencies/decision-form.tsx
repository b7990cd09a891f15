'use client';

import { useTranslations } from 'next-intl';
import { useState, useTransition, type FormEvent, type ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import type { Outcome as Known } from './actions';

/** `refused` is already in the viewer's language. */
type Outcome = Known | { refused: string };

interface DecisionFormProps {
  action(form: FormData): Promise<Outcome>;
  /** Sent with the form, unseen. */
  values: Record<string, string>;
  className?: string;
  children: ReactNode;
}

/** Saves a decision and says whether it was saved. What was typed stays when it was not. */
export function DecisionForm({
  action,
  values,
  className,
  children,
}: DecisionFormProps): ReactNode {
  const t = useTranslations('dependencies.outcome');
  const [outcome, setOutcome] = useState<Outcome | 'failed' | null>(null);
  const [saving, startSaving] = useTransition();

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (saving) return;
    const form = new FormData(event.currentTarget, (event.nativeEvent as SubmitEvent).submitter);
    for (const [name, value] of Object.entries(values)) form.set(name, value);
    setOutcome(null);
    startSaving(async () => {
      const result = await action(form).catch(() => 'failed' as const);
      startSaving(() => setOutcome(result));
    });
  }

  // The method makes it do nothing, rather than leave the page, before its script has loaded.
  return (
    <form
      method="dialog"
      onSubmit={submit}
      onChange={() => setOutcome(null)}
      aria-busy={saving}
      className={className}
    >
      {children}
      <p role="status" className="mt-2 text-muted empty:mt-0">
        {saving ? t('saving') : outcome === 'saved' ? t('saved') : null}
      </p>
      {outcome && outcome !== 'saved' && (
        <Notice tone="danger" className="mt-2">
          {typeof outcome === 'string' ? t(outcome) : outcome.refused}
        </Notice>
      )}
    </form>
  );
}
