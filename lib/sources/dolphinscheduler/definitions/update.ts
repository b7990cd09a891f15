import { setTimeout as sleep } from 'node:timers/promises';
import { DAY, SECOND, type Instant } from '../../../model/time';
import { firingsOf } from '../../../schedule/slots';
import { javaZone } from '../../../schedule/java-zones';
import type { Definition } from './definition';
import type { Project, StoredSchedule, StoredWorkflow } from './project';

/** Before each attempt to put things back: together, long enough for an API server to restart. */
const PAUSES = [0, 1, 2, 4, 8, 15, 30, 30].map((seconds) => seconds * SECOND);

interface UpdateOptions {
  say: (line: string) => void;
  /** Once it is aborted, nothing more is saved, but what was online is still put back. */
  signal: AbortSignal;
  pauses?: number[];
}

/** Why DolphinScheduler would not let it online again; null if nothing is in the way. */
async function obstacleToReturn(
  project: Project,
  { tasks }: Definition,
  schedules: StoredSchedule[],
): Promise<string | null> {
  for (const { taskType, taskParams } of tasks) {
    if (!taskType.startsWith('SUB_')) continue;
    const child = await project.read(Number(taskParams[`${project.word}DefinitionCode`]));
    if (!child.online) return `its sub-workflow ${child.definition.name} is offline`;
  }
  // The end is given in a zone that is not told, so a day's doubt counts against it.
  const hasEnded = ({ endTime }: StoredSchedule): boolean =>
    Date.parse(endTime.slice(0, 10)) < Date.now() + DAY;
  if (schedules.some(hasEnded)) return 'its schedule has ended, or is about to';
  return schedules.length > 0 && (await project.lacksMaster()) ? 'no master is running' : null;
}

/** Each attempt looks first, since a call that went unanswered may have worked. */
async function putBack(project: Project, code: number, schedules: StoredSchedule[]): Promise<void> {
  if (!(await project.read(code)).online) await project.release(code, 'ONLINE');
  const online = new Set((await project.onlineSchedules(code)).map(({ id }) => id));
  for (const { id } of schedules) if (!online.has(id)) await project.putScheduleOnline(id);
}

function missedSlots(schedules: StoredSchedule[], from: Instant): Instant[] {
  return schedules.flatMap(({ crontab, timezoneId }) => {
    const zone = timezoneId && javaZone(timezoneId);
    return zone ? firingsOf({ crontab, zone }, { from, to: Date.now() }) : [];
  });
}

function failureOf(work: Promise<void>): Promise<Error | null> {
  return work.then(
    () => null,
    (error: Error) => error,
  );
}

/** Saves a new version. The workflow and its schedule end as they began, whatever happens. */
export async function updateWorkflow(
  project: Project,
  stored: StoredWorkflow,
  next: Definition,
  { say, signal, pauses = PAUSES }: UpdateOptions,
): Promise<void> {
  const { code, online } = stored;
  const schedules = online ? await project.onlineSchedules(code) : [];
  const obstacle = online && (await obstacleToReturn(project, next, schedules));
  if (obstacle) {
    throw new Error(
      `Nothing was changed: ${next.name} must go offline to be saved, and could not come back because ${obstacle}. Put that right, or take it offline yourself.`,
    );
  }
  const latest = await project.read(code);
  if (latest.version !== stored.version || latest.online !== online)
    throw new Error(`Nothing was changed: someone has just changed ${next.name}. Try again.`);
  signal.throwIfAborted();
  if (!online) return project.update(stored, next);

  const both = schedules.length > 0 ? `${next.name} and its schedule` : next.name;
  say(`Taking ${both} offline to save it.`);
  const offlineFrom = Date.now();
  const failure = await failureOf(
    project.release(code, 'OFFLINE').then(() => {
      signal.throwIfAborted();
      return project.update(stored, next);
    }),
  );
  let stuck: Error | null = null;
  for (const pause of pauses) {
    if (stuck) say(`Not back online yet. ${stuck.message} Trying again.`);
    await sleep(pause);
    stuck = await failureOf(putBack(project, code, schedules));
    if (!stuck) break;
  }
  if (stuck) {
    const outcome = failure ? `The update failed. ${failure.message}` : 'The update was saved.';
    throw new Error(
      `${outcome}\n${both} MAY STILL BE OFFLINE. ${stuck.message}\nPut ${both} online in DolphinScheduler.`,
    );
  }
  say(`Back online: ${both}.`);
  const [missed] = missedSlots(schedules, offlineFrom);
  if (missed !== undefined)
    say(`A run was due at ${new Date(missed).toISOString()}, while it was offline. Check it ran.`);
  if (failure) throw failure;
}
