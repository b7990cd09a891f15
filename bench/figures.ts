/** A row of the report, as measured on one database. */
export interface Figure {
  what: string;
  value: number;
  /** Only times are compared between sizes. */
  unit: 'ms' | 's' | 'KB' | 'MB' | '×' | '';
  /** Targets are set for the large size. */
  atMost?: number;
  atLeast?: number;
  /** Its input is the same at every size, or has been scaled to one. */
  unscaled?: boolean;
}

export interface Column {
  engine: string;
  size: number;
  figures: Figure[];
}

/** Ten times the size may cost twelve times the time. */
const GROWTH_ALLOWED = 1.2;

function written(value: number, unit: Figure['unit']): string {
  const digits = { maximumFractionDigits: value < 20 ? 1 : 0 };
  return value.toLocaleString('en', digits) + (unit === '×' || !unit ? unit : ` ${unit}`);
}

const verdict = (met: boolean): string => (met ? 'met' : '**missed**');

function targetOf({ atMost, atLeast, unit }: Figure): string {
  if (atLeast !== undefined) return `≥ ${written(atLeast, unit)}`;
  return atMost === undefined ? '' : `≤ ${written(atMost, unit)}`;
}

function cellOf(figure: Figure | undefined, judged: boolean): string {
  if (!figure) return '';
  const { value, unit, atMost = Infinity, atLeast = -Infinity } = figure;
  const mark = judged && targetOf(figure) && verdict(value <= atMost && value >= atLeast);
  return written(value, unit) + (mark ? `: ${mark}` : '');
}

function growthOf(small: Figure | undefined, large: Figure | undefined, sizes: number): string {
  if (!small || !large || large.unscaled || !['ms', 's'].includes(large.unit)) return '';
  const growth = large.value / small.value;
  return `${written(growth, '×')}: ${verdict(growth <= sizes * GROWTH_ALLOWED)}`;
}

/** One Markdown table. `general` does not depend on a database, and has a column of its own. */
export function report(general: Figure[], columns: Column[]): string {
  const largest = Math.max(...columns.map(({ size }) => size));
  const find = (figures: Figure[], what: string): Figure | undefined =>
    figures.find((figure) => figure.what === what);
  const shown: { title: string; cell(what: string): string }[] = [];
  for (const { engine, size, figures } of columns) {
    shown.push({
      title: `${engine}, ${written(size, '')}`,
      cell: (what) => cellOf(find(figures, what), size === largest),
    });
    const small = columns.find((other) => other.engine === engine && other.size < size);
    if (!small) continue;
    const sizes = size / small.size;
    shown.push({
      title: `Growth, ≤ ${written(sizes * GROWTH_ALLOWED, '×')}`,
      cell: (what) => growthOf(find(small.figures, what), find(figures, what), sizes),
    });
  }
  if (general.length > 0)
    shown.push({ title: 'No database', cell: (what) => cellOf(find(general, what), true) });

  const all = [...columns.flatMap(({ figures }) => figures), ...general];
  const rows = [...new Map(all.map((figure) => [figure.what, figure]))];
  return [
    ['What', 'Target', ...shown.map(({ title }) => title)],
    ['---', '---', ...shown.map(() => '--:')],
    ...rows.map(([what, figure]) => [what, targetOf(figure), ...shown.map((it) => it.cell(what))]),
  ]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

/** In milliseconds. */
export async function elapsed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function repeated<T>(
  rounds: number,
  work: (round: number) => Promise<T>,
): Promise<T[]> {
  const results: T[] = [];
  for (let round = 0; round < rounds; round++) results.push(await work(round));
  return results;
}
