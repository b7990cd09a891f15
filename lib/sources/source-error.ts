import { SCHEDULER_NAMES, type SchedulerKind } from '../model/scheduler';

export interface SourceProblem {
  code:
    | 'bad-url'
    | 'unreachable'
    | 'timeout'
    | 'bad-password'
    | 'public-key'
    | 'no-database'
    | 'no-grant'
    | 'no-tables'
    | 'unsupported-version'
    | 'bad-zone'
    | 'zone-unclear'
    | 'zone-mismatch'
    | 'failed'
    /** Stands for any of the others, to someone who is not that source's administrator. */
    | 'withheld';
  /** What a translated message needs: a host, table, offset or the driver's words. No secrets. */
  detail: string;
  /** The cause and its fix, in English, for the log and the API. */
  message: string;
}

/** Which source a message is about. `name` is its id in the settings. */
interface About {
  name: string | null;
  kind: SchedulerKind;
}

const OLDEST_VERSIONS = { dolphinscheduler: '2.0', airflow: '2.8', azkaban: '3.0' };

/** The words that a message about this source needs, in any language. */
export function wordsFor(
  { name, kind }: About,
  detail: string,
): Record<'detail' | 'scheduler' | 'oldest' | 'url' | 'zone', string> {
  return {
    detail,
    scheduler: SCHEDULER_NAMES[kind],
    oldest: OLDEST_VERSIONS[kind],
    url: name === null ? 'RERUNWAY_SOURCE' : `sources[${name}].url`,
    zone: name === null ? 'RERUNWAY_SOURCE_ZONE' : `sources[${name}].zone`,
  };
}

type Words = ReturnType<typeof wordsFor>;

const MESSAGES: Record<SourceProblem['code'], (words: Words) => string> = {
  'bad-url': ({ url }) =>
    `${url} is not a database URL. Write it as mysql://user:password@host:3306/database or postgresql://user:password@host:5432/database, with special characters in the password percent-encoded.`,
  unreachable: ({ detail, url }) =>
    `Cannot reach the database at ${detail}. Check that it is running, and the host and port in ${url}.`,
  timeout: ({ detail }) =>
    `The database at ${detail} did not answer in time. Check its load and the network.`,
  'bad-password': ({ detail, url }) =>
    `The database refused the user ${detail} or its password. Correct them in ${url}.`,
  'public-key': ({ url }) =>
    `MySQL wants an encrypted login. Add ?ssl=true to ${url}, or ?allowPublicKeyRetrieval=true on a network you trust.`,
  'no-database': ({ detail, url }) =>
    `The database ${detail} does not exist, or this account may not open it. Correct its name in ${url}, or grant SELECT on it.`,
  'no-grant': ({ detail }) => `This account may not read ${detail}. Grant it SELECT there.`,
  'no-tables': ({ detail, scheduler, url }) =>
    `Cannot find ${scheduler}'s ${detail}. Check the database (and ?schema= on PostgreSQL) in ${url}, and grant this account SELECT on its tables.`,
  'unsupported-version': ({ detail, scheduler, oldest }) =>
    `This is ${scheduler} ${detail}. Rerunway reads ${oldest} and newer: upgrade ${scheduler}.`,
  'bad-zone': ({ detail }) =>
    `${detail} is not a time zone. Use a name such as Asia/Shanghai or UTC.`,
  'zone-unclear': ({ detail, zone }) =>
    `Cannot tell which time zone the scheduler stores its times in (they fit ${detail}). Set ${zone} to the zone of DolphinScheduler's JVM, such as Asia/Shanghai or UTC.`,
  'zone-mismatch': ({ detail, zone }) =>
    `The scheduler's times are stored in ${detail}, not in the zone in use. Set ${zone} to the zone of DolphinScheduler's JVM.`,
  failed: ({ detail }) => `Reading the scheduler's database failed: ${detail}`,
  withheld: () => "Cannot read the scheduler's database. An administrator can see the cause.",
};

export class SourceError extends Error {
  readonly problem: SourceProblem;

  constructor(code: SourceProblem['code'], detail = '') {
    super(MESSAGES[code](wordsFor({ name: null, kind: 'dolphinscheduler' }, detail)));
    this.problem = { code, detail, message: this.message };
  }
}

/** Any error from a source, with a message that names that source's own settings. */
export function problemOf(error: unknown, source: About): SourceProblem {
  const { problem, message = '' } = error as Partial<SourceError>;
  const { code, detail } = problem ?? { code: 'failed', detail: message };
  return { code, detail, message: MESSAGES[code](wordsFor(source, detail)) };
}
