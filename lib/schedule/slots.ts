import type { Schedule } from '../model/catalog';
import type { Instant, Span } from '../model/time';
import { runsIn } from './airflow-timetable';
import { periodFirings } from './period';
import { firings, parseQuartz } from './quartz';

/** When a schedule of any scheduler fires in a span, ascending. One that cannot be read never does. */
export function firingsOf(
  { crontab, zone, timetable }: Pick<Schedule, 'crontab' | 'zone' | 'timetable'>,
  span: Span,
): readonly Instant[] {
  switch (timetable?.kind) {
    case 'airflow':
      return runsIn({ timetable, zone }, span).map(({ due }) => due);
    case 'period':
      return periodFirings(timetable, zone, span);
    case undefined: {
      const parsed = parseQuartz(crontab);
      return parsed.ok ? firings(parsed.cron, zone, span) : [];
    }
  }
}
