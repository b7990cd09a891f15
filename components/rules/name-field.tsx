import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Input } from '@/components/ui/input';
import { MAX_NAME_LENGTH } from '@/lib/model/person';

export function NameField(): ReactNode {
  const t = useTranslations('dependencies.pair');
  return (
    <label className="grid gap-1">
      {t('name')}
      <Input name="by" required maxLength={MAX_NAME_LENGTH} autoComplete="name" />
    </label>
  );
}
