import {
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type ComponentProps,
  type KeyboardEvent,
  type ReactNode,
} from 'react';
import { flushSync } from 'react-dom';
import { foldSteps, stepsOn, type Line } from '@/lib/plan/fold';
import type { StepRow } from '@/lib/plan/room-types';
import { useRoom } from './room-context';
import { StepLine, type LineActions } from './step-line';
import { toggleTick } from './tick-box';
import { VERBS } from './verbs';

const PAGE = 10;
const MOVES: Record<string, number> = {
  ArrowDown: 1,
  j: 1,
  ArrowUp: -1,
  k: -1,
  PageDown: PAGE,
  PageUp: -PAGE,
  End: Infinity,
  Home: -Infinity,
};

interface LineCursor {
  lines: Line<StepRow>[];
  /** The index of the line that takes the focus. A list must always draw it. */
  cursor: number;
  /** A list item that the keyboard can work. */
  draw(index: number, props?: ComponentProps<'li'>): ReactNode;
}

/** The lines of a list of steps, with one tab stop, folding, range selection and keys. */
export function useLineCursor(rows: readonly StepRow[]): LineCursor {
  const room = useRoom();
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set());
  const [cursorKey, setCursorKey] = useState('');
  const anchorKey = useRef('');
  const lines = useMemo(() => foldSteps(rows, opened), [rows, opened]);
  const indexOf = (key: string): number => lines.findIndex((line) => line.key === key);
  const cursor = Math.max(indexOf(cursorKey), 0);
  const idsOf = (some: Line<StepRow>[]): string[] => some.flatMap(stepsOn).map(({ id }) => id);

  function open(index: number): void {
    const line = lines[index]!;
    if (line.kind === 'step') return room.open(line.key);
    const others = [...opened].filter((key) => key !== line.key);
    setOpened(new Set(line.open ? others : [...others, line.key]));
  }

  function select(index: number, range: boolean): void {
    const anchor = range ? indexOf(anchorKey.current) : -1;
    const [from, to] =
      anchor < 0 ? [index, index] : [Math.min(anchor, index), Math.max(anchor, index)];
    const selected = idsOf([lines[index]!]).every((id) => room.selection.has(id));
    room.select(idsOf(lines.slice(from, to + 1)), !selected);
    anchorKey.current = lines[index]!.key;
  }

  // The same object every time, so that scrolling draws only the lines that come into view.
  const latest = useRef({ open, select });
  useLayoutEffect(() => void (latest.current = { open, select }));
  const actions = useMemo(
    (): LineActions => ({
      open: (index) => latest.current.open(index),
      select: (index, range) => latest.current.select(index, range),
    }),
    [],
  );

  function move(item: HTMLElement, from: number, by: number, selecting: boolean): void {
    const to = Math.min(Math.max(from + by, 0), lines.length - 1);
    const line = lines[to]!;
    if (selecting)
      room.select(idsOf(lines.slice(Math.min(from, to), Math.max(from, to) + 1)), true);
    if (room.openId && line.kind === 'step') room.open(line.key);
    const list = item.parentElement;
    flushSync(() => setCursorKey(line.key));
    list?.querySelector<HTMLElement>(`[data-index="${to}"]`)?.focus();
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>, index: number): void {
    const { key, currentTarget: item } = event;
    // Keys pressed in a row's menu reach here too, through React's portal.
    if (event.defaultPrevented || !item.contains(event.target as Node)) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const line = lines[index]!;
    const ids = room.selection.size > 0 ? [...room.selection] : idsOf([line]);
    const verb = VERBS.find((each) => each.key === key)?.verb;
    const onItem = event.target === item;
    if (MOVES[key]) move(item, index, MOVES[key], event.shiftKey);
    else if (verb) room.act(verb, ids);
    else if (key.toLowerCase() === 'x') select(index, event.shiftKey);
    else if (key === ' ' && onItem) toggleTick(room, ids);
    else if (key === 'Enter' && onItem) open(index);
    else if (key === 'Escape') room.select([...room.selection], false);
    else return;
    event.preventDefault();
  }

  function draw(index: number, props?: ComponentProps<'li'>): ReactNode {
    const line = lines[index]!;
    return (
      <li
        key={line.key}
        {...props}
        data-index={index}
        data-step={line.key}
        aria-setsize={lines.length}
        aria-posinset={index + 1}
        tabIndex={index === cursor ? 0 : -1}
        onFocus={() => setCursorKey(line.key)}
        onKeyDown={(event) => onKeyDown(event, index)}
        className="w-full scroll-mt-14 scroll-mb-20 -outline-offset-2 focus-visible:relative focus-visible:z-10"
      >
        <StepLine {...{ line, index, actions }} current={index === cursor} />
      </li>
    );
  }

  return { lines, cursor, draw };
}
