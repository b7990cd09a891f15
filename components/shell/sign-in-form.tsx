'use client';

import { useTranslations } from 'next-intl';
import { useActionState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { Select } from '@/components/ui/select';
import { signIn } from './session-actions';

interface SignInFormProps {
  next: string;
  /** The ids of the DolphinSchedulers that have accounts; empty for the one with no id. */
  sources: string[];
  /** How long too many attempts shut someone out. */
  minutes: number;
}

export function SignInForm({ next, sources, minutes }: SignInFormProps): ReactNode {
  const t = useTranslations('access.signIn');
  const [refused, submit, waiting] = useActionState(signIn, null);
  return (
    <form action={submit} className="mt-5 grid gap-3">
      <input type="hidden" name="next" value={next} />
      {sources.length > 1 ? (
        <label className="grid gap-1 font-medium">
          {t('source')}
          <Select key={refused?.source} name="source" defaultValue={refused?.source}>
            {sources.map((id) => (
              <option key={id} value={id}>
                {id || 'DolphinScheduler'}
              </option>
            ))}
          </Select>
        </label>
      ) : (
        <input type="hidden" name="source" value={sources[0] ?? ''} />
      )}
      <label className="grid gap-1 font-medium">
        {t('name')}
        <Input
          name="name"
          required
          autoFocus
          autoComplete="username"
          autoCapitalize="none"
          spellCheck={false}
          defaultValue={refused?.name}
          className="font-normal"
        />
      </label>
      <label className="grid gap-1 font-medium">
        {t('password')}
        <Input name="password" type="password" required autoComplete="current-password" />
      </label>
      {refused && !waiting && (
        <Notice tone="danger">{t(`refused.${refused.why}`, { minutes })}</Notice>
      )}
      <Button type="submit" variant="primary" disabled={waiting} className="mt-1">
        {t(waiting ? 'waiting' : 'submit')}
      </Button>
    </form>
  );
}
