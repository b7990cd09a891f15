import { createTranslator } from 'next-intl';
import { MESSAGES, type Locale } from '../../i18n/locales';
import { timeFormat } from '../../i18n/time-format';
import { isoInstant, type Instant } from '../../model/time';
import type { NoticeEvent } from './events';
import type { Message } from './post';

/** WeCom takes the least: 2,048 bytes. The rest is room for the heading, a count and a link. */
const MAX_LINES_BYTES = 1400;
const MAX_NAME_LENGTH = 100;
/** A plan's end is never the line that is left out. */
const FIRST_TO_LAST = ['plan-finished', 'deadline-at-risk', 'step-failed'];

export interface Voice {
  language: Locale;
  zone: string;
  publicUrl: URL | null;
  /** What is not the real scheduler on the real clock says so. */
  mode: 'live' | 'demo' | 'replay';
}

function oneLine(name: string): string {
  return [...name.replace(/\s+/g, ' ')].slice(0, MAX_NAME_LENGTH).join('');
}

function withIsoTimes(event: NoticeEvent): object {
  const iso = (at: Instant | null): string | null => (at === null ? null : isoInstant(at));
  if (event.event === 'plan-finished') return event;
  if (event.event === 'step-failed') return { ...event, slot: iso(event.slot) };
  return { ...event, deadline: iso(event.deadline), finish: iso(event.finish) };
}

/** One message for the events. Its data and link are those of the most important. */
export function compose(
  events: NoticeEvent[],
  { language, zone, publicUrl, mode }: Voice,
): Message {
  const t = createTranslator({
    locale: language,
    messages: MESSAGES[language],
    namespace: 'notices',
  });
  const format = timeFormat(zone, language);
  const time = (at: Instant): string => `${format.dateTime(at)} ${format.offset(at)}`;
  const lineOf = (it: NoticeEvent): string => {
    if (it.event === 'plan-finished') {
      const words = { dates: [...new Set(it.dates)].join(' – '), steps: it.steps, done: it.done };
      return t(it.allClear ? 'clear' : 'ended', words);
    }
    const workflow = oneLine(it.workflow);
    if (it.event === 'step-failed') {
      const slot = it.slot === null ? t('manual') : time(it.slot);
      return t(it.cause, { workflow, slot, project: oneLine(it.project) });
    }
    const finish = it.finish === null ? '' : time(it.finish);
    const outlook = it.finish === null ? 'unknown' : it.needsRepair ? 'repair' : 'expected';
    return t(`deadline.${outlook}`, { workflow, finish, deadline: time(it.deadline) });
  };

  const rank = ({ event }: NoticeEvent): number => FIRST_TO_LAST.indexOf(event);
  const ranked = events.toSorted((a, b) => rank(a) - rank(b));
  let bytes = 0;
  const lines = ranked
    .map(lineOf)
    .filter((it) => (bytes += Buffer.byteLength(it)) <= MAX_LINES_BYTES);
  if (lines.length < events.length) lines.push(t('more', { count: events.length - lines.length }));
  const first = ranked[0]!;
  const url =
    publicUrl && new URL('planId' in first ? `/plans/${first.planId}` : '/', publicUrl).href;
  return {
    text: [t(`heading.${mode}`), ...lines, url].filter(Boolean).join('\n'),
    data: { ...withIsoTimes(first), mode, url },
  };
}
