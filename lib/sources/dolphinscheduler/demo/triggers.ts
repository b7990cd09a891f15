import { DAY, HOUR, type Instant, SECOND, type Span } from '../../../model/time';
import { type Cron, firings, parseQuartz } from '../../../schedule/quartz';
import { FIRE_EVERY_MISFIRE } from '../codes';
import type { Agenda } from './agenda';
import { SCHEDULE_END } from './definition-rows';
import type { DsDatabase, Row } from './ds-database';
import { type DemoWorkflow, SCHEDULE_ZONE } from './warehouse/types';

const SKIP_MISFIRES = 2;
const END_TIME = Date.parse(`${SCHEDULE_END.replace(' ', 'T')}+08:00`);

interface Trigger {
  workflow: DemoWorkflow;
  cron: Cron;
  firedAt: Instant;
}

function keyOf({ workflow }: Trigger): Row {
  return {
    sched_name: 'DolphinScheduler',
    trigger_name: `job_${workflow.id}`,
    trigger_group: `jobgroup_${workflow.project.id}`,
  };
}

export function nextFiring(cron: Cron, after: Instant): Instant | null {
  for (const reach of [HOUR, DAY, 62 * DAY]) {
    const from = after + SECOND;
    const [next] = firings(cron, SCHEDULE_ZONE, { from, to: from + reach });
    if (next) return next;
  }
  return null;
}

/** Fires the online schedules and keeps Quartz's tables up to date. */
export class Triggers {
  private readonly triggers: Trigger[] = [];
  private readonly unwritten: Set<Trigger>;
  private created = false;

  constructor(
    workflows: DemoWorkflow[],
    private readonly agenda: Agenda,
    private readonly startedAt: Instant,
    private readonly fire: (workflow: DemoWorkflow) => void,
  ) {
    for (const workflow of workflows) {
      if (!workflow.online || !workflow.crontab) continue;
      const parsed = parseQuartz(workflow.crontab);
      if (!parsed.ok) throw new Error(`The generator made a bad crontab: ${workflow.crontab}`);
      this.triggers.push({ workflow, cron: parsed.cron, firedAt: -1 });
    }
    this.unwritten = new Set(this.triggers);
    this.planDay();
  }

  countSlots(span: Span): number {
    return this.triggers.reduce(
      (count, { cron }) => count + firings(cron, SCHEDULE_ZONE, span).length,
      0,
    );
  }

  async write(db: DsDatabase): Promise<void> {
    const rows = [...this.unwritten].map((trigger): Row => {
      const key = keyOf(trigger);
      return {
        ...key,
        job_name: key.trigger_name,
        job_group: key.trigger_group,
        next_fire_time: nextFiring(trigger.cron, this.agenda.now),
        prev_fire_time: trigger.firedAt,
        priority: 5,
        trigger_state: 'WAITING',
        trigger_type: 'CRON',
        start_time: this.startedAt,
        end_time: END_TIME,
        misfire_instr: db.version === '2.0' ? SKIP_MISFIRES : FIRE_EVERY_MISFIRE,
      };
    });
    this.unwritten.clear();
    const names = rows.map((row) => row.trigger_name);
    await db.delete('qrtz_triggers', 'trigger_name', names);
    await db.insert('qrtz_triggers', rows);
    if (this.created) return;
    this.created = true;
    await db.insert(
      'qrtz_cron_triggers',
      this.triggers.map((trigger) => ({
        ...keyOf(trigger),
        cron_expression: trigger.workflow.crontab?.toUpperCase(),
        time_zone_id: SCHEDULE_ZONE,
      })),
    );
  }

  private planDay(): void {
    const from = this.agenda.now + SECOND;
    for (const trigger of this.triggers) {
      const fire = (): void => {
        trigger.firedAt = this.agenda.now;
        this.unwritten.add(trigger);
        this.fire(trigger.workflow);
      };
      for (const slot of firings(trigger.cron, SCHEDULE_ZONE, { from, to: from + DAY })) {
        this.agenda.at(slot, fire);
      }
    }
    this.agenda.at(this.agenda.now + DAY, () => this.planDay());
  }
}
