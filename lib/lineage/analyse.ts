import { fillJinja } from './jinja';
import { readDatax } from './jobs/datax';
import { readSeatunnel } from './jobs/seatunnel';
import type { Ledger } from './ledger';
import { checkLength, LimitError } from './limits';
import { Reading } from './reading';
import { fillParameters } from './scheduler-parameters';
import { readShell } from './shell/script';
import { readSql } from './sql/script';
import { Session } from './sql/session';
import type { Analysis, AnalysisContext, JinjaDays, Script } from './types';

export { loadSqlParser } from './sql/parser';

/** Raise it whenever a script could be read differently, so that cached results are dropped. */
export const ANALYSER_VERSION = 5;

const OPTIONS_INPUT = '/dev/task.sql';

class TaskReader {
  readonly reading: Reading;
  /** A task's statements on one data source share a connection. */
  private readonly sessions = new Map<string | undefined, Session>();

  constructor(private readonly context: AnalysisContext) {
    this.reading = new Reading(context);
  }

  read(script: Script): void {
    const { reading } = this;
    reading.ledger.sendsMail ||= script.sendsMail === true;
    const written = script.file === undefined ? script.text : reading.requireFile(script.file);
    if (written === null) return;
    const text = script.jinja ? this.rendered(written, script.jinja) : this.filled(written);
    switch (script.taskType) {
      case 'SQL':
      case 'HIVECLI':
      case 'SPARK':
        return this.readSqlScript(script, text);
      case 'SHELL':
      case 'SQOOP':
        return readShell(reading, text, script.dataSource);
      case 'DATAX':
        return readDatax(reading, text);
      case 'SEATUNNEL':
        return readSeatunnel(reading, text);
      case 'TRUNCATED':
        return reading.ledger.unread('too-large', text);
      default:
        return reading.ledger.unread('opaque-program', script.taskType);
    }
  }

  private filled(text: string): string {
    checkLength(text.length);
    return fillParameters(text, this.context.parameters);
  }

  private rendered(text: string, days: JinjaDays): string {
    checkLength(text.length);
    return fillJinja(text, days, (tag) => this.reading.ledger.unread('unresolved-name', tag));
  }

  private readSqlScript({ dataSource, options, into }: Script, text: string): void {
    const { reading, sessions } = this;
    const { catalogs, ledger } = reading;
    if (options?.trim()) {
      // The scheduler puts them on a command line, so they are read as one.
      reading.madeFiles.set(OPTIONS_INPUT, text);
      const line = this.filled(options).replace(/\\?\n/g, ' ');
      return readShell(reading, `hive -f ${OPTIONS_INPUT} ${line}`);
    }
    const session =
      sessions.get(dataSource?.name) ?? new Session(reading, catalogs.ofDataSource(dataSource));
    sessions.set(dataSource?.name, session);
    readSql(session, text);
    if (!into) return;
    const name = this.filled(into.table);
    const table = catalogs.tableNamed(name, catalogs.ofDataSource(into.dataSource));
    ledger.write(table, `DataX → ${name}`, { mode: 'append', extent: 'part' });
  }
}

/** What one task's scripts do to tables. Nothing is run. `loadSqlParser` must have finished. */
export function ledgerOf(scripts: Script[], context: AnalysisContext): Ledger {
  const reader = new TaskReader(context);
  const { ledger } = reader.reading;
  for (const script of scripts) {
    try {
      reader.read(script);
    } catch (error) {
      // A RangeError is the stack or a string running out before any stated limit was reached.
      if (!(error instanceof LimitError || error instanceof RangeError)) throw error;
      ledger.unread('too-large', error.message);
    }
  }
  return ledger;
}

export function analyseTask(scripts: Script[], context: AnalysisContext): Analysis {
  return ledgerOf(scripts, context).summary();
}
