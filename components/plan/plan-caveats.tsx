import { useTranslations } from 'next-intl';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { dependenciesHref } from '@/components/dependencies/href';
import { isHidden } from '@/lib/model/hidden';
import type { Caveats } from '@/lib/plan/room-types';
import { ShortList, SideCard } from './side-card';

const SHOWN = 50;

function Group<T>({
  title,
  hint,
  items,
  show,
}: {
  title: string;
  hint?: string;
  items: T[];
  show(item: T): ReactNode;
}): ReactNode {
  if (items.length === 0) return null;
  return (
    <details>
      <summary className="font-medium">{title}</summary>
      <div className="mt-1 ml-1 space-y-1.5 border-l pl-3">
        {hint && <p className="text-xs text-muted">{hint}</p>}
        <ShortList rest={items.length - SHOWN}>
          {items.slice(0, SHOWN).map((item, index) => (
            <li key={index}>{show(item)}</li>
          ))}
        </ShortList>
      </div>
    </details>
  );
}

/** Where the evidence for a plan runs out. */
export function PlanCaveats({ caveats }: { caveats: Caveats }): ReactNode {
  const t = useTranslations();
  const { cycles, blindSpots, sharedTables, unknownSlots, lacks } = caveats;
  if (cycles.length + blindSpots.length + sharedTables.length + unknownSlots + lacks.length === 0) {
    return null;
  }
  return (
    <SideCard title={t('plan.caveats.title')}>
      {lacks.map((lack) => (
        <p key={lack}>{t(`shell.lack.${lack}`)}</p>
      ))}
      {unknownSlots > 0 && <p>{t('plan.caveats.unknownSlots', { count: unknownSlots })}</p>}
      <Group
        title={t('plan.caveats.cycles', { count: cycles.length })}
        items={cycles}
        show={({ workflows, dropped }) => (
          <>
            {[...workflows, workflows[0]].join(' → ')}
            <p className="text-xs text-muted">{t('plan.caveats.cycle', dropped)}</p>
          </>
        )}
      />
      <Group
        title={t('plan.caveats.blindSpots', { count: blindSpots.length })}
        hint={t('plan.caveats.blindHint')}
        items={blindSpots}
        show={({ workflow, workflowCode, task, reason }) => (
          <>
            {isHidden(workflowCode) ? (
              workflow
            ) : (
              <Link
                className="link"
                prefetch={false}
                href={dependenciesHref({ workflow: workflowCode })}
              >
                {workflow}
              </Link>
            )}
            <p className="text-xs text-muted">{t(`dependencies.unread.${reason}`, { task })}</p>
          </>
        )}
      />
      <Group
        title={t('plan.caveats.sharedTables', { count: sharedTables.length })}
        hint={t('plan.caveats.sharedHint')}
        items={sharedTables}
        show={(name) => <span className="font-mono text-xs">{name}</span>}
      />
    </SideCard>
  );
}
