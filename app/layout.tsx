import type { Metadata } from 'next';
import { NextIntlClientProvider } from 'next-intl';
import { getLocale, getMessages, getTranslations } from 'next-intl/server';
import { cookies } from 'next/headers';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { UnstartedNotice } from '@/components/rules/unstarted-notice';
import { Navigation } from '@/components/shell/navigation';
import { Preferences } from '@/components/shell/preferences';
import { RightsNotice } from '@/components/shell/rights-notice';
import { SourceBanner } from '@/components/shell/source-banner';
import { SourceProvider } from '@/components/shell/source-context';
import { SourceIndicator } from '@/components/shell/source-indicator';
import { UserMenu } from '@/components/shell/user-menu';
import { rootMessages } from '@/lib/i18n/root-messages';
import { viewerOrNull } from '@/lib/server/access/viewer';
import { showsRules } from '@/lib/server/follow-on-views';
import { surroundings } from '@/lib/server/plans/plans';
import { sourceView } from '@/lib/server/source-view';
import './globals.css';

export async function generateMetadata(): Promise<Metadata> {
  const t = await getTranslations('shell');
  return {
    title: { default: 'Rerunway', template: '%s · Rerunway' },
    description: t('description'),
    icons: '/icon.svg',
  };
}

export default async function RootLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  const t = await getTranslations('shell');
  const chosen = (await cookies()).get('theme')?.value;
  const theme = chosen === 'light' || chosen === 'dark' ? chosen : 'system';
  // A stranger is told nothing of the source. Each page turns them away by itself.
  const viewer = await viewerOrNull();
  const page = (
    <>
      <header className="top-0 z-30 flex flex-wrap items-center gap-x-2 border-b bg-surface px-4 md:sticky md:h-header md:gap-x-4 md:px-6">
        <a href="#content" className="absolute -top-20 z-50 rounded-md bg-raised p-2 focus:top-1">
          {t('skip')}
        </a>
        <Link
          href="/"
          prefetch={false}
          className="flex h-11 items-center gap-2 text-base font-semibold tracking-tight"
        >
          <span className="size-5 bg-[url(/icon.svg)] bg-contain" />
          Rerunway
        </Link>
        {viewer && <Navigation withRules={await showsRules(await surroundings(), viewer)} />}
        <div className="ml-auto flex items-center gap-1">
          {viewer && <SourceIndicator />}
          {viewer?.signedIn && <UserMenu name={viewer.name!} rights={viewer.key} />}
          <Preferences theme={theme} />
        </div>
      </header>
      <main id="content" className="mx-auto max-w-[120rem] px-4 py-4 md:px-6">
        {viewer && <SourceBanner />}
        {viewer && <UnstartedNotice viewer={viewer} />}
        {viewer && <RightsNotice viewer={viewer} />}
        {children}
      </main>
    </>
  );
  return (
    <html lang={(await getLocale()) === 'zh' ? 'zh-CN' : 'en'} data-theme={theme}>
      <body>
        <NextIntlClientProvider messages={rootMessages(await getMessages())}>
          {viewer ? (
            <SourceProvider initial={await sourceView(viewer)}>{page}</SourceProvider>
          ) : (
            page
          )}
        </NextIntlClientProvider>
      </body>
    </html>
  );
}
