import { entryOf } from '../model/collections';
import { STATES, type TaskAttempt } from '../model/run';
import { cellOf, instantOf, PackedRows } from './packed-rows';

/** Columns: instance id, id, task with state and flag, start, end. */
const WIDTH = 5;
const CURRENT = 1 << 3;
/** So many consecutive instance ids share a block. */
const BLOCK_IDS = 256;

interface Block {
  /** For each of its ids, the number that the instance was admitted under; 0 for none. */
  owners: Uint32Array;
  rows: PackedRows;
}

/**
 * Task attempts by the id of their instance. Schedulers give them in about that order, so millions are
 * filed into a few blocks at a time. Filing them by workflow would miss the processor's cache for each.
 */
export class AttemptStore {
  private readonly blocks = new Map<number, Block>();
  private readonly taskCodes: string[] = [];
  private readonly taskIndexes = new Map<string, number>();

  /** Only the attempts of an admitted instance are kept. `owner` is any positive number. */
  admit(instanceId: number, owner: number): void {
    const { owners } = entryOf(this.blocks, Math.floor(instanceId / BLOCK_IDS), () => ({
      owners: new Uint32Array(BLOCK_IDS),
      rows: new PackedRows(WIDTH, 2),
    }));
    owners[instanceId % BLOCK_IDS] = owner;
  }

  /** 0 for an instance that is not admitted. */
  ownerOf(instanceId: number): number {
    return this.blockOf(instanceId)?.owners[instanceId % BLOCK_IDS] ?? 0;
  }

  forget(instanceIds: readonly number[]): void {
    for (const id of instanceIds) this.admit(id, 0);
    for (const key of new Set(instanceIds.map((id) => Math.floor(id / BLOCK_IDS)))) {
      const { owners, rows } = this.blocks.get(key)!;
      if (owners.some(Boolean)) rows.keep((row) => owners[rows.cell(row, 0) % BLOCK_IDS] !== 0);
      else this.blocks.delete(key);
    }
  }

  /** False when that changed nothing. */
  put({ id, instanceId, taskCode, state, current, startedAt, endedAt }: TaskAttempt): boolean {
    const block = this.blockOf(instanceId);
    if (!block?.owners[instanceId % BLOCK_IDS]) return false;
    const task = entryOf(this.taskIndexes, taskCode, () => this.taskCodes.push(taskCode) - 1);
    const flags = STATES.indexOf(state) | (current ? CURRENT : 0) | (task << 4);
    return block.rows.put([instanceId, id, flags, cellOf(startedAt), cellOf(endedAt)]);
  }

  /** In order of id. */
  of(instanceId: number): TaskAttempt[] {
    const rows = this.blockOf(instanceId)?.rows;
    const attempts: TaskAttempt[] = [];
    if (!rows) return attempts;
    for (let row = rows.seek([instanceId]); rows.matches(row, [instanceId]); row++) {
      const flags = rows.cell(row, 2);
      attempts.push({
        id: rows.cell(row, 1),
        instanceId,
        taskCode: this.taskCodes[flags >>> 4] ?? '',
        state: STATES[flags & 7] ?? 'unknown',
        current: (flags & CURRENT) !== 0,
        startedAt: instantOf(rows.cell(row, 3)),
        endedAt: instantOf(rows.cell(row, 4)),
      });
    }
    return attempts;
  }

  /** Drops the instance's attempts with an id above `last`. False when it had none. */
  dropAfter(instanceId: number, last: number): boolean {
    const rows = this.blockOf(instanceId)?.rows;
    if (!rows?.matches(rows.seek([instanceId, last + 1]), [instanceId])) return false;
    rows.keep((row) => rows.cell(row, 0) !== instanceId || rows.cell(row, 1) <= last);
    return true;
  }

  private blockOf(instanceId: number): Block | undefined {
    return this.blocks.get(Math.floor(instanceId / BLOCK_IDS));
  }
}
