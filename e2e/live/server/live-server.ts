/** The account that DolphinScheduler's DDL creates. */
export const DEFAULT_LOGIN = { user: 'admin', password: 'dolphinscheduler123' };

export interface ServerControl {
  start(): Promise<void>;
  /** Abruptly, as in a crash. */
  stop(): Promise<void>;
}

/** A real DolphinScheduler whose worker shares this machine's temporary folder and user. */
export interface LiveServer {
  apiUrl: string;
  user: string;
  password: string;
  version: string;
  databaseUrl: string;
  jvmZone: string;
  /** Null when the test may not take the server down. */
  control: ServerControl | null;
  /** Ends whatever the test started. */
  close(): Promise<void>;
}
