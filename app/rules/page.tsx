import { Workflow } from 'lucide-react';
import type { Metadata } from 'next';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { z } from 'zod';
import { KeepCurrent } from '@/components/rules/keep-current';
import { NewRule } from '@/components/rules/new-rule';
import { RuleCard } from '@/components/rules/rule-card';
import { SourcePending } from '@/components/shell/source-pending';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import type { Choice } from '@/lib/plan/choices';
import { currentViewer } from '@/lib/server/access/viewer';
import { evidenceIn } from '@/lib/server/follow-on-runner';
import { named, ruleViews } from '@/lib/server/follow-on-views';
import { surroundings } from '@/lib/server/plans/plans';

const codes = z.preprocess((given) => [given ?? []].flat(), z.array(z.string()));
/** The workflows chosen so far for a new rule. */
const draftQuery = z.object({ after: codes, start: codes });

export async function generateMetadata(): Promise<Metadata> {
  return { title: (await getTranslations('followOn'))('title') };
}

export default async function RulesPage({
  searchParams,
}: {
  searchParams: Promise<unknown>;
}): Promise<ReactNode> {
  const viewer = await currentViewer();
  const t = await getTranslations('followOn');
  const around = await surroundings();
  const evidence = await evidenceIn(around);
  if (!evidence) return <SourcePending />;

  const { after, start } = draftQuery.parse(await searchParams);
  const chosen = (keys: string[]): Choice[] =>
    [...new Set(keys)].flatMap((key) => {
      const { code, name } = named(viewer, evidence, key);
      return code ? [{ key, name }] : [];
    });
  const rules = await ruleViews(around, evidence, viewer);
  const askName = viewer.name === null;
  const mayAdd = evidence.snapshot.catalog.projects.some(({ code }) => viewer.canWrite(code));
  return (
    <div className="mx-auto max-w-4xl">
      <PageHeader title={t('title')} description={t('description')} />
      {mayAdd && (
        <NewRule upstreams={chosen(after)} target={chosen(start).slice(0, 1)} askName={askName} />
      )}
      {rules.length === 0 ? (
        <EmptyState icon={Workflow} title={t('empty.title')}>
          {t('empty.hint')}
        </EmptyState>
      ) : (
        <ul aria-label={t('title')} className="mt-4 space-y-3">
          {rules.map((rule) => (
            <RuleCard key={rule.targetCode} rule={rule} askName={askName} />
          ))}
        </ul>
      )}
      {rules.length > 0 && <KeepCurrent />}
    </div>
  );
}
