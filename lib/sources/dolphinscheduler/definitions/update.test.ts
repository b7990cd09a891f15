import { expect, test } from 'vitest';
import { emptyDefinition } from './merge';
import type { Project, StoredWorkflow } from './project';
import { updateWorkflow } from './update';

type Call = 'OFFLINE' | 'update' | 'ONLINE' | 'schedule';

/** A stand-in with DolphinScheduler's rules for going online. The live suite has the real ones. */
class Scheduler {
  readonly word = 'process';
  readonly calls: Call[] = [];
  readonly stop = new AbortController();
  online = true;
  scheduled = true;
  hasMaster = true;
  endTime = '2126-01-01 00:00:00';
  /** Runs once a call has taken effect. */
  after: (call: Call) => void = () => {};

  async read(): Promise<StoredWorkflow> {
    return { code: 1, version: 1, online: this.online, definition: emptyDefinition('dw') };
  }
  async onlineSchedules(): Promise<object[]> {
    return this.scheduled ? [{ id: 5, endTime: this.endTime }] : [];
  }
  async lacksMaster(): Promise<boolean> {
    return !this.hasMaster;
  }
  async release(_code: number, state: 'ONLINE' | 'OFFLINE'): Promise<void> {
    this.online = state === 'ONLINE';
    this.scheduled &&= this.online;
    this.done(state);
  }
  async update(): Promise<void> {
    expect(this.online).toBe(false);
    this.done('update');
  }
  async putScheduleOnline(): Promise<void> {
    if (!this.online || this.scheduled || !this.hasMaster) throw new Error('Refused.');
    this.scheduled = true;
    this.done('schedule');
  }

  async run(): Promise<void> {
    const stored = await this.read();
    const options = { say: () => {}, signal: this.stop.signal, pauses: [0, 0, 0] };
    return updateWorkflow(this as unknown as Project, stored, stored.definition, options);
  }

  private done(call: Call): void {
    this.calls.push(call);
    this.after(call);
  }
}

test.each([
  [true, true, ['OFFLINE', 'update', 'ONLINE', 'schedule']],
  [true, false, ['OFFLINE', 'update', 'ONLINE']],
  [false, false, ['update']],
])('online %s and scheduled %s end as they began', async (online, scheduled, calls) => {
  const scheduler = Object.assign(new Scheduler(), { online, scheduled });
  await scheduler.run();
  expect(scheduler).toMatchObject({ online, scheduled, calls });
});

test.each([
  ['OFFLINE', 'No reply.'],
  ['update', 'No reply.'],
  ['ONLINE', undefined],
  ['schedule', undefined],
])('it is online again after losing the reply to %s', async (lost, message) => {
  const scheduler = new Scheduler();
  scheduler.after = (call) => {
    if (call === lost) throw new Error('No reply.');
  };
  expect(await scheduler.run().catch((error: Error) => error.message)).toBe(message);
  expect(scheduler).toMatchObject({ online: true, scheduled: true });
});

test('an interruption saves nothing, and puts it back', async () => {
  const scheduler = new Scheduler();
  scheduler.after = () => scheduler.stop.abort(new Error('Interrupted.'));
  await expect(scheduler.run()).rejects.toThrow('Interrupted.');
  expect(scheduler.calls).toEqual(['OFFLINE', 'ONLINE', 'schedule']);
});

test.each([{ hasMaster: false }, { endTime: '2020-01-01 00:00:00' }])(
  'it is not taken offline if it could not come back: %o',
  async (state) => {
    const scheduler = Object.assign(new Scheduler(), state);
    await expect(scheduler.run()).rejects.toThrow('could not come back');
    expect(scheduler.calls).toEqual([]);
  },
);

test('a schedule that cannot be put back is reported', async () => {
  const scheduler = new Scheduler();
  scheduler.after = () => (scheduler.hasMaster = false);
  await expect(scheduler.run()).rejects.toThrow(/saved.\ndw and its schedule MAY STILL BE OFFLINE/);
});
