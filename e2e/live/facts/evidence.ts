import { phaseOf, rowsAt, truthAt, type Recording, type Row } from '../recording/recording';
import { flowWord } from '../../../lib/sources/dolphinscheduler/api/start-calls';
import { atLeast } from '../release';
import type { PhaseName } from '../scenario/phases';
import type { JournalEntry } from '../scenario/workspace';
import { wallClock } from '../wall-clock';

/** A statement about DolphinScheduler itself that can be checked once `after` has been played. */
export interface Fact {
  after: PhaseName;
  title: string;
  check(evidence: Evidence): void;
}

/** A recording, looked up by workflow name. Columns are in lower case and say `workflow`. */
export class Evidence {
  constructor(readonly recording: Recording) {}

  since(release: string): boolean {
    return atLeast(this.recording.version, release);
  }

  rows(phase: PhaseName, table: string): Row[] {
    const wanted = table.replace('workflow', flowWord(this.recording.version));
    const spelt = Object.keys(this.recording.columns).find((it) => it.toLowerCase() === wanted);
    return rowsAt(this.recording, phase, spelt ?? wanted)
      .map((row) => Object.entries(row))
      .map((cells) => cells.map(([k, v]) => [k.toLowerCase().replace('process', 'workflow'), v]))
      .map((cells) => Object.fromEntries(cells) as Row)
      .sort((a, b) => Number(a.id) - Number(b.id));
  }

  workflow(name: string): Recording['workflows'][string] {
    return this.recording.workflows[name]!;
  }

  slot(name: string): number {
    return this.workflow(name).schedule!.slot;
  }

  /** An instant as it should stand in a DATETIME column. */
  stored(instant: number): string {
    return wallClock(instant, this.recording.jvmZone);
  }

  instances(phase: PhaseName, name: string): Row[] {
    const code = String(this.workflow(name).code);
    return this.rows(phase, 't_ds_workflow_instance').filter(
      (row) => row.workflow_definition_code === code,
    );
  }

  /** Throws unless the workflow has exactly one instance. */
  instance(phase: PhaseName, name: string): Row {
    const [only, ...others] = this.instances(phase, name);
    if (!only || others.length > 0) throw new Error(`${name} has not exactly one instance`);
    return only;
  }

  tasks(phase: PhaseName, name: string): Row[] {
    const { id } = this.instance(phase, name);
    return this.rows(phase, 't_ds_task_instance').filter((row) => row.workflow_instance_id === id);
  }

  /** `name state flag` for each attempt, oldest first. */
  attempts(phase: PhaseName, name: string): string[] {
    return this.tasks(phase, name).map((row) => `${row.name} ${row.state} ${row.flag}`);
  }

  schedule(phase: PhaseName, name: string): Row | undefined {
    const id = String(this.workflow(name).schedule?.id);
    return this.rows(phase, 't_ds_schedules').find((row) => row.id === id);
  }

  trigger(phase: PhaseName, name: string, table = 'qrtz_triggers'): Row | undefined {
    const job = `job_${this.workflow(name).schedule?.id}`;
    return this.rows(phase, table).find((row) => row.trigger_name === job);
  }

  journal(phase: PhaseName, name: string): JournalEntry[] {
    return truthAt(this.recording, phase).journal.filter((entry) => entry.workflow === name);
  }

  reply(phase: PhaseName, asked: string): { status: number; code: number; data?: unknown } {
    const reply = phaseOf(this.recording, phase).replies[asked];
    if (!reply) throw new Error(`"${asked}" was not sent in the phase ${phase}`);
    return reply;
  }
}
