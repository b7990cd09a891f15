'use client';

import { clsx } from 'clsx';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { dateSchema } from '@/lib/model/date-schema';
import { FIELDS, type ParsedCron } from '@/lib/schedule/cron';
import { parseQuartz } from '@/lib/schedule/quartz';
import { fieldTexts } from '@/lib/schedule/quartz-parse';
import { javaZone } from '@/lib/schedule/java-zones';
import { CodeInput, Examples, Labelled, ZONE_LIST } from './fields';
import { FiringList } from './firing-list';
import { useCronWords } from './use-cron-words';
import { useUrlFields } from './use-url-fields';

const EXAMPLES = [
  '0 30 2 * * ? *',
  '0 0/15 8-18 ? * MON-FRI',
  '0 15 10 ? * 6L',
  '0 0 8 ? * MONDAY-FRIDAY',
] as const;

/** Shows which text falls in which field, as Quartz begins with seconds. */
function FieldGuide({ expr, parsed }: { expr: string; parsed: ParsedCron }): ReactNode {
  const t = useTranslations('checker.field');
  const texts = fieldTexts(expr);
  const remarks = parsed.ok ? parsed.cron.warnings : [parsed.problem];
  const marked = parsed.ok ? 'bg-warning-soft text-warning' : 'bg-danger-soft text-danger';
  return (
    <dl className="col-span-2 -mt-1.5 flex gap-0.5 text-center sm:gap-1">
      {FIELDS.slice(0, Math.max(6, texts.length)).map((field, index) => (
        <div
          key={field}
          className={clsx(
            'flex-auto rounded px-0.5 py-1',
            remarks.some((remark) => remark.field === field) ? marked : 'bg-sunken',
          )}
        >
          <dt className="text-xs text-muted">{t(field)}</dt>
          <dd className="font-mono wrap-anywhere">{texts[index] ?? '\u00a0'}</dd>
        </div>
      ))}
    </dl>
  );
}

function Meaning({ parsed }: { parsed: ParsedCron }): ReactNode {
  const t = useTranslations('checker.crontab');
  const words = useCronWords();
  if (!parsed.ok) {
    return (
      <Notice tone="danger" title={t('refused')}>
        {words.problem(parsed.problem)}
      </Notice>
    );
  }
  const warnings = [...new Set(parsed.cron.warnings.map(words.warning))];
  return (
    <>
      <output className="block text-base font-semibold">{words.describe(parsed.cron)}</output>
      {warnings.length > 0 && (
        <Notice tone="warning" title={t('misread')}>
          {warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
        </Notice>
      )}
    </>
  );
}

export function CrontabChecker(defaults: { date: string; zone: string }): ReactNode {
  const t = useTranslations('checker');
  const { values, set, bind } = useUrlFields({ expr: EXAMPLES[0], ...defaults });
  const parsed = parseQuartz(values.expr);
  const zone = javaZone(values.zone);
  const date = dateSchema.safeParse(values.date).data;

  return (
    <section aria-labelledby="crontab" className="card space-y-3 p-4">
      <h2 id="crontab" className="text-base font-semibold">
        {t('crontab.title')}
      </h2>
      <div className="grid grid-cols-2 gap-3">
        <Labelled label={t('crontab.expression')} className="col-span-2">
          <CodeInput {...bind('expr')} aria-invalid={!parsed.ok} />
        </Labelled>
        <FieldGuide expr={values.expr} parsed={parsed} />
        <Labelled label={t('crontab.date')}>
          <Input type="date" {...bind('date')} aria-invalid={!date} />
        </Labelled>
        <Labelled label={t('crontab.zone')}>
          <Input list={ZONE_LIST} {...bind('zone')} aria-invalid={!zone} />
        </Labelled>
      </div>
      <Meaning parsed={parsed} />
      {!date && <Notice tone="danger">{t('invalid.date')}</Notice>}
      {!zone && <Notice tone="danger">{t('invalid.zone')}</Notice>}
      {parsed.ok && date && zone && <FiringList cron={parsed.cron} date={date} zone={zone} />}
      <Examples examples={EXAMPLES} onPick={(example) => set('expr', example)} />
    </section>
  );
}
