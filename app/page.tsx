import type { Metadata } from 'next';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { Deadlines } from '@/components/plan/deadlines';
import { SourcePending } from '@/components/shell/source-pending';
import { FIRST_VIEWPORT } from '@/components/timeline/layout';
import { Today } from '@/components/timeline/today';
import { loadDay } from '@/lib/server/load-day';

interface TodayPageProps {
  searchParams: Promise<Record<string, string | string[]>>;
}

export async function generateMetadata(): Promise<Metadata> {
  const t = await getTranslations('shell.nav');
  return { title: `${t('today')} · Rerunway` };
}

export default async function TodayPage({ searchParams }: TodayPageProps): Promise<ReactNode> {
  const entries = Object.entries(await searchParams).flatMap(([name, values]) =>
    [values].flat().map((value) => [name, value]),
  );
  const day = await loadDay(new URLSearchParams(entries).toString(), FIRST_VIEWPORT);
  return day ? <Today initial={day} deadlines={<Deadlines />} /> : <SourcePending />;
}
