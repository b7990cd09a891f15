import { dayPage, type DayPage, type Viewport } from '../timeline/day-page';
import { parseView } from '../timeline/view';
import { daySnapshot } from './day-snapshot';
import { monitor } from './monitor';

export interface LoadedDay extends DayPage {
  /** Whether the source could be trusted when these figures were taken. */
  fresh: boolean;
}

/** What the home page shows under a query string. Null until the source has been read. */
export async function loadDay(query: string, viewport: Viewport): Promise<LoadedDay | null> {
  const view = parseView(query);
  const { fresh } = monitor().status();
  const day = await daySnapshot(view.date);
  return day && { ...dayPage(day.snapshot, day.date, view, viewport), fresh };
}
