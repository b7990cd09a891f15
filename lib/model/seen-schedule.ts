import type { Instant, Span } from './time';
import type { Timetable } from './timetable';

/** A stretch of time over which a schedule was online and unchanged. Schedulers keep no such record. */
export interface SeenSchedule {
  scheduleId: string;
  workflowCode: string;
  crontab: string;
  timetable?: Timetable;
  zone: string;
  window: Span;
  /** It may have been in force from here, and surely was from `from`. */
  possiblyFrom: Instant;
  from: Instant;
  /** It surely was in force until here, and may have been until `possiblyUntil`. Null while it stands. */
  until: Instant | null;
  possiblyUntil: Instant | null;
}
