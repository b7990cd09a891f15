'use server';

import { cookies } from 'next/headers';
import { z } from 'zod';
import { DAY, SECOND } from '@/lib/model/time';
import { currentViewer } from '@/lib/server/access/viewer';
import { monitor } from '@/lib/server/monitor';

const preference = z.union([
  z.tuple([z.literal('locale'), z.enum(['en', 'zh'])]),
  z.tuple([z.literal('theme'), z.enum(['system', 'light', 'dark'])]),
]);

/** In a cookie, so that the server draws the first frame in the right language and colours. */
export async function savePreference(...given: z.infer<typeof preference>): Promise<void> {
  const [name, value] = preference.parse(given);
  (await cookies()).set(name, value, { maxAge: (365 * DAY) / SECOND, sameSite: 'lax' });
}

export async function readSourceAgain(): Promise<void> {
  await currentViewer();
  await monitor().refresh();
}
