import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { groupBy } from '@/lib/model/collections';
import type { Attention } from '@/lib/plan/execution';
import { useRoom, type Verb } from '../room/room-context';
import { ShortList, SideCard } from '../side-card';

const SHOWN = 50;

/** What a person can do about each, the most pressing first. */
const ANSWERS = {
  doubtful: ['send-again'],
  failed: ['run'],
  'not-started': ['run'],
  tick: ['skip', 'undo'],
  changed: ['run'],
  unconfirmed: ['run'],
  stuck: [],
  held: [],
  offline: [],
  gone: ['skip'],
  mismatch: [],
  unreadable: [],
} as const satisfies Record<Attention, Verb[]>;

/** Each of these is a statement about one run, made after looking at it. */
const ONE_BY_ONE: Attention[] = ['doubtful', 'tick'];

function Answers({ attention, ids }: { attention: Attention; ids: string[] }): ReactNode {
  const t = useTranslations('execution.attention');
  const { targets, act } = useRoom();
  const retries = attention === 'failed' || attention === 'not-started';
  return (
    <div className="flex flex-wrap gap-1.5 empty:hidden">
      {ANSWERS[attention]
        .filter((verb) => targets(verb, ids).length > 0)
        .map((verb) => (
          <Button key={verb} size="sm" onClick={() => act(verb, ids)}>
            {t(`answer.${retries ? 'retry' : verb}`)}
          </Button>
        ))}
    </div>
  );
}

/** The steps that the executor will not get past by itself. */
export function AttentionCard({ attentions }: { attentions: Map<string, Attention> }): ReactNode {
  const t = useTranslations('execution.attention');
  const { words, rowOf, stateOf, open } = useRoom();
  if (attentions.size === 0) return null;
  const groups = groupBy(attentions.keys(), (id) => attentions.get(id));
  return (
    <SideCard urgent id="attention" title={t('title')}>
      {(Object.keys(ANSWERS) as Attention[]).map((attention) => {
        const ids = groups.get(attention);
        if (!ids) return null;
        const oneByOne = ONE_BY_ONE.includes(attention);
        return (
          <div key={attention} className="space-y-1 border-t pt-2">
            <p className="text-xs">{t(attention)}</p>
            <ShortList rest={ids.length - SHOWN}>
              {ids.slice(0, SHOWN).map((id) => (
                <li key={id} className="space-y-1">
                  <button type="button" className="link text-left" onClick={() => open(id)}>
                    {words.run(rowOf(id)!)}
                  </button>
                  {(attention === 'not-started' || attention === 'doubtful') && (
                    <p className="text-xs text-muted">{stateOf(id).launch?.message}</p>
                  )}
                  {oneByOne && <Answers attention={attention} ids={[id]} />}
                </li>
              ))}
            </ShortList>
            {!oneByOne && <Answers attention={attention} ids={ids} />}
          </div>
        );
      })}
    </SideCard>
  );
}
