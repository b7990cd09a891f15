import { ChevronLeft, SearchX } from 'lucide-react';
import type { Metadata } from 'next';
import { getTranslations } from 'next-intl/server';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { AddPanel } from '@/components/dependencies/add-panel';
import { AuditView } from '@/components/dependencies/audit-view';
import { FolderLink } from '@/components/dependencies/folder-link';
import { dependenciesHref, withoutPanel } from '@/components/dependencies/href';
import { PairPanel } from '@/components/dependencies/pair-panel';
import { dependenciesQuery } from '@/components/dependencies/query';
import { RedrawWhenReady } from '@/components/dependencies/redraw-when-ready';
import { SearchBox } from '@/components/dependencies/search-box';
import { SearchResults } from '@/components/dependencies/search-results';
import { TableView } from '@/components/dependencies/table-view';
import { WorkflowView } from '@/components/dependencies/workflow-view';
import { RulesButton } from '@/components/rules/rule-links';
import { SourcePending } from '@/components/shell/source-pending';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { searchGraph } from '@/lib/graph/search';
import { isHidden } from '@/lib/model/hidden';
import { currentViewer } from '@/lib/server/access/viewer';
import { shownSnapshot } from '@/lib/server/day-snapshot';
import { monitor } from '@/lib/server/monitor';

export async function generateMetadata(): Promise<Metadata> {
  return { title: (await getTranslations('shell.nav'))('dependencies') };
}

export default async function DependenciesPage({
  searchParams,
}: {
  searchParams: Promise<unknown>;
}): Promise<ReactNode> {
  const viewer = await currentViewer();
  const t = await getTranslations('dependencies');
  const query = dependenciesQuery.parse(await searchParams);
  const snapshot = await shownSnapshot();
  if (!snapshot) return <SourcePending />;

  const { catalog, graph } = snapshot;
  const { ready } = monitor().status();
  const view = { snapshot, query };
  const asked = query.workflow ?? query.table;
  const code = query.workflow ?? '';
  const workflow = isHidden(code) ? undefined : catalog.workflows.get(code);
  const table = graph.tables.get(query.table ?? '');
  // While a panel is choosing a workflow, what is typed belongs to it.
  const search = query.add ? undefined : query.q;

  function content(): ReactNode {
    if (workflow) {
      const href = monitor().linkTo({
        projectCode: workflow.project.code,
        workflowCode: workflow.code,
      });
      return <WorkflowView {...view} workflow={workflow} schedulerHref={href} />;
    }
    if (table) return <TableView {...view} table={table} />;
    if (!asked) {
      return <AuditView {...view} complete={ready && view.snapshot.lacks.length === 0} />;
    }
    return (
      <EmptyState
        page
        icon={SearchX}
        title={t(query.workflow ? 'unknown.workflow' : 'unknown.table', { key: asked })}
      >
        {t('unknown.hint')}
      </EmptyState>
    );
  }

  return (
    <>
      <div className="relative mb-4 flex gap-2">
        {asked && (
          <Button asChild>
            <Link prefetch={false} href="/dependencies">
              <ChevronLeft aria-hidden />
              {t('audit.back')}
            </Link>
          </Button>
        )}
        <search className="max-w-xl min-w-0 flex-1 sm:relative">
          <SearchBox
            key={asked ?? query.audit}
            query={{ ...withoutPanel(query), q: search }}
            label={t('search.label')}
          />
          {search?.trim() && (
            <SearchResults
              matches={searchGraph(catalog, graph, search)}
              hrefOf={({ kind, key }) => dependenciesHref({ [kind]: key })}
            />
          )}
        </search>
        <RulesButton target={workflow?.code} />
        {viewer.admin && !asked && <FolderLink />}
      </div>
      {content()}
      {!ready && <RedrawWhenReady />}
      {query.from && query.to ? (
        <PairPanel {...view} upstream={query.from} downstream={query.to} viewer={viewer} />
      ) : (
        workflow && query.add && <AddPanel {...view} workflow={workflow} side={query.add} />
      )}
    </>
  );
}
