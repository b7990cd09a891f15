import { entryOf } from '../../model/collections';
import { Ledger } from './ledger';
import { Room, type Surroundings } from './room';

/** One room for each plan that is in use. */
export class Rooms {
  private readonly rooms = new Map<string, Promise<Room | null>>();

  constructor(readonly around: Surroundings) {}

  /** Null when the source has no such plan. */
  async of(planId: string): Promise<Room | null> {
    if (!/^[0-9a-f]{12}$/.test(planId)) return null;
    const { rooms, around } = this;
    let room: Room | null = null;
    try {
      room = await entryOf(rooms, planId, async () => {
        const ledger = await Ledger.load(around.store, around.monitor.sourceId, planId);
        return ledger && new Room(ledger, around, () => rooms.delete(planId));
      });
      return room;
    } finally {
      if (!room) rooms.delete(planId);
    }
  }

  async close(): Promise<void> {
    for (const room of await Promise.all(this.rooms.values())) room?.close();
  }
}
