import { setTimeout as pause } from 'node:timers/promises';
import type { Account, Accounts } from '../../model/account';
import { entryOf } from '../../model/collections';
import { MINUTE, SECOND } from '../../model/time';
import { log } from '../log';
import { monitor } from '../monitor';
import { shared } from '../../model/shared';

const REREAD_AFTER = 5 * SECOND;
const CONFIRMED_FOR = MINUTE;
/** The scheduler's database may be the very thing that is down, and people still need to look. */
const READABLE_FOR = 15 * MINUTE;
const PATIENCE = 5 * SECOND;
const POLL = 100;

/** One scheduler's users and grants, read again every few seconds while anyone is asking. */
export class Directory {
  private known: { accounts: Accounts; at: number } | null = null;
  private reading: Promise<void> | null = null;
  private patience: Promise<void> = Promise.resolve();
  private triedAt = -Infinity;
  private failure: string | null = null;

  constructor(
    private readonly read: () => Promise<Accounts>,
    private readonly clock: () => number = Date.now,
  ) {}

  /** Null for a user who is disabled or deleted; `unknown` when nothing recent enough says. */
  async lookUp(
    userId: number,
  ): Promise<{ account: Account; confirmed: boolean } | null | 'unknown'> {
    if (this.clock() - this.triedAt >= REREAD_AFTER) void this.reread();
    if (this.age() >= CONFIRMED_FOR) await this.patience;
    if (!this.known || this.age() >= READABLE_FOR) return 'unknown';
    const account = this.known.accounts.get(userId);
    return account ? { account, confirmed: this.age() < CONFIRMED_FOR } : null;
  }

  /** It never fails, and does not wait for a database that hangs. */
  reread(): Promise<void> {
    if (!this.reading) {
      this.triedAt = this.clock();
      this.reading = this.readAt(this.triedAt).finally(() => (this.reading = null));
      this.patience = Promise.race([this.reading, pause(PATIENCE, undefined, { ref: false })]);
    }
    return this.patience;
  }

  private age(): number {
    return this.clock() - (this.known?.at ?? -Infinity);
  }

  private async readAt(at: number): Promise<void> {
    try {
      this.known = { accounts: await this.read(), at };
      this.failure = null;
    } catch (error) {
      const { message } = error as Error;
      if (message !== this.failure) log.error(`Cannot read who may see what. ${message}`);
      this.failure = message;
    }
  }
}

export function directoryOf(sourceId: string | null): Directory {
  const directories = shared('directories', () => new Map<string | null, Directory>());
  const read = async (): Promise<Accounts> => {
    // Just after a restart, people who are signed in must not be turned away.
    for (let waited = 0; !monitor().sourceNamed(sourceId) && waited < PATIENCE; waited += POLL)
      await pause(POLL);
    const accounts = await monitor().sourceNamed(sourceId)?.readAccounts?.();
    if (!accounts) throw new Error('The source is not open.');
    return accounts;
  };
  return entryOf(directories, sourceId, () => new Directory(read));
}
