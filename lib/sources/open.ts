import type { SchedulerKind } from '../model/scheduler';
import { openAirflow } from './airflow/source';
import { openAzkaban } from './azkaban/source';
import { openDolphinScheduler } from './dolphinscheduler/source';
import type { Source, SourceOptions } from './source';

const OPENERS: Record<SchedulerKind, (options: SourceOptions) => Promise<Source>> = {
  dolphinscheduler: openDolphinScheduler,
  airflow: openAirflow,
  azkaban: openAzkaban,
};

export function openSource(options: SourceOptions & { kind: SchedulerKind }): Promise<Source> {
  return OPENERS[options.kind](options);
}
