import type { Metadata } from 'next';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { PlanPreview } from '@/components/plan/preview/plan-preview';
import { SourcePending } from '@/components/shell/source-pending';
import { dateOf } from '@/lib/model/time';
import { rangeOf, scopeQuerySchema } from '@/lib/plan/scope';
import { resolveScopeFor } from '@/lib/server/access/plan-rights';
import { currentViewer } from '@/lib/server/access/viewer';
import { visiblePreview } from '@/lib/server/access/visible-outlook';
import { shownSnapshot } from '@/lib/server/day-snapshot';
import { monitor } from '@/lib/server/monitor';
import { surroundings } from '@/lib/server/plans/plans';
import { previewOf } from '@/lib/server/plans/preview';

export async function generateMetadata(): Promise<Metadata> {
  return { title: (await getTranslations('plan.new'))('title') };
}

export default async function NewPlanPage({
  searchParams,
}: {
  searchParams: Promise<unknown>;
}): Promise<ReactNode> {
  const viewer = await currentViewer();
  const given = await searchParams;
  const latest = await shownSnapshot();
  const { ready, fresh } = monitor().status();
  if (!latest || !ready) return <SourcePending />;

  const resolved = await resolveScopeFor(viewer, given);
  const preview =
    typeof resolved === 'string'
      ? resolved
      : visiblePreview(
          viewer,
          resolved.snapshot,
          await previewOf(await surroundings(), resolved.snapshot, resolved.scope),
        );
  const query = scopeQuerySchema.safeParse(given).data ?? scopeQuerySchema.parse({});
  const names = [query.workflow, query.table, query.target].flatMap((key = '') => {
    const named = latest.catalog.workflows.get(key) ?? latest.graph.tables.get(key);
    return named ? [[key, named.name]] : [];
  });
  return (
    <PlanPreview
      query={{ ...query, ...rangeOf(query, dateOf(latest.now, latest.zone)) }}
      names={Object.fromEntries(names)}
      preview={preview}
      fresh={fresh}
    />
  );
}
