import { TriangleAlert } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { parseQuartz } from '@/lib/schedule/quartz';
import { javaId } from '@/lib/schedule/java-zones';
import { useCronWords } from './use-cron-words';

/** What a crontab will really do and what is wrong with it, as a link to the checker. */
export function CrontabWords({ crontab, zone }: { crontab: string; zone?: string }): ReactNode {
  const words = useCronWords();
  const parsed = parseQuartz(crontab);
  const faults = parsed.ok
    ? parsed.cron.warnings.map(words.warning)
    : [words.problem(parsed.problem)];
  return (
    <span className="wrap-anywhere">
      <Link
        prefetch={false}
        href={{
          pathname: '/checker',
          query: { expr: crontab, ...(zone && { zone: javaId(zone) }) },
        }}
        className="link"
      >
        {parsed.ok ? words.describe(parsed.cron) : crontab}
      </Link>
      {faults.map((fault, index) => (
        <span key={index} className="flex gap-1 text-warning">
          <TriangleAlert aria-hidden className="mt-1 size-3 shrink-0" />
          {fault}
        </span>
      ))}
    </span>
  );
}
