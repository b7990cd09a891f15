import { DateTime } from 'luxon';
import type { Schedule } from '../../model/catalog';
import type { Scheduler } from '../../model/scheduler';
import { daySpan, type Instant } from '../../model/time';
import { isTimePlaceholder, resolvePlaceholder } from '../../parameters/placeholders';
import { firingsOf } from '../../schedule/slots';
import type { SourceOptions } from '../source';
import { SourceError } from '../source-error';

type Configured = NonNullable<SourceOptions['dateParameter']>;

/** The flow parameter in which jobs take the date to process. */
export class DateParameter implements NonNullable<Scheduler['dateParameter']> {
  readonly name: string;
  readonly placeholder: string;
  readonly daysBack: number;
  private readonly format: string;

  constructor({ name, format, daysBack }: Configured) {
    this.name = name;
    this.format = format;
    this.daysBack = daysBack;
    this.placeholder = `$[${format}${daysBack > 0 ? `-${daysBack}` : ''}]`;
    // A capital Y or D would be taken, and print another year or day than was meant.
    if (!/^(yyyy|MM|dd|HH|mm|ss|[-/_.: ])+$/.test(format) || !isTimePlaceholder(this.placeholder)) {
      const allowed = 'yyyy, MM, dd, HH, mm and ss, as in yyyy-MM-dd';
      throw new SourceError('failed', `dateParameter.format may hold only ${allowed}`);
    }
  }

  valueAt(slot: Instant, zone: string): string {
    return resolvePlaceholder(this.placeholder, slot, zone) ?? '';
  }

  /** The latest slot, up to `until`, that has this value. */
  slotWith(value: string, schedule: Schedule, zone: string, until: Instant): Instant | null {
    const { format, daysBack } = this;
    const date = DateTime.fromFormat(value, format, { zone }).plus({ days: daysBack }).toISODate();
    if (!date) return null;
    const slots = firingsOf(schedule, daySpan(date, zone));
    return slots.findLast((at) => at <= until && this.valueAt(at, zone) === value) ?? null;
  }
}
