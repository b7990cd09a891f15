import { z } from 'zod';
import type { Schedule, WorkflowProblem } from '../../model/catalog';
import { SECOND, type Instant } from '../../model/time';
import type { PeriodTimetable } from '../../model/timetable';
import { parseQuartz } from '../../schedule/quartz';
import { javaZone } from '../../schedule/java-zones';
import type { Database, Row } from '../database';
import { queryByIds } from '../sql';
import { decodeBlob } from './blobs';
import { flowCode } from './codes';
import { NO_OPTIONS, optionsSchema, type Options } from './options';

/** Azkaban's own end date for a schedule that has none. */
const NO_END = 2524608000000;

const condition = z.object({
  checkers: z.array(
    z.object({
      checkerJson: z.object({
        id: z.string().optional(),
        cronExpression: z.string().nullish(),
        period: z.string().nullish(),
        timezone: z.string().default('UTC'),
        firstCheckTime: z.coerce.number(),
        nextCheckTime: z.coerce.number(),
      }),
    }),
  ),
});

const triggerSchema = z.object({
  status: z.string(),
  submitTime: z.coerce.number(),
  resetOnTrigger: z.string().optional(),
  triggerCondition: condition,
  expireCondition: condition.optional(),
  actions: z.array(
    z.object({
      actionJson: z.object({
        projectId: z.coerce.number(),
        flowName: z.string(),
        submitUser: z.string(),
        executionOptions: optionsSchema.default(NO_OPTIONS),
      }),
    }),
  ),
});

/** A flow's one schedule. */
export interface FlowTrigger {
  workflowCode: string;
  schedule: Schedule;
  problems: WorkflowProblem[];
  submitUser: string;
  options: Options;
  /** As last saved: Azkaban skips past slots at a restart, and saves that only when it next fires. */
  nextCheck: Instant;
  savedAt: Instant;
}

function periodOf(period: string | null | undefined, firstCheck: Instant): PeriodTimetable {
  const [, count = 0, unit = 'd'] = /^(\d+)([yMwdhms])$/.exec(period ?? '') ?? [];
  const anchor = firstCheck - (firstCheck % SECOND);
  return { kind: 'period', anchor, count: Number(count), unit: unit as PeriodTimetable['unit'] };
}

function triggerOf(row: Row): FlowTrigger | null {
  const trigger = decodeBlob(row.data, row.enc_type, triggerSchema);
  const checker = trigger?.triggerCondition.checkers[0]?.checkerJson;
  const action = trigger?.actions[0]?.actionJson;
  if (!trigger || !checker || !action) return null;

  const { cronExpression, timezone, firstCheckTime } = checker;
  const repeats = trigger.resetOnTrigger !== 'false';
  const period = periodOf(repeats ? checker.period : null, firstCheckTime);
  const end = trigger.expireCondition?.checkers.find(({ checkerJson }) =>
    checkerJson.id?.startsWith('EndTimeChecker'),
  );
  const zone = javaZone(timezone);
  const problems: WorkflowProblem[] = zone ? [] : [{ kind: 'unknown-zone', subject: timezone }];
  if (cronExpression && !parseQuartz(cronExpression).ok)
    problems.push({ kind: 'bad-crontab', subject: cronExpression });
  // A period may be counted from a date long before the schedule was made.
  const createdAt = cronExpression ? firstCheckTime : trigger.submitTime;
  const online = trigger.status === 'READY';
  const savedAt = Number(row.modify_time);
  return {
    workflowCode: flowCode(action.projectId, action.flowName),
    schedule: {
      id: String(row.trigger_id),
      ...(cronExpression
        ? { crontab: cronExpression }
        : { crontab: period.count > 0 ? period.count + period.unit : 'once', timetable: period }),
      zone: zone ?? 'UTC',
      window: {
        from: cronExpression ? createdAt : Math.max(createdAt, period.anchor),
        to: end?.checkerJson.nextCheckTime ?? NO_END,
      },
      online,
      createdAt,
      // Every firing saves the row, so its time dates only the end of a schedule.
      changedAt: online ? createdAt : savedAt,
    },
    problems,
    submitUser: action.submitUser,
    options: action.executionOptions,
    nextCheck: checker.nextCheckTime,
    savedAt,
  };
}

/** Reads the schedules, fetching a blob only when its row has been saved again. */
export class TriggerReader {
  private known = new Map<number, FlowTrigger>();

  constructor(private readonly db: Database) {}

  /** By workflow code. */
  async read(): Promise<Map<string, FlowTrigger>> {
    const rows = await this.db.query(`SELECT trigger_id, modify_time FROM triggers
      WHERE trigger_source = 'SimpleTimeTrigger' ORDER BY trigger_id`);
    const changed = rows
      .filter((row) => this.known.get(Number(row.trigger_id))?.savedAt !== Number(row.modify_time))
      .map((row) => Number(row.trigger_id));
    const blobs = await queryByIds(
      this.db,
      changed,
      (list) =>
        `SELECT trigger_id, modify_time, enc_type, data FROM triggers WHERE trigger_id IN ${list}`,
    );
    const fresh = new Map(blobs.map((row) => [Number(row.trigger_id), triggerOf(row)]));
    this.known = new Map(
      rows.flatMap((row) => {
        const id = Number(row.trigger_id);
        const trigger = fresh.get(id) ?? this.known.get(id);
        return trigger ? [[id, trigger]] : [];
      }),
    );
    return new Map([...this.known.values()].map((it) => [it.workflowCode, it]));
  }
}
