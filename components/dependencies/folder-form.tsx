import { useTranslations } from 'next-intl';
import Form from 'next/form';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { DATA_SOURCE_TYPES } from '@/lib/sources/dolphinscheduler/definitions/data-source-types';
import type { FolderQuery } from './folder-query';
import { folderHref } from './href';

const LABEL = 'grid gap-1 text-xs text-muted';

export function FolderForm({ query }: { query: FolderQuery }): ReactNode {
  const t = useTranslations('scaffold.form');
  return (
    <Form
      key={folderHref(query)}
      action={folderHref({})}
      prefetch={false}
      className="flex flex-wrap items-end gap-2"
    >
      <label className={LABEL}>
        {t('type')}
        <Select name="type" defaultValue={query.type}>
          {DATA_SOURCE_TYPES.map((type) => (
            <option key={type}>{type}</option>
          ))}
        </Select>
      </label>
      <label className={LABEL}>
        {t('database')}
        <Input name="database" defaultValue={query.database} maxLength={200} className="w-40" />
      </label>
      <label className={`${LABEL} max-w-sm flex-1 basis-48`}>
        {t('search')}
        <Input type="search" name="q" defaultValue={query.q} maxLength={200} />
      </label>
      <Button type="submit">{t('submit')}</Button>
    </Form>
  );
}
