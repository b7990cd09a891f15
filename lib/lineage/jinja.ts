import { substitute } from './limits';
import { cleanText, dateSymbol, unknown } from './symbols';
import type { JinjaDays } from './types';

const TAG = /\{\{((?:[^{]|\{(?!\{)){0,500}?)\}\}|\{(%(?:[^%]|%(?!\})){0,500}%|#[^#]{0,2000}#)\}/g;
/** Which end of the interval a variable tells, and how many days from it. */
const VARIABLES = new Map<string, [keyof JinjaDays, number]>([
  ['ds', ['logicalDate', 0]],
  ['yesterday_ds', ['logicalDate', -1]],
  ['tomorrow_ds', ['logicalDate', 1]],
  ['logical_date', ['logicalDate', 0]],
  ['execution_date', ['logicalDate', 0]],
  ['data_interval_start', ['logicalDate', 0]],
  ['next_ds', ['intervalEnd', 0]],
  ['data_interval_end', ['intervalEnd', 0]],
  ['next_execution_date', ['intervalEnd', 0]],
]);
const AS_DAY = /(?:\|ds(?:_nodash)?|\.strftime\(.%Y[-/]?%m[-/]?%d.\)|\.date\(\))$/;
const ADDED = /^macros\.ds_add\((.+),(-?\d{1,4})\)$/;
const ANY_DATE =
  /\b(?:(?:\w+_)?[dt]s(?:_nodash\w*)?|\w*(?:logical|execution)_date|\w*data_interval_\w+)\b/;
const CLOCK = /\b(?:now|utcnow|today)\(/;

/** Days from the day on which the run is due; null for anything but one whole day. */
function dayOf(expression: string, days: JinjaDays): number | null {
  const [, inner, added] = ADDED.exec(expression) ?? [];
  if (inner) {
    const day = dayOf(inner, days);
    return day === null ? null : day + Number(added);
  }
  const name = expression.replace(AS_DAY, '').replace(/_nodash$/, '');
  const [end, shift = 0] = VARIABLES.get(name) ?? [];
  const day = end && (name.endsWith('ds') || name !== expression) ? days[end] : null;
  return day === null ? null : day + shift;
}

/**
 * Fills in an Airflow template with dates left symbolic. Every branch of a block is kept, and
 * `onBlock` is told, since the text that runs may differ.
 */
export function fillJinja(text: string, days: JinjaDays, onBlock: (tag: string) => void): string {
  return substitute(cleanText(text), TAG, (inner, whole) => {
    if (whole.startsWith('{%')) onBlock(whole);
    if (!whole.startsWith('{{')) return ' ';
    const expression = inner.replace(/^-|-$|\s/g, '');
    const fromClock = CLOCK.test(expression);
    if (!fromClock && !ANY_DATE.test(expression)) return unknown(whole);
    return dateSymbol({ offset: fromClock ? null : dayOf(expression, days), fromClock }, whole);
  });
}
