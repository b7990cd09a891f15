import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import type { Instant } from '../../../model/time';
import type { Engine } from '../../database-url';
import { connect, type Connection } from '../../dolphinscheduler/demo/connection';
import {
  emptyDatabase,
  forgetSources,
  watch,
  type Watcher,
} from '../../dolphinscheduler/testing/watcher';
import { SOURCE_ID } from './expected';
import { literal, readRecording, replay, type Phase, type Recording } from './recording';

export const VERSIONS = ['2.10.5', '3.1.8'];

/** A database with the tables of a recorded Airflow. */
export class Site {
  private constructor(
    readonly url: string,
    readonly db: Connection,
    readonly recording: Recording,
  ) {}

  static async open(engine: Engine, version: string): Promise<Site> {
    await forgetSources();
    const url = await emptyDatabase(engine);
    const db = await connect(url);
    onTestFinished(() => db.close());
    return new Site(url, db, readRecording(version));
  }

  replay(phase: Phase): Promise<Instant> {
    return replay(this.db, this.recording, phase);
  }

  /** Having also seen the phase before, as a server that was running would have. */
  async watchOutage(source: object): Promise<Watcher> {
    const watcher = await this.watch(await this.replay('down'), source);
    await watcher.refresh(await this.replay('outage'));
    return watcher;
  }

  /** Times are given as instants. */
  async insert(table: string, rows: Record<string, unknown>[]): Promise<void> {
    const types = this.recording.types[table]!;
    const cell = ([column, value]: [string, unknown]): string => {
      const isTime = types[column] === 'timestamptz' && typeof value === 'number';
      const given = isTime ? new Date(value).toISOString().replace('Z', '+00:00') : value;
      return literal(this.db, types[column]!, given);
    };
    const statements = rows.map(
      (row) =>
        `INSERT INTO ${table} (${Object.keys(row)}) VALUES (${Object.entries(row).map(cell)})`,
    );
    await this.db.run(statements.join(';'));
  }

  /** `source` and `settings` are added to the configuration file. */
  watch(now: Instant, source = {}, settings = {}): Promise<Watcher> {
    const folder = mkdtempSync(path.join(tmpdir(), 'rerunway-test-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const file = path.join(folder, 'config.json');
    const sources = [{ id: SOURCE_ID, kind: 'airflow', url: this.url, ...source }];
    writeFileSync(file, JSON.stringify({ sources, graceMinutes: 0.2, ...settings }));
    const execute = 'username' in source ? 'on' : 'off';
    return watch('', { now, environment: { RERUNWAY_CONFIG: file, RERUNWAY_EXECUTE: execute } });
  }
}
