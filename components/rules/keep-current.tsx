'use client';

import { useRouter } from 'next/navigation';
import { useEffect } from 'react';
import { useSource } from '@/components/shell/source-context';

/** Redraws the page with each new snapshot. */
export function KeepCurrent(): null {
  const router = useRouter();
  const { snapshotAt, status } = useSource();
  useEffect(() => router.refresh(), [snapshotAt, status.fresh, router]);
  return null;
}
