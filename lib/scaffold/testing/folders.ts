import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { scaffoldOf } from '../scaffold';
import type { ReadingOptions, Scaffold } from '../types';

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): string {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), contents);
  }
  return folder;
}

export function scaffoldFrom(
  texts: Record<string, string>,
  options: Partial<ReadingOptions> = {},
): Promise<Scaffold> {
  const files = Object.entries(texts).map(([file, text]) => ({ path: file, text }));
  return scaffoldOf({ files, findings: [] }, { engine: 'hive', parameters: {}, ...options });
}

/** A script that fills `dw.<table>` from the others. */
export function load(table: string, ...inputs: string[]): string {
  const from = inputs.map((input) => `dw.${input}`).join(', ') || 'src.feed';
  return `insert into dw.${table} select 1 from ${from};`;
}

const LAYERS = ['ods', 'dim', 'dwd', 'dws', 'ads'];

/** Hive scripts of about 2 KB in five layers. Each joins four tables of earlier layers. */
export function layeredWarehouse(size: number): Record<string, string> {
  const perLayer = Math.ceil(size / LAYERS.length);
  const layerOf = (index: number): number => Math.floor(index / perLayer);
  const tableOf = (index: number): string => `${LAYERS[layerOf(index)]}.t_${index}`;
  const scripts = Array.from({ length: size }, (_, index) => {
    const earlier = layerOf(index) * perLayer;
    const inputs = [0, 1, 2, 3].map((at) =>
      earlier ? tableOf((index * (7 + 6 * at) + 31 * at) % earlier) : `src.s_${index}_${at}`,
    );
    const columns = Array.from(
      { length: 16 },
      (_, at) =>
        `  sum(case when a${at % 4}.status = ${at} then a${at % 4}.amount else 0 end) as m_${at}`,
    );
    const slices = inputs.map(
      (input, at) =>
        `(select id, status, amount from ${input} where dt = '$[yyyyMMdd-1]') a${at}${at ? ` on a${at}.id = a0.id` : ''}`,
    );
    const text = `-- 第 ${index} 张表，每日重算
set hive.exec.parallel=true;
insert overwrite table ${tableOf(index)} partition (dt = '$[yyyyMMdd-1]')
select a0.id,
${columns.join(',\n')}
from ${slices.join('\nleft join ')}
group by a0.id;
`;
    return [`${tableOf(index).replace('.', '/')}.sql`, text];
  });
  return Object.fromEntries(scripts);
}
