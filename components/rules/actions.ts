'use server';

import { getTranslations } from 'next-intl/server';
import { refresh } from 'next/cache';
import { nameSchema } from '@/lib/model/person';
import { rememberName } from '@/lib/server/access/remember-name';
import { currentViewer } from '@/lib/server/access/viewer';
import { changeRule } from '@/lib/server/follow-on-changes';
import { surroundings } from '@/lib/server/plans/plans';

export async function submitRule(form: FormData): Promise<'saved' | { refused: string }> {
  const viewer = await currentViewer();
  const name = viewer.name ?? nameSchema.safeParse(form.get('by')).data ?? null;
  const input = { ...Object.fromEntries(form), upstreams: form.getAll('upstream') };
  const refusal = await changeRule(await surroundings(), { ...viewer, name }, input);
  if (refusal) {
    const t = await getTranslations('followOn.refusal');
    return { refused: t(refusal.why, { loop: refusal.loop?.join(' → ') ?? '' }) };
  }
  if (name && !viewer.name) await rememberName(name);
  refresh();
  return 'saved';
}
