import { FolderX, Lock } from 'lucide-react';
import type { Metadata } from 'next';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { FolderFindings, FolderVerdict } from '@/components/dependencies/folder-findings';
import { FolderForm } from '@/components/dependencies/folder-form';
import { FolderGraph } from '@/components/dependencies/folder-graph';
import { folderQuery } from '@/components/dependencies/folder-query';
import { FolderTasks } from '@/components/dependencies/folder-tasks';
import { EmptyState } from '@/components/ui/empty-state';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { previewFolder } from '@/lib/scaffold/preview';
import { findingsOf } from '@/lib/scaffold/types';
import { summaryValues } from '@/lib/scaffold/words';
import { currentViewer } from '@/lib/server/access/viewer';
import { log } from '@/lib/server/log';
import { settings } from '@/lib/server/settings';

export async function generateMetadata(): Promise<Metadata> {
  return { title: (await getTranslations('scaffold'))('title') };
}

export default async function FolderPage({
  searchParams,
}: {
  searchParams: Promise<unknown>;
}): Promise<ReactNode> {
  const viewer = await currentViewer();
  const t = await getTranslations('scaffold');
  const absent = (why: 'forbidden' | 'unconfigured' | 'unreadable'): ReactNode => (
    <EmptyState page icon={why === 'forbidden' ? Lock : FolderX} title={t(`${why}.title`)}>
      {t(`${why}.hint`)}
    </EmptyState>
  );
  if (!viewer.admin) return absent('forbidden');
  const { scriptsFolder } = settings();
  if (!scriptsFolder) return absent('unconfigured');

  const query = folderQuery.parse(await searchParams);
  const options = { engine: query.type.toLowerCase(), database: query.database, parameters: {} };
  const scaffold = await previewFolder(scriptsFolder, options).catch((error: unknown) =>
    log.error({ err: error, scriptsFolder }, 'Cannot preview the scripts folder'),
  );
  if (!scaffold) return absent('unreadable');

  const { tasks, unsetParameters } = scaffold;
  const isOrdered = findingsOf(scaffold, 'error').length === 0;
  return (
    <>
      <PageHeader title={t('title')} description={t('description')} />
      <div className="space-y-4">
        <FolderForm query={query} />
        {isOrdered && <p className="font-medium">{t('summary', summaryValues(scaffold))}</p>}
        <FolderVerdict scaffold={scaffold} query={query} />
        {unsetParameters.length > 0 && (
          <Notice tone="info">{t('unset', { names: unsetParameters.join(', ') })}</Notice>
        )}
        <FolderFindings scaffold={scaffold} query={query} />
        {isOrdered && <FolderGraph tasks={tasks} query={query} />}
        {isOrdered && <FolderTasks tasks={tasks} query={query} />}
      </div>
    </>
  );
}
