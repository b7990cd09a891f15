'use client';

import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';

const PAGES = [
  { name: 'today', href: '/' },
  { name: 'plans', href: '/plans' },
  { name: 'dependencies', href: '/dependencies' },
  { name: 'rules', href: '/rules' },
  { name: 'checker', href: '/checker' },
] as const;

export function Navigation({ withRules }: { withRules: boolean }): ReactNode {
  const t = useTranslations('shell.nav');
  const section = `/${usePathname().split('/')[1]}`;
  return (
    <nav
      aria-label={t('label')}
      className="flex gap-0.5 max-md:order-last max-md:w-full max-md:pb-2"
    >
      {PAGES.filter(({ name }) => withRules || name !== 'rules').map(({ name, href }) => (
        <Link
          key={name}
          href={href}
          prefetch={false}
          aria-current={href === section ? 'page' : undefined}
          className="rounded-md px-2.5 py-1.5 text-center font-medium text-muted hover:text-ink aria-[current]:bg-sunken aria-[current]:text-ink max-md:flex-auto"
        >
          {t(name)}
        </Link>
      ))}
    </nav>
  );
}
