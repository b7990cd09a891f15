'use client';

import { useTranslations } from 'next-intl';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { DecisionForm } from '@/components/dependencies/decision-form';
import { ChoicePicker } from '@/components/plan/preview/choice-picker';
import { Button } from '@/components/ui/button';
import { Input } from '@/components/ui/input';
import { useTimeFormat } from '@/components/ui/use-time-format';
import type { Choice } from '@/lib/plan/choices';
import { submitRule } from './actions';
import { NameField } from './name-field';

interface NewRuleProps {
  upstreams: Choice[];
  /** One, or none yet. */
  target: Choice[];
  askName: boolean;
}

const keysOf = (choices: Choice[]): string[] => choices.map(({ key }) => key);

/** What is chosen lives in the URL, from which the server names it. */
export function NewRule({ upstreams, target, askName }: NewRuleProps): ReactNode {
  const t = useTranslations('followOn.new');
  const { zone } = useTimeFormat();
  const router = useRouter();
  const draft = { after: keysOf(upstreams), start: keysOf(target) };

  function choose(change: Partial<typeof draft>): void {
    const query = Object.entries({ ...draft, ...change }).flatMap(([name, keys]) =>
      keys.map((key) => [name, key]),
    );
    router.replace(`/rules?${new URLSearchParams(query)}`, { scroll: false });
  }

  async function add(form: FormData): ReturnType<typeof submitRule> {
    for (const key of draft.after) form.append('upstream', key);
    const outcome = await submitRule(form);
    if (outcome === 'saved') choose({ after: [], start: [] });
    return outcome;
  }

  const picker = (side: keyof typeof draft, chosen: Choice[]): ReactNode => (
    <div role="group" aria-label={t(side)} className="flex flex-wrap items-center gap-2">
      <span className="w-full sm:w-56">{t(side)}</span>
      <ChoicePicker
        kind="workflow"
        chosen={chosen}
        several={side === 'after'}
        placeholder={t('choose')}
        onChange={(keys) => choose({ [side]: keys })}
      />
    </div>
  );

  return (
    <section aria-label={t('title')} className="card space-y-3 p-3">
      <h2 className="font-semibold">{t('title')}</h2>
      {picker('after', upstreams)}
      {picker('start', target)}
      <DecisionForm action={add} values={{ verb: 'add', target: draft.start[0] ?? '' }}>
        <div className="flex flex-wrap items-end gap-3">
          <label className="grid gap-1">
            {t('notBefore')}
            <Input name="notBefore" defaultValue="00:00" className="w-28" />
          </label>
          <label className="grid gap-1">
            {t('limit')}
            <Input name="limit" required defaultValue="18:00" className="w-28" />
          </label>
          {askName && <NameField />}
          <Button type="submit" variant="primary">
            {t('add')}
          </Button>
        </div>
        <p className="mt-2 text-xs text-muted">{t('hint', { zone })}</p>
      </DecisionForm>
    </section>
  );
}
