import { mkdirSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Instant } from '@/lib/model/time';
import { RECORDINGS, type Phase, type Recording } from '@/lib/sources/airflow/testing/recording';
import type { LiveAirflow } from './server';

/** Records the columns that the reader's account may see. */
export class Recorder {
  private readonly recording: Recording;
  private readonly latest = new Map<string, unknown[][]>();

  constructor(
    private readonly airflow: LiveAirflow,
    stage: { zone: string; gap: Instant },
  ) {
    this.recording = { ...stage, types: {}, phases: [] };
  }

  async take(name: Phase): Promise<void> {
    const { db, home } = this.airflow;
    const granted = await db.query(`SELECT table_name::text AS name,
        json_object_agg(column_name, udt_name ORDER BY ordinal_position) AS types
      FROM information_schema.columns WHERE table_schema = 'public'
        AND has_column_privilege('rerunway', quote_ident(table_name), column_name, 'SELECT')
      GROUP BY table_name ORDER BY table_name`);
    const tables: Record<string, unknown[][]> = {};
    for (const { name: table, types } of granted as {
      name: string;
      types: Record<string, string>;
    }[]) {
      this.recording.types[table] = types;
      const columns = Object.keys(types).map((column) => `"${column}"`);
      const wanted = table === 'log' ? "event LIKE '%pause%'" : 'true';
      const found = await db.query(
        `SELECT json_build_array(${columns})::text AS row FROM ${table} WHERE ${wanted} ORDER BY 1`,
      );
      const rows = found.map(
        ({ row }) => JSON.parse(String(row).replaceAll(home, '/airflow')) as unknown[],
      );
      if (!isDeepStrictEqual(rows, this.latest.get(table))) tables[table] = rows;
      this.latest.set(table, rows);
    }
    this.recording.phases.push({ name, now: Date.now(), tables });
    if (process.env.LIVE_AIRFLOW_RECORD === 'on') this.save();
  }

  private save(): void {
    mkdirSync(RECORDINGS, { recursive: true });
    const oneRowALine = JSON.stringify(this.recording).replace(/\],\[(?=["\d])/g, '],\n[');
    writeFileSync(`${RECORDINGS}/${this.airflow.version}.json`, `${oneRowALine}\n`);
  }
}
