import { clsx } from 'clsx';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { MAX_NODES, neighbourhood, type Focus } from '@/lib/graph/neighbourhood';
import { SIDES, type Side } from '@/lib/graph/pairs';
import { isHidden } from '@/lib/model/hidden';
import { layOut } from './graph-layout';
import { GraphLegend, GraphView, type GraphLink, type GraphNode } from './graph-view';
import { dependenciesHref, pairHref, withoutPanel } from './href';
import { Section } from './parts';
import type { ViewProps } from './query';

/** Left out on a phone, where the lists do its job. */
export function NeighbourhoodGraph({
  snapshot,
  query,
  focus,
}: ViewProps & { focus: Focus }): ReactNode {
  const t = useTranslations('dependencies.graph');
  const { graph, catalog } = snapshot;
  const expansions = query.open.flatMap((entry) =>
    SIDES.filter((side) => entry.startsWith(`${side}:`)).map((side) => ({
      side,
      id: entry.slice(side.length + 1),
    })),
  );
  const near = neighbourhood(graph, focus, expansions);
  if (near.links.length === 0) return null;
  const { corners, paths, height } = layOut(near);

  const nodes = near.nodes.map(({ id, hidden }, index): GraphNode => {
    const [workflow, table] = [catalog.workflows.get(id), graph.tables.get(id)];
    const more = (side: Side): GraphNode['more'][Side] => ({
      count: hidden[side],
      href:
        near.full || hidden[side] === 0
          ? null
          : dependenciesHref({ ...withoutPanel(query), open: [...query.open, `${side}:${id}`] }),
    });
    return {
      id,
      position: corners[index]!,
      name: workflow?.name ?? table?.name ?? id,
      place: workflow?.project.name ?? table?.catalog ?? '',
      href: id === focus.key || isHidden(id) ? null : dependenciesHref({ workflow: id }),
      more: { upstream: more('upstream'), downstream: more('downstream') },
    };
  });
  const links = near.links.map((link, index): GraphLink => ({
    ...link,
    path: paths[index]!,
    href: SIDES.every((side) => catalog.workflows.has(link[side])) ? pairHref(query, link) : null,
    selected: link.upstream === query.from && link.downstream === query.to,
  }));

  // It makes room for the evidence, and is fitted again to what is left.
  const besidePanel = Boolean(query.from && query.to);
  return (
    <div
      key={String(besidePanel)}
      className={clsx('max-md:hidden', besidePanel && 'xl:mr-[29.5rem]')}
    >
      <Section title={t('title')} action={<GraphLegend />}>
        <GraphView nodes={nodes} links={links} height={height} />
        <p className="border-t px-3 py-1.5 text-xs text-muted">
          {near.full
            ? t('full', { max: MAX_NODES })
            : t('hint', { count: nodes.length, max: MAX_NODES })}{' '}
          {near.linksLeftOut > 0 && t('linksLeftOut', { count: near.linksLeftOut })}{' '}
          {expansions.length > 0 && (
            <Link
              prefetch={false}
              scroll={false}
              href={dependenciesHref({ ...withoutPanel(query), open: [] })}
              className="link"
            >
              {t('collapse')}
            </Link>
          )}
        </p>
      </Section>
    </div>
  );
}
