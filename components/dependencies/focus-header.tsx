import { ExternalLink, ListChecks } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { PageHeader } from '@/components/ui/page-header';
import type { Focus } from '@/lib/graph/neighbourhood';

interface FocusHeaderProps {
  focus: Focus;
  name: string;
  description: ReactNode;
  schedulerHref?: string | null;
  scheduler?: string;
}

export function FocusHeader({
  focus,
  name,
  description,
  schedulerHref,
  scheduler = '',
}: FocusHeaderProps): ReactNode {
  const t = useTranslations('dependencies');
  return (
    <PageHeader title={name} description={description}>
      {schedulerHref && (
        <Button asChild>
          <a href={schedulerHref} target="_blank" rel="noreferrer">
            <ExternalLink aria-hidden />
            {t('openInScheduler', { scheduler })}
          </a>
        </Button>
      )}
      <Button variant="primary" asChild>
        <Link
          prefetch={false}
          href={`/plans/new?${new URLSearchParams({ [focus.kind]: focus.key })}`}
        >
          <ListChecks aria-hidden />
          {t('planFromHere')}
        </Link>
      </Button>
    </PageHeader>
  );
}
