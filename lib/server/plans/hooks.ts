import { log } from '../log';
import { shared } from '../../model/shared';
import type { Room } from './room';

type Listeners<Args extends unknown[]> = Set<(...args: Args) => void>;

const advances = (): Listeners<[Room, number]> => shared('plan-advances', () => new Set());
const reviews = (): Listeners<[Room]> => shared('plan-reviews', () => new Set());

function tell<Args extends unknown[]>(listeners: Listeners<Args>, ...args: Args): void {
  for (const listener of listeners) {
    try {
      listener(...args);
    } catch (error) {
      log.error({ err: error }, 'An observer of plans failed');
    }
  }
}

/** Hears of each revision after `since` that a room makes or reads. Gives the way to stop. */
export function onPlanAdvance(listener: (room: Room, since: number) => void): () => void {
  advances().add(listener);
  return () => advances().delete(listener);
}

/** Hears whenever a room is level with a snapshot: "all clear" can come without a revision. */
export function onPlanReview(listener: (room: Room) => void): () => void {
  reviews().add(listener);
  return () => reviews().delete(listener);
}

export function tellAdvance(room: Room, since: number): void {
  tell(advances(), room, since);
}

export function tellReview(room: Room): void {
  tell(reviews(), room);
}
