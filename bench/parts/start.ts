import { median } from '../../lib/model/collections';
import type { Start } from '../app';
import type { Figure } from '../figures';

export function startFigures({ timeline, ready, replies }: Start, cached: boolean): Figure[] {
  const cache = cached ? 'cached' : 'cold';
  return [
    { what: `Start to first timeline, ${cache}`, value: timeline, unit: 's', atMost: 5 },
    { what: `Start to full lineage, ${cache}`, value: ready, unit: 's', atMost: cached ? 10 : 90 },
    { what: `Home page meanwhile, ${cache}: median`, value: median(replies), unit: 'ms' },
    { what: `Home page meanwhile, ${cache}: worst`, value: Math.max(...replies), unit: 'ms' },
  ];
}
