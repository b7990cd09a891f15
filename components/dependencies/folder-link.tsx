import { FolderTree } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { folderHref } from './href';

export function FolderLink(): ReactNode {
  const t = useTranslations('scaffold');
  return (
    <Button asChild className="ml-auto">
      <Link prefetch={false} href={folderHref({})}>
        <FolderTree aria-hidden />
        <span className="max-sm:sr-only">{t('link')}</span>
      </Link>
    </Button>
  );
}
