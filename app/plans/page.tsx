import { ListChecks, Plus } from 'lucide-react';
import type { Metadata } from 'next';
import { getTranslations } from 'next-intl/server';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { z } from 'zod';
import { ProgressBar } from '@/components/plan/phase-badge';
import { requestWords } from '@/components/plan/request-words';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { doneCount } from '@/lib/plan/progress';
import { currentViewer } from '@/lib/server/access/viewer';
import { visiblePlans } from '@/lib/server/access/visible-plan';
import { surroundings } from '@/lib/server/plans/plans';

const PER_PAGE = 50;
const pageNumber = z.coerce.number().int().min(1).max(100_000).catch(1);

export async function generateMetadata(): Promise<Metadata> {
  return { title: (await getTranslations('plan.plans'))('title') };
}

export default async function PlansPage({
  searchParams,
}: {
  searchParams: Promise<{ page?: string }>;
}): Promise<ReactNode> {
  const viewer = await currentViewer();
  const page = pageNumber.parse((await searchParams).page);
  const words = await requestWords('');
  const { t } = words;
  const range = { skip: (page - 1) * PER_PAGE, take: PER_PAGE + 1 };
  const plans = await visiblePlans(viewer, await surroundings(), range);
  return (
    <div className="mx-auto max-w-4xl">
      <PageHeader title={t('plans.title')} description={t('plans.description')}>
        <Button asChild variant="primary">
          <Link href="/plans/new" prefetch={false}>
            <Plus aria-hidden />
            {t('plans.new')}
          </Link>
        </Button>
      </PageHeader>
      <div className="card overflow-hidden">
        {plans.length === 0 ? (
          <EmptyState icon={ListChecks} title={t('plans.empty')}>
            {t('plans.emptyHint')}
          </EmptyState>
        ) : (
          <ul className="divide-y">
            {plans.slice(0, PER_PAGE).map(({ id, details, tally, ...made }) => (
              <li key={id}>
                <Link
                  href={`/plans/${id}`}
                  prefetch={false}
                  className="flex flex-wrap items-center gap-x-6 gap-y-1.5 px-4 py-3 -outline-offset-2 hover:bg-canvas"
                >
                  <div className="min-w-0 flex-[1_1_20rem] wrap-anywhere">
                    <p className="flex items-center gap-2 font-medium">
                      {words.title(details.title)}
                      <Badge tone={details.closed ? 'neutral' : 'accent'}>
                        {t(details.closed ? 'plans.closed' : 'plans.open')}
                      </Badge>
                    </p>
                    <p className="text-xs text-muted">{words.about(made, details.scope)}</p>
                  </div>
                  <div className="w-full space-y-1 text-xs text-muted tabular-nums sm:w-52">
                    <p>
                      {t('outcome.working.title', { done: doneCount(tally), total: tally.total })}
                    </p>
                    <ProgressBar tally={tally} />
                  </div>
                </Link>
              </li>
            ))}
          </ul>
        )}
      </div>
      <div className="mt-3 flex justify-end gap-2">
        {[
          page > 1 && { to: page - 1, label: t('plans.newer') },
          plans.length > PER_PAGE && { to: page + 1, label: t('plans.older') },
        ].map(
          (link) =>
            link && (
              <Button key={link.to} asChild>
                <Link href={`/plans?page=${link.to}`}>{link.label}</Link>
              </Button>
            ),
        )}
      </div>
    </div>
  );
}
