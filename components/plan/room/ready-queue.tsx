import { clsx } from 'clsx';
import { Play } from 'lucide-react';
import { useEffect, useId, useMemo, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { isHidden } from '@/lib/model/hidden';
import { SECOND } from '@/lib/model/time';
import { isDone } from '@/lib/plan/progress';
import { useRoom } from './room-context';
import { useLineCursor } from './use-line-cursor';

const SHOWN = 20;
/** After a tap, or after the pointer has left, rows stay put this long. */
const SETTLE = 1.2 * SECOND;

/** While `holding`, ids keep their places, and new ones join at the end. */
function useSteadyOrder(wanted: string[], holding: boolean): string[] {
  const [shown, setShown] = useState(wanted);
  const next = holding ? [...new Set([...shown, ...wanted])] : wanted;
  if (next.join() !== shown.join()) setShown(next);
  return shown;
}

interface ReadyQueueProps {
  /** Of the steps that are ready, the lowest goes first. */
  rankOf(id: string): number;
  onShowAll(): void;
}

/** What can be started now, most urgent first. Its height is fixed, so the list below never shifts. */
export function ReadyQueue({ rankOf, onShowAll }: ReadyQueueProps): ReactNode {
  const { rows, progress, words, stateOf, targets, setRunChoice, question, outbox } = useRoom();
  const { t } = words;
  const titleId = useId();
  const [pointing, setPointing] = useState(false);
  const [typing, setTyping] = useState(false);
  const [settled, setSettled] = useState(true);
  const engaged = pointing || typing || (!settled && (question !== null || outbox.naming));
  if (engaged && settled) setSettled(false);
  useEffect(() => {
    const timer = engaged ? undefined : setTimeout(() => setSettled(true), SETTLE);
    return () => clearTimeout(timer);
  }, [engaged]);

  const ready = rows
    .filter(({ id }) => progress.get(id)!.phase === 'ready' && !isHidden(id))
    .map(({ id }) => id)
    .sort((a, b) => rankOf(a) - rankOf(b));
  const ids = useSteadyOrder(ready.slice(0, SHOWN), !settled);
  const shown = useMemo(
    () => ids.flatMap((id) => rows.find((row) => row.id === id) ?? []),
    [ids, rows],
  );
  const { lines, draw } = useLineCursor(shown);

  return (
    <section aria-labelledby={titleId} className="card @container overflow-hidden">
      <div className="flex h-11 items-center gap-2 border-b pr-2 pl-3">
        <h2 id={titleId} className="mr-auto font-semibold whitespace-nowrap">
          {t('queue.title')}{' '}
          <span className="ml-1 font-normal text-muted tabular-nums">{ready.length}</span>
        </h2>
        {ready.length > SHOWN && (
          <Button size="sm" variant="ghost" onClick={onShowAll}>
            {t('queue.all', { count: ready.length })}
          </Button>
        )}
        {targets('run', ready).length > 0 && (
          <Button size="sm" onClick={() => setRunChoice('ready')}>
            <Play aria-hidden />
            {t('queue.run')}
          </Button>
        )}
      </div>
      <div
        onPointerEnter={() => setPointing(true)}
        onPointerLeave={() => setPointing(false)}
        onFocus={(event) => setTyping(event.target.matches(':focus-visible'))}
        onBlur={() => setTyping(false)}
        className={clsx('overflow-y-auto', rows.length > 8 ? 'h-64' : 'h-32')}
      >
        {lines.length > 0 ? (
          <ul>{lines.map((_, index) => draw(index))}</ul>
        ) : (
          <p className="grid h-full place-items-center px-6 text-center text-muted">
            {t(rows.every(({ id }) => isDone(stateOf(id))) ? 'queue.finished' : 'queue.none')}
          </p>
        )}
      </div>
    </section>
  );
}
