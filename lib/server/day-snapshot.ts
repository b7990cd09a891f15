import type { Snapshot } from '../day/types';
import { dateOf, daySpan } from '../model/time';
import { currentViewer } from './access/viewer';
import { visibleSnapshot } from './access/visible-snapshot';
import { now } from './clock';
import { monitor } from './monitor';

/** The viewer's part of the latest snapshot. */
export async function shownSnapshot(): Promise<Snapshot | null> {
  const viewer = await currentViewer();
  const snapshot = await monitor().snapshot();
  return snapshot && visibleSnapshot(viewer, snapshot);
}

/** Their part of one that holds the date, which is today in the display zone when none is given. */
export async function daySnapshot(
  wanted?: string | null,
): Promise<{ snapshot: Snapshot; date: string } | null> {
  const viewer = await currentViewer();
  const current = await monitor().snapshot();
  if (!current) return null;
  const date = wanted ?? dateOf(now(), current.zone);
  const snapshot = await monitor().glance(daySpan(date, current.zone));
  return snapshot && { snapshot: visibleSnapshot(viewer, snapshot), date };
}
