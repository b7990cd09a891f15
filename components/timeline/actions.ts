'use server';

import { z } from 'zod';
import { dateSchema } from '@/lib/model/date-schema';
import { daySnapshot } from '@/lib/server/day-snapshot';
import { monitor } from '@/lib/server/monitor';
import { runDetail, type RunDetail } from '@/lib/timeline/run-detail';

export interface LoadedRun extends RunDetail {
  /** Into the scheduler, when its address is set. */
  link: string | null;
}

/** Null when there is no such run. */
export async function loadRun(id: string, date: string): Promise<LoadedRun | null> {
  const day = await daySnapshot(dateSchema.parse(date));
  const run = day && runDetail(day.snapshot, z.string().parse(id));
  if (!run) return null;
  const { projectCode, workflowCode, instance } = run;
  return {
    ...run,
    link: monitor().linkTo({ projectCode, workflowCode, instanceId: instance?.id }),
  };
}
