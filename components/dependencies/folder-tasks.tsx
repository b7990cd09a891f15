import { useTranslations } from 'next-intl';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { SqlTask } from '@/lib/scaffold/types';
import type { FolderQuery } from './folder-query';
import { folderHref } from './href';
import { PagedList } from './paged-list';
import { Section } from './parts';

const MAX_NAMES = 30;

function Names({ label, names }: { label: string; names: string[] }): ReactNode {
  const t = useTranslations('scaffold.tasks');
  if (names.length === 0) return null;
  const rest = names.length - MAX_NAMES;
  return (
    <>
      <dt className="text-muted">{label}</dt>
      <dd className="wrap-anywhere">
        {names.slice(0, MAX_NAMES).join(', ')} {rest > 0 && t('more', { count: rest })}
      </dd>
    </>
  );
}

export function FolderTasks({ tasks, query }: { tasks: SqlTask[]; query: FolderQuery }): ReactNode {
  const t = useTranslations('scaffold.tasks');
  const names = new Map(tasks.map(({ id, name }) => [id, name]));
  const sought = query.q?.trim().toLowerCase() ?? '';
  const matches = tasks
    .filter(({ id, reads, writes }) =>
      [id.toLowerCase(), ...reads, ...writes].some((text) => text.includes(sought)),
    )
    .sort((a, b) => a.depth - b.depth);
  return (
    <Section title={t('title')}>
      <PagedList
        items={matches}
        page={query.page}
        hrefOf={(page) => folderHref({ ...query, page })}
        empty={t('none')}
      >
        {(task) => (
          <div className="grid min-w-0 flex-1 gap-x-4 gap-y-1 md:grid-cols-[2fr_3fr]">
            <div className="flex min-w-0 items-start gap-2">
              <Badge>{task.depth > 1 ? t('depth', { depth: task.depth }) : t('first')}</Badge>
              <p className="min-w-0 wrap-anywhere">
                <Link
                  prefetch={false}
                  href={folderHref({ ...query, task: task.id })}
                  className="block font-medium hover:underline"
                >
                  {task.name}
                </Link>
                <span className="text-xs text-muted">{task.path}</span>
              </p>
            </div>
            <dl className="grid grid-cols-[4.5rem_1fr] content-start gap-x-2 text-xs">
              <Names label={t('after')} names={task.after.map((id) => names.get(id)!)} />
              <Names label={t('reads')} names={task.reads} />
              <Names label={t('writes')} names={task.writes} />
            </dl>
          </div>
        )}
      </PagedList>
    </Section>
  );
}
