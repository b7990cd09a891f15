import { defaultRangeExtractor, useWindowVirtualizer } from '@tanstack/react-virtual';
import { Keyboard, RefreshCw } from 'lucide-react';
import { Fragment, useCallback, useId, useMemo, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Input } from '@/components/ui/input';
import { Popover } from '@/components/ui/popover';
import { Select } from '@/components/ui/select';
import { usePageOffset } from '@/components/ui/use-page-offset';
import { filterSteps, VIEWS, type StepFilter } from '@/lib/plan/filter';
import type { StepRow } from '@/lib/plan/room-types';
import { useRoom } from './room-context';
import { useLineCursor } from './use-line-cursor';
import { Key, VERBS } from './verbs';

const LINE_PIXELS = 57;
/** A list this short is drawn whole, so that the browser can search and print it. */
const DRAWN_WHOLE = 40;

function Lines({ rows }: { rows: StepRow[] }): ReactNode {
  const { lines, cursor, draw } = useLineCursor(rows);
  const [listRef, listTop] = usePageOffset<HTMLOListElement>();
  const virtualizer = useWindowVirtualizer({
    count: lines.length,
    estimateSize: () => LINE_PIXELS,
    // With a new function, every line's place would be worked out again at each scroll.
    getItemKey: useCallback((index: number) => lines[index]!.key, [lines]),
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), cursor])].sort((a, b) => a - b),
    overscan: lines.length <= DRAWN_WHOLE ? DRAWN_WHOLE : 5,
    scrollMargin: listTop,
    initialRect: { width: 0, height: 6 * LINE_PIXELS },
    initialOffset: 0,
    useFlushSync: false,
  });
  return (
    <ol ref={listRef} className="relative -mb-px" style={{ height: virtualizer.getTotalSize() }}>
      {virtualizer.getVirtualItems().map(({ index, start }) =>
        draw(index, {
          ref: virtualizer.measureElement,
          style: { position: 'absolute', top: start - listTop },
        }),
      )}
    </ol>
  );
}

function KeyHelp(): ReactNode {
  const { t } = useRoom().words;
  const keys = [
    ['↑ ↓ j k', t('keys.move')],
    ['Enter', t('keys.open')],
    ['Space', t('keys.toggle')],
    ...VERBS.flatMap(({ verb, key }) => (key ? [[key, t(`verb.${verb}`)]] : [])),
    ['x', t('keys.select')],
    ['Esc', t('keys.clear')],
  ];
  return (
    <Popover
      label={t('list.keys')}
      align="end"
      trigger={
        <Button variant="ghost" size="icon" aria-label={t('list.keys')} className="max-sm:hidden">
          <Keyboard aria-hidden />
        </Button>
      }
    >
      <dl className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-1">
        {keys.map(([key, meaning]) => (
          <Fragment key={key}>
            <dt>
              <Key>{key}</Key>
            </dt>
            <dd>{meaning}</dd>
          </Fragment>
        ))}
      </dl>
      <p className="mt-2 text-xs text-muted">{t('keys.hint')}</p>
    </Popover>
  );
}

interface ChecklistProps {
  filter: StepFilter;
  onFilter(filter: StepFilter): void;
}

/** Every step in order. A filter is applied when it is set, so no row leaves while being worked on. */
export function Checklist({ filter, onFilter }: ChecklistProps): ReactNode {
  const { rows, states, progress, outbox, words, selection, select } = useRoom();
  const { t } = words;
  const titleId = useId();
  const matching = useMemo(
    () => filterSteps(rows, { states, progress }, filter, outbox.name),
    [rows, states, progress, filter, outbox.name],
  );
  const [applied, setApplied] = useState({ filter, rows, ...matching });
  if (applied.filter !== filter || applied.rows !== rows) setApplied({ filter, rows, ...matching });
  const { steps, blockers } = applied;
  const outdated =
    steps.length !== matching.steps.length ||
    steps.some((step, index) => step !== matching.steps[index]);
  const ids = steps.map(({ id }) => id);
  const allSelected = ids.length > 0 && ids.every((id) => selection.has(id));

  return (
    <section
      id="checklist"
      aria-labelledby={titleId}
      className="card @container scroll-mt-16 overflow-hidden"
    >
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1.5 border-b py-1.5 pr-1.5">
        <label className="grid h-8 w-8 cursor-pointer place-items-center pl-1.5">
          <input
            type="checkbox"
            aria-label={t('list.selectAll')}
            title={t('list.selectAll')}
            checked={allSelected}
            onChange={() => select(ids, !allSelected)}
          />
        </label>
        <h2 id={titleId} className="font-semibold">
          {t('list.title')}{' '}
          <span className="ml-1 font-normal text-muted tabular-nums">{steps.length}</span>
        </h2>
        <p className="min-w-0 flex-1 basis-0 truncate text-xs text-muted">
          {blockers > 0 && t('list.blockers', { count: blockers })}
        </p>
        {outdated && (
          <Button size="sm" variant="ghost" onClick={() => onFilter({ ...filter })}>
            <RefreshCw aria-hidden />
            {t('list.refresh')}
          </Button>
        )}
        <div className="flex min-w-0 gap-1.5 @max-2xl:basis-full @max-2xl:pl-1.5">
          <Input
            type="search"
            aria-label={t('list.search')}
            placeholder={t('list.search')}
            value={filter.text}
            onChange={(event) => onFilter({ ...filter, text: event.target.value })}
            className="w-56 flex-auto"
          />
          <Select
            aria-label={t('list.show')}
            value={filter.view}
            onChange={(event) =>
              onFilter({ ...filter, view: event.target.value as StepFilter['view'] })
            }
            className="shrink-0"
          >
            {VIEWS.map((view) => (
              <option key={view} value={view}>
                {t(`list.filter.${view}`)}
              </option>
            ))}
          </Select>
          <KeyHelp />
        </div>
      </div>
      {steps.length > 0 ? (
        <Lines rows={steps} />
      ) : (
        <p className="p-8 text-center text-muted">{t('list.noMatch')}</p>
      )}
    </section>
  );
}
