'use client';

import { CircleUserRound, LogOut } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { startTransition, useEffect, useRef, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Menu, MenuItem } from '@/components/ui/menu';
import { signOut } from './session-actions';
import { useSource } from './source-context';

/** Loads the page again when the session has ended or its rights have changed. */
function useReloadOnChange(rights: string): void {
  const { now, connected } = useSource();
  const leaving = useRef(false);
  useEffect(() => {
    const watching = new AbortController();
    const check = async (): Promise<void> => {
      const response = await fetch('/api/session', watching);
      if (!response.ok || (await response.json()).rights === rights || leaving.current) return;
      // Only once: someone with unsaved changes may choose to stay.
      leaving.current = true;
      location.reload();
    };
    // The source's banner tells of a server that cannot be reached.
    check().catch(() => {});
    return () => watching.abort();
  }, [now, connected, rights]);
}

export function UserMenu({ name, rights }: { name: string; rights: string }): ReactNode {
  const t = useTranslations('access.menu');
  useReloadOnChange(rights);
  return (
    <Menu
      trigger={
        <Button variant="ghost" aria-label={t('label', { name })} className="max-sm:px-2">
          <CircleUserRound aria-hidden />
          <span className="max-w-32 truncate max-lg:hidden">{name}</span>
        </Button>
      }
    >
      <p className="max-w-60 px-2 py-1.5 text-xs text-muted wrap-anywhere">
        {t('label', { name })}
      </p>
      <MenuItem onSelect={() => startTransition(signOut)}>
        <LogOut aria-hidden />
        {t('signOut')}
      </MenuItem>
    </Menu>
  );
}
