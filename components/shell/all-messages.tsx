import { NextIntlClientProvider } from 'next-intl';
import type { ReactNode } from 'react';

/** The layout of a section whose components need more than `rootMessages`. */
export function AllMessages({ children }: { children: ReactNode }): ReactNode {
  return <NextIntlClientProvider>{children}</NextIntlClientProvider>;
}
