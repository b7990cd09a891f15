import { clsx } from 'clsx';
import { useTranslations } from 'next-intl';
import type { CSSProperties, ReactNode } from 'react';
import { STATUS_LOOKS } from '@/components/ui/status-badge';
import { useTimeFormat } from '@/components/ui/use-time-format';
import type { Span } from '@/lib/model/time';
import { fractionOf } from '@/lib/timeline/axis';
import { KIND_INDEXES, KINDS, type Kind } from '@/lib/timeline/kinds';
import { leastPixels, type Mark } from '@/lib/timeline/marks';
import { colourOf, percent } from './layout';

const ICON_PIXELS = 16;
const COUNT_PIXELS = 44;

/** Fills too pale to carry the page's reversed text. */
const PALE: Kind[] = ['succeeded', 'possibly-stale', 'upcoming'];

/** A mark in words, for the tooltip and for screen readers. */
export function useMarkText(date: string): (mark: Mark) => string {
  const t = useTranslations();
  const format = useTimeFormat();
  return ({ kind, hollow, superseded, from, to, count, startedAt, logicalDate }) => {
    const values = {
      status: t(`common.status.${kind}`),
      from: format.timeOn(from, date),
      to: format.timeOn(startedAt ?? to, date),
      duration: format.duration(to - from),
      count,
    };
    const text = t(
      `today.mark.${count > 1 ? 'merged' : !hollow ? 'bar' : startedAt ? 'late' : 'slot'}`,
      values,
    );
    const logical = logicalDate && t('airflow.logical', { date: format.dateTime(logicalDate) });
    return [text, logical, superseded && t('today.mark.superseded')].filter(Boolean).join(' · ');
  };
}

interface RunMarkProps {
  mark: Mark;
  index: number;
  shown: Span;
  pixels: number;
  dimmed: boolean;
  /** The keyboard is on it, or its run is open. */
  ringed: boolean;
}

export function RunMark({ mark, index, shown, pixels, dimmed, ringed }: RunMarkProps): ReactNode {
  const { kind, hollow, superseded, count, startedAt } = mark;
  const [from, to] = [
    Math.max(fractionOf(shown, mark.from), 0),
    Math.min(fractionOf(shown, mark.to), 1),
  ];
  if (to < 0 || from > 1) return null;
  const least = leastPixels(kind);
  const width = Math.max((to - from) * pixels, least);
  const { Icon } = STATUS_LOOKS[kind];
  const style = {
    '--mark': superseded
      ? `color-mix(in srgb, ${colourOf(kind)} 40%, var(--color-surface))`
      : colourOf(kind),
    left: percent(from),
    width: percent(to - from),
    minWidth: least,
    zIndex: KINDS.length - KIND_INDEXES[kind],
  };
  const began = startedAt === undefined ? null : fractionOf(shown, startedAt);
  return (
    <>
      {began !== null && (
        <span
          className="absolute top-1/2 border-t border-dashed border-line-strong"
          style={{
            left: percent(Math.min(from, began)),
            right: percent(1 - Math.max(from, began)),
          }}
        />
      )}
      <span
        data-mark={index}
        data-kind={kind}
        style={style as CSSProperties}
        className={clsx(
          'absolute top-2 flex h-4 cursor-pointer items-center gap-1 rounded-[3px] text-[0.6875rem] leading-none font-medium tabular-nums before:absolute before:-inset-x-1 before:-inset-y-2 hover:brightness-90',
          width < COUNT_PIXELS ? 'justify-center' : 'px-1',
          hollow
            ? 'border border-(--mark) bg-[color-mix(in_srgb,var(--mark)_14%,var(--color-surface))]'
            : 'bg-(--mark)',
          hollow
            ? kind === 'upcoming'
              ? 'text-muted'
              : 'text-ink [&_svg]:text-(--mark)'
            : superseded || PALE.includes(kind)
              ? 'text-ink'
              : 'text-on-accent',
          dimmed && 'opacity-25',
          ringed && 'outline-2 outline-offset-1 outline-accent',
        )}
      >
        {width >= (least < ICON_PIXELS ? COUNT_PIXELS : ICON_PIXELS) && (
          <Icon className="size-3 shrink-0" strokeWidth={2.25} />
        )}
        {count > 1 && width >= COUNT_PIXELS && count}
      </span>
    </>
  );
}
