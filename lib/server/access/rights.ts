/** What someone may see and do, by project code. */
export interface Rights {
  /** Reads and writes every project of every source. */
  admin: boolean;
  canRead(projectCode: string): boolean;
  canWrite(projectCode: string): boolean;
}

export const ALL_RIGHTS: Rights = { admin: true, canRead: () => true, canWrite: () => true };
