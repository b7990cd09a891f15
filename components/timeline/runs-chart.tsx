import { useFormatter, useTranslations } from 'next-intl';
import { memo, type ReactNode } from 'react';
import { Bar, BarChart, Tooltip, YAxis } from 'recharts';
import { StatusIcon } from '@/components/ui/status-badge';
import { useTimeFormat } from '@/components/ui/use-time-format';
import { kindsIn } from '@/lib/timeline/kinds';
import { BAR_GAP, BUCKET, stacksOf, type Bucket } from '@/lib/timeline/stacks';
import { colourOf, percent } from './layout';

function BucketTip({ bucket }: { bucket: Bucket }): ReactNode {
  const t = useTranslations('common.status');
  const format = useTimeFormat();
  const { number } = useFormatter();
  return (
    <div className="min-w-36 rounded-md border bg-raised px-2.5 py-1.5 text-xs tabular-nums shadow-float">
      <p className="font-semibold">
        {format.time(bucket.from)}–{format.time(bucket.from + BUCKET)}
      </p>
      {kindsIn(bucket.counts).map((kind) => (
        <p key={kind} className="mt-0.5 flex items-center gap-1.5">
          <StatusIcon status={kind} />
          {t(kind)}
          <span className="ml-auto pl-3">{number(bucket.counts[kind] ?? 0)}</span>
        </p>
      ))}
    </div>
  );
}

export const RunsChart = memo(function RunsChart({ buckets }: { buckets: Bucket[] }): ReactNode {
  const { kinds, heightOf } = stacksOf(buckets);
  return (
    <BarChart
      responsive
      width="100%"
      height="100%"
      data={buckets}
      margin={{ top: 0, right: 0, bottom: 0, left: 0 }}
      barCategoryGap={percent(BAR_GAP)}
      accessibilityLayer={false}
      style={{ cursor: 'inherit' }}
    >
      <YAxis hide domain={[0, 'dataMax']} />
      <Tooltip
        isAnimationActive={false}
        cursor={{ fill: 'var(--color-sunken)' }}
        wrapperStyle={{ zIndex: 25 }}
        content={({ payload }) => payload[0] && <BucketTip bucket={payload[0].payload} />}
      />
      {kinds.map((kind) => (
        // The key restacks the bars in order of urgency when a kind appears.
        <Bar
          key={`${kind} of ${kinds}`}
          stackId="runs"
          dataKey={(bucket: Bucket) => heightOf(bucket, kind)}
          fill={colourOf(kind)}
          isAnimationActive={false}
        />
      ))}
    </BarChart>
  );
});
