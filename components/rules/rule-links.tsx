import { useTranslations } from 'next-intl';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { useTimeFormat } from '@/components/ui/use-time-format';
import type { Snapshot } from '@/lib/day/types';

/** With a workflow, the new rule starts as one for it. */
export function RulesButton({ target }: { target?: string }): ReactNode {
  const t = useTranslations('followOn');
  return (
    <Button asChild>
      <Link prefetch={false} href={{ pathname: '/rules', query: target && { start: target } }}>
        {t('title')}
      </Link>
    </Button>
  );
}

/** The evidence for an edge that a rule makes. */
export function RuleEvidence({
  snapshot,
  target,
}: {
  snapshot: Snapshot;
  target: string;
}): ReactNode {
  const t = useTranslations('followOn');
  const format = useTimeFormat();
  const rule = snapshot.decisions.followOns.find((it) => it.target === target);
  const facts = rule
    ? [
        t('addedBy', { name: rule.by, time: format.dateTime(rule.at) }),
        t(rule.on ? 'isOn' : 'isOff'),
      ]
    : [];
  return (
    <span className="text-muted">
      <Link prefetch={false} href="/rules" className="link">
        {t('rule')}
      </Link>
      {facts.map((fact) => ` · ${fact}`)}
    </span>
  );
}
