import { useSearchParams } from 'next/navigation';
import { useCallback, useEffect, useState } from 'react';
import { parseView, viewQuery, type View } from '@/lib/timeline/view';

export type ChangeView = (change: Partial<View>) => void;

/**
 * Typing and wheel zoom change the view faster than browsers let the address change. And Next draws
 * the page again for a new address, which should not hold up a filter's rows.
 */
const ADDRESS_DELAY = 200;

/** The view, kept in the address so that it survives a reload and can be shared. */
export function useView(): [View, ChangeView] {
  const address = useSearchParams().toString();
  const [state, setState] = useState(() => ({
    view: parseView(address),
    address,
    written: address,
    eager: true,
  }));
  if (address !== state.address) {
    const ours = address === state.written;
    setState({ ...state, address, written: address, view: ours ? state.view : parseView(address) });
  }

  const { view, written, eager } = state;
  useEffect(() => {
    const query = viewQuery(view);
    const shown = parseView(written);
    if (query === viewQuery(shown)) return;
    function write(): void {
      // Back returns to the previous day, without stepping through every filter.
      history[view.date === shown.date ? 'replaceState' : 'pushState'](
        null,
        '',
        query ? `/?${query}` : '/',
      );
      setState((current) => ({ ...current, written: query }));
    }
    const timer = setTimeout(write, eager ? 0 : ADDRESS_DELAY);
    // Written after a click on a link, it would call that navigation off.
    addEventListener('pointerdown', write, true);
    return () => {
      clearTimeout(timer);
      removeEventListener('pointerdown', write, true);
    };
  }, [view, written, eager]);

  const change = useCallback<ChangeView>((changed) => {
    setState((current) => ({
      ...current,
      view: { ...current.view, ...changed },
      eager: 'date' in changed || 'run' in changed,
    }));
  }, []);
  return [view, change];
}
