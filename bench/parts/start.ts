import { median } from '../../lib/model/collections';
import type { Start } from '../app';
import type { Figure } from '../figures';

export function startFigures(
  { timeline, scripts, ready, replies }: Start,
  cached: boolean,
): Figure[] {
  const cache = cached ? 'cached' : 'cold';
  return [
    { what: `Start to first timeline, ${cache}`, value: timeline, unit: 's', atMost: 5 },
    { what: `Start to every script read, ${cache}`, value: scripts, unit: 's' },
    {
      what: `Start to full lineage and history, ${cache}`,
      value: ready,
      unit: 's',
      atMost: cached ? 10 : 90,
    },
    { what: `Home page meanwhile, ${cache}: median`, value: median(replies), unit: 'ms' },
    { what: `Home page meanwhile, ${cache}: worst`, value: Math.max(...replies), unit: 'ms' },
  ];
}
