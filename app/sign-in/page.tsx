import type { Metadata } from 'next';
import { getTranslations } from 'next-intl/server';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { SignInForm } from '@/components/shell/sign-in-form';
import { accessSettings } from '@/lib/server/access/access-settings';
import { WINDOW_MINUTES } from '@/lib/server/access/attempts';
import { returnPath } from '@/lib/server/access/requests';
import { viewerOrNull } from '@/lib/server/access/viewer';

export async function generateMetadata(): Promise<Metadata> {
  return { title: (await getTranslations('access.signIn'))('title') };
}

export default async function SignInPage({
  searchParams,
}: {
  searchParams: Promise<{ next?: unknown }>;
}): Promise<ReactNode> {
  const next = returnPath((await searchParams).next);
  if (await viewerOrNull()) redirect(next);
  const t = await getTranslations('access.signIn');
  const { directories, adminPassword } = accessSettings();
  const [accounts, local] = [directories.length > 0, adminPassword !== null];
  return (
    <div className="card mx-auto mt-[8vh] max-w-sm p-6">
      <h1 className="text-xl font-semibold tracking-tight">{t('title')}</h1>
      <p className="mt-1 text-muted">{t(accounts ? 'accounts' : local ? 'localOnly' : 'nobody')}</p>
      {(accounts || local) && (
        <SignInForm
          next={next}
          sources={directories.map(({ id }) => id ?? '')}
          minutes={WINDOW_MINUTES}
        />
      )}
      {accounts && local && <p className="mt-4 text-xs text-muted">{t('localToo')}</p>}
    </div>
  );
}
