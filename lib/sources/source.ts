import type { Lack } from '../day/types';
import type { Accounts } from '../model/account';
import type { Activity, Pending, Watch } from '../model/activity';
import type { Catalog } from '../model/catalog';
import type { Scheduler } from '../model/scheduler';
import type { Instant, Span } from '../model/time';
import type { Commander } from './commander';

/** An open, read-only connection to one scheduler's database. Its methods fail with a `SourceError`. */
export interface Source {
  readonly scheduler: Scheduler;
  /** Null unless execution is switched on. */
  readonly commander: Commander | null;
  readonly lacks: readonly Lack[];
  /** The start of its oldest instance; null when it has none. */
  readonly historyFrom: Instant | null;
  /** The same object as last time, unless something changed. */
  readCatalog(): Promise<Catalog>;
  /** The catalog without tasks, from a source where those would keep the first timeline waiting. */
  readOutline?(): Promise<Catalog>;
  readPending(): Promise<Pending>;
  /** The instances that belong to the span, then their attempts, a page at a time. */
  readHistory(span: Span, options: { attempts: boolean }): AsyncIterable<Activity>;
  /** What has changed since the last call, or since the source was opened. */
  readChanges(watch: Watch): Promise<Activity>;
  /** False when it should be opened again: an upgrade, a new grant, new evidence of its zone. */
  stillValid(): Promise<boolean>;
  /** For a scheduler whose users can sign in. */
  readAccounts?(): Promise<Accounts>;
  linkTo(target: LinkTarget): string | null;
  close(): Promise<void>;
}

export interface SourceOptions {
  url: string;
  zone: string | null;
  apiUrl: string | null;
  /** The account that starts work: a token for DolphinScheduler, else a name and password. */
  token?: string;
  username?: string;
  password?: string;
  /** Whether work may be started through the API. */
  execute?: boolean;
  /** Azkaban: the flow parameter in which jobs take the date to process. */
  dateParameter?: { name: string; format: string; daysBack: number };
}

export interface LinkTarget {
  projectCode: string;
  workflowCode: string;
  instanceId?: number | null;
}
