import type { SchedulerKind } from '../model/scheduler';
import { openAzkaban } from './azkaban/source';
import { openDolphinScheduler } from './dolphinscheduler/source';
import type { Source, SourceOptions } from './source';

const OPENERS: Partial<Record<SchedulerKind, (options: SourceOptions) => Promise<Source>>> = {
  dolphinscheduler: openDolphinScheduler,
  azkaban: openAzkaban,
};

export function openSource(options: SourceOptions & { kind: SchedulerKind }): Promise<Source> {
  return OPENERS[options.kind]!(options);
}
