import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import { findingsOf, type Scaffold } from '@/lib/scaffold/types';
import { findingValues } from '@/lib/scaffold/words';
import type { FolderQuery } from './folder-query';
import { folderHref } from './href';
import { PagedList } from './paged-list';
import { Excerpt, Section } from './parts';

interface FolderProps {
  scaffold: Scaffold;
  query: FolderQuery;
}

export function FolderVerdict({ scaffold, query }: FolderProps): ReactNode {
  const t = useTranslations('scaffold');
  const worst = (['error', 'doubt'] as const).find((it) => findingsOf(scaffold, it).length > 0);
  if (worst) {
    return (
      <Notice tone={worst === 'error' ? 'danger' : 'warning'} title={t(`verdict.${worst}`)}>
        {t(`advice.${worst}`)}
      </Notice>
    );
  }
  const database = query.database ? ` --database ${query.database}` : '';
  return (
    <Notice tone="success" title={t('verdict.ready')}>
      {t('command')}
      <Excerpt>{`rerunway workflow "$RERUNWAY_SCRIPTS" --type ${query.type}${database}`}</Excerpt>
    </Notice>
  );
}

export function FolderFindings({ scaffold, query }: FolderProps): ReactNode {
  const t = useTranslations('scaffold');
  return (['error', 'doubt', 'note'] as const).map((severity) => {
    const findings = findingsOf(scaffold, severity);
    if (findings.length === 0) return null;
    return (
      <Section key={severity} title={t(`severity.${severity}`)}>
        <PagedList
          items={findings}
          page={query[`${severity}Page`]}
          hrefOf={(page) => folderHref({ ...query, [`${severity}Page`]: page })}
          empty={null}
        >
          {(finding) => (
            <p className="min-w-0 wrap-anywhere">
              {t(`findings.${finding.kind}`, findingValues(finding))}
            </p>
          )}
        </PagedList>
      </Section>
    );
  });
}
