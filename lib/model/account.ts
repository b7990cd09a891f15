/** An enabled user of a scheduler, and what the scheduler allows them. */
export interface Account {
  name: string;
  admin: boolean;
  /** By project code. */
  projects: ReadonlyMap<string, 'read' | 'write'>;
}

/** By the scheduler's user id. */
export type Accounts = ReadonlyMap<number, Account>;
