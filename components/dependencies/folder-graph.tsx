import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { MAX_LINKS } from '@/lib/graph/neighbourhood';
import { tasksAround } from '@/lib/scaffold/preview';
import type { SqlTask } from '@/lib/scaffold/types';
import type { FolderQuery } from './folder-query';
import { layOut } from './graph-layout';
import { GraphView, type GraphNode } from './graph-view';
import { folderHref } from './href';
import { Section } from './parts';

/** With more, the names are too small to read. */
const MAX_TASKS = 24;
const NO_MORE = { count: 0, href: null };

/** A small workflow whole, a large one around one task. On a phone the list does its job. */
export function FolderGraph({ tasks, query }: { tasks: SqlTask[]; query: FolderQuery }): ReactNode {
  const t = useTranslations('scaffold.graph');
  const chosen = tasks.find(({ id }) => id === query.task);
  const deepest = tasks.reduce((a, b) => (b.depth > a.depth ? b : a));
  const focus = tasks.length > MAX_TASKS ? (chosen ?? deepest) : undefined;
  const shown = focus ? tasksAround(tasks, focus, MAX_TASKS) : tasks;
  const ids = new Set(shown.map(({ id }) => id));
  const links = shown
    .flatMap(({ id, after }) =>
      after
        .filter((parent) => ids.has(parent))
        .map((upstream) => ({ upstream, downstream: id, kind: 'inferred' as const })),
    )
    .slice(0, MAX_LINKS);
  const { corners, paths, height } = layOut({ nodes: shown, links });
  const nodes = shown.map((task, index): GraphNode => ({
    id: task.id,
    position: corners[index]!,
    name: task.name,
    place: task.path,
    href: task === (focus ?? chosen) ? null : folderHref({ ...query, task: task.id }),
    more: { upstream: NO_MORE, downstream: NO_MORE },
  }));
  return (
    <div className="max-md:hidden">
      <Section title={focus ? t('around', { name: focus.name }) : t('whole')}>
        <GraphView
          nodes={nodes}
          links={links.map((link, at) => ({
            ...link,
            path: paths[at]!,
            href: null,
            selected: false,
          }))}
          height={height}
        />
        {focus && (
          <p className="border-t px-3 py-1.5 text-xs text-muted">
            {t('hint', { shown: shown.length, count: tasks.length })}
          </p>
        )}
      </Section>
    </div>
  );
}
