import { memo, useDeferredValue, useState, type ReactNode } from 'react';
import { useOnDemand } from '@/components/ui/use-on-demand';
import { BAR_GAP, stacksOf, type Bucket } from '@/lib/timeline/stacks';
import { colourOf } from './layout';

const loadChart = (): Promise<typeof import('./runs-chart')> => import('./runs-chart');

/** A path for each kind, in units of one bucket across and one run up. */
function pathsOf(buckets: Bucket[]): { paths: ReactNode; height: number } {
  const { kinds, heightOf } = stacksOf(buckets);
  const tops = buckets.map(() => 0);
  const paths = kinds.map((kind) => {
    const bars = buckets.map((bucket, index) => {
      const height = Math.ceil(heightOf(bucket, kind) * 100) / 100;
      if (height === 0) return '';
      const top = (tops[index]! += height).toFixed(2);
      return `M${index + BAR_GAP} -${top}v${height}h${1 - 2 * BAR_GAP}v-${height}`;
    });
    return <path key={kind} d={bars.join('')} fill={colourOf(kind)} />;
  });
  return { paths, height: Math.max(...tops) };
}

const StillBars = memo(function StillBars({ buckets }: { buckets: Bucket[] }): ReactNode {
  const { paths, height } = pathsOf(buckets);
  return (
    <svg
      viewBox={`0 -${height} ${buckets.length} ${height}`}
      preserveAspectRatio="none"
      className="absolute size-full group-has-[.recharts-bar-rectangle]/bars:invisible"
    >
      {paths}
    </svg>
  );
});

/**
 * A still of the day's chart, which comes alive under the pointer. Recharts is too large to send
 * with the page, and too slow to draw again at each letter of a search.
 */
export function DayBars({ buckets }: { buckets: Bucket[] }): ReactNode {
  const { loaded, ask } = useOnDemand(loadChart);
  const [pointed, setPointed] = useState(false);
  const alive = useDeferredValue(pointed);
  function wake(): void {
    if (pointed) return;
    setPointed(true);
    ask();
  }
  return (
    <div
      className="group/bars relative mt-1.5 h-12.5"
      // Not on entering, which also happens when the page scrolls under a resting pointer.
      onPointerMove={wake}
      onPointerLeave={() => setPointed(false)}
    >
      <StillBars buckets={buckets} />
      {alive && loaded && <loaded.RunsChart buckets={buckets} />}
    </div>
  );
}
