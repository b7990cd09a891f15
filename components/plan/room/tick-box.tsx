import { clsx } from 'clsx';
import { Check, Minus } from 'lucide-react';
import type { ReactNode } from 'react';
import { isDone, isVerified } from '@/lib/plan/progress';
import { useRoom, type RoomView } from './room-context';

/** Ticks the steps, or takes their ticks back when there is nothing left to tick. */
export function toggleTick(room: RoomView, ids: readonly string[]): void {
  const open = ids.filter((id) => !isDone(room.stateOf(id)));
  const ticking = ids.length === 1 ? open : room.targets('tick', ids);
  if (ticking.length > 0) return room.act('tick', ticking);
  room.act(
    'undo',
    ids.filter((id) => ids.length === 1 || room.stateOf(id).mark?.kind === 'tick'),
  );
}

export function TickBox({
  ids,
  run,
  tabIndex,
}: {
  ids: string[];
  run: string;
  tabIndex: number;
}): ReactNode {
  const room = useRoom();
  const states = ids.map(room.stateOf);
  const done = states.filter(isDone).length;
  const verified = states.every(isVerified);
  const skipped = states.every((state) => state.mark?.kind === 'skip');
  const Icon = done < ids.length || skipped ? Minus : Check;
  return (
    <button
      type="button"
      role="checkbox"
      aria-checked={done === ids.length ? true : done > 0 && 'mixed'}
      aria-label={room.words.t('step.done', { run })}
      disabled={
        verified ||
        ids.every((id) => room.rowOf(id)?.readOnly) ||
        room.live.data.details.closed !== null
      }
      tabIndex={tabIndex}
      onClick={() => toggleTick(room, ids)}
      className="group/tick grid size-8 shrink-0 place-items-center rounded-full"
    >
      <span
        className={clsx(
          'grid size-5 place-items-center rounded-full border-[1.5px]',
          verified && 'border-success bg-success text-surface',
          !verified &&
            done > 0 &&
            (skipped ? 'border-faint text-faint' : 'border-stale text-stale'),
          done === 0 && 'border-faint group-enabled/tick:group-hover/tick:border-accent',
        )}
      >
        {done > 0 && <Icon aria-hidden strokeWidth={3} className="size-3" />}
      </span>
    </button>
  );
}
