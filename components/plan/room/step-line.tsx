import { clsx } from 'clsx';
import { ChevronRight, CircleAlert, ExternalLink, Hand, MessageSquare, Play } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { groupBy } from '@/lib/model/collections';
import { stepsOn, type Line } from '@/lib/plan/fold';
import { adviceFor, isContradicted, isDone, isLaunched, isRejection } from '@/lib/plan/progress';
import type { StepRow } from '@/lib/plan/room-types';
import { PhaseBadge, PHASES } from '../phase-badge';
import { SCHEDULER_NAMES } from '@/lib/model/scheduler';
import { ActionBadge, StepBadges } from '../step-badges';
import { useRoom, type RoomView } from './room-context';
import { TickBox } from './tick-box';
import { VerbMenu } from './verbs';

/** The four cells of a line: what it is, why, where it stands, and on whose word. */
interface Cells {
  meta: string;
  badges: ReactNode;
  why: string;
  rejected?: boolean;
  phase: ReactNode;
  standing: string;
}

function stepCells(room: RoomView, row: StepRow): Cells {
  const { words } = room;
  const state = room.stateOf(row.id);
  const progress = room.progress.get(row.id)!;
  const { verdict, claim, notes, businessDate } = state;
  const done = isDone(state);
  const rejected = isRejection(verdict) && progress.phase !== 'skipped' && !isLaunched(state);
  const advice = adviceFor(row, state);
  return {
    meta: [
      words.when(row),
      businessDate && words.t('step.businessDate', { date: businessDate.slice(5) }),
      row.project,
    ]
      .filter(Boolean)
      .join(' · '),
    // Where badges have a line of their own they stay when done, so that the rows below keep still.
    badges: (
      <span className={clsx('contents', done && '@3xl:hidden')}>
        <StepBadges row={row} advice={advice} hazards={state.hazards} />
      </span>
    ),
    why: rejected ? words.verdict(verdict) : words.why(row),
    rejected,
    phase: (
      <>
        <PhaseBadge phase={progress.phase} contradicted={isContradicted(state)} />
        {claim && !done && (
          <Badge title={words.t('step.claimed', { by: claim.by })} className="min-w-0 shrink!">
            <Hand aria-hidden />
            <span className="truncate">{claim.by}</span>
          </Badge>
        )}
        {notes && (
          <Badge title={notes.at(-1)?.text}>
            <MessageSquare role="img" aria-label={words.t('panel.notes')} />
            {notes.length}
          </Badge>
        )}
      </>
    ),
    standing: words.standing(progress, state, room.rowOf),
  };
}

function foldCells(room: RoomView, rows: StepRow[]): Cells {
  const { words } = room;
  const open = rows.filter((row) => !isDone(room.stateOf(row.id)));
  const next = stepCells(room, open[0] ?? rows[0]!);
  const byPhase = groupBy(rows, (row) => room.progress.get(row.id)!.phase);
  const range = { first: words.slot(rows[0]!.slot), last: words.slot(rows.at(-1)!.slot) };
  const actions = new Set(open.map((row) => adviceFor(row, room.stateOf(row.id)).action));
  return {
    ...next,
    meta: `${words.t('fold.range', range)} · ${rows[0]!.project}`,
    badges: (
      <>
        <Badge tone="accent">{words.t('fold.runs', { count: rows.length })}</Badge>
        {actions.size > 1
          ? [...actions].map((action) => (
              <ActionBadge key={action} action={action} scheduler={rows[0]!.scheduler} />
            ))
          : next.badges}
      </>
    ),
    phase: PHASES.filter((phase) => byPhase.has(phase)).map((phase) => (
      <PhaseBadge key={phase} phase={phase} count={byPhase.get(phase)!.length} />
    )),
    standing: words.t('fold.done', { done: rows.length - open.length, count: rows.length }),
  };
}

export interface LineActions {
  open(index: number): void;
  select(index: number, range: boolean): void;
}

interface StepLineProps {
  line: Line<StepRow>;
  index: number;
  /** Only the line with the cursor has tab stops. */
  current: boolean;
  actions: LineActions;
}

export const StepLine = memo(function StepLine({
  line,
  index,
  current,
  actions,
}: StepLineProps): ReactNode {
  const room = useRoom();
  const { t } = room.words;
  const rows = stepsOn(line);
  const row = rows[0]!;
  const ids = rows.map(({ id }) => id);
  const folded = line.kind === 'fold';
  const cells = folded ? foldCells(room, rows) : stepCells(room, row);
  const run = folded
    ? `${row.workflow}, ${t('fold.runs', { count: ids.length })}`
    : room.words.run(row);
  const selected = ids.every((id) => room.selection.has(id));
  const tabIndex = current ? 0 : -1;
  const startable = room.targets('run', ids).length > 0;
  return (
    <div
      className={clsx(
        'group flex items-start border-b py-1.5 pr-1.5',
        selected || (!folded && room.openId === row.id) ? 'bg-accent-soft/60' : 'hover:bg-canvas',
        !folded && line.nested && 'pl-4',
      )}
    >
      <TickBox ids={ids} run={run} tabIndex={tabIndex} />
      <label className="group/select order-first grid h-8 w-8 shrink-0 cursor-pointer place-items-center pl-1.5 *:[grid-area:1/1]">
        <span
          aria-hidden
          className={clsx(
            'text-[11px] text-faint tabular-nums group-hover:invisible group-has-focus-visible/select:invisible',
            room.selection.size > 0 && 'invisible',
          )}
        >
          {row.position! + 1}
        </span>
        <input
          type="checkbox"
          aria-label={t('step.select', { run })}
          checked={selected}
          tabIndex={tabIndex}
          onChange={(event) => actions.select(index, (event.nativeEvent as MouseEvent).shiftKey)}
          className={clsx(
            room.selection.size === 0 &&
              'opacity-0 group-hover:opacity-100 focus-visible:opacity-100',
          )}
        />
      </label>
      <div className="ml-1 grid min-w-0 flex-1 grid-cols-1 gap-x-4 @3xl:grid-cols-[minmax(0,1fr)_max(15rem,30%)]">
        <div className="flex min-h-6 min-w-0 items-center gap-x-2 gap-y-0.5 overflow-x-clip @max-3xl:flex-wrap">
          <button
            type="button"
            tabIndex={tabIndex}
            aria-expanded={folded ? line.open : undefined}
            onClick={() => actions.open(index)}
            className="flex h-6 max-w-full min-w-0 items-center gap-0.5 font-medium -outline-offset-2 hover:underline @3xl:max-w-[60%] @3xl:shrink-0"
          >
            {folded && (
              <ChevronRight
                aria-hidden
                className={clsx('-ml-1 size-4 shrink-0', line.open && 'rotate-90')}
              />
            )}
            <span className="truncate">{row.workflow}</span>
          </button>
          <span
            title={cells.meta}
            className="min-w-10 truncate text-xs text-muted tabular-nums @max-3xl:basis-full"
          >
            {cells.meta}
          </span>
          {cells.badges}
        </div>
        <p
          title={cells.why}
          className={clsx(
            'line-clamp-2 text-xs leading-5 wrap-anywhere @3xl:line-clamp-1',
            cells.rejected ? 'font-medium text-danger' : 'text-muted',
          )}
        >
          {cells.why}
        </p>
        <div className="flex min-w-0 items-center gap-x-2 @3xl:col-start-2 @3xl:row-span-2 @3xl:row-start-1 @3xl:block">
          <div className="flex h-6 max-w-full shrink-0 items-center gap-1 overflow-hidden">
            {ids.some((id) => room.failedIds.has(id)) && (
              <Badge tone="danger">
                <CircleAlert aria-hidden />
                {t('step.unsaved')}
              </Badge>
            )}
            {cells.phase}
          </div>
          <p title={cells.standing} className="truncate text-xs leading-5 text-muted">
            {cells.standing}
          </p>
        </div>
      </div>
      <div className="flex shrink-0 @max-3xl:flex-col-reverse @3xl:mt-2 @3xl:ml-1">
        {room.executable && (
          <Button
            variant="ghost"
            size="icon-sm"
            title={t('verb.run')}
            aria-label={t('verb.run')}
            tabIndex={tabIndex}
            onClick={() => room.act('run', ids)}
            className={clsx(!startable && 'invisible')}
          >
            <Play aria-hidden />
          </Button>
        )}
        {row.link && (
          <Button
            asChild
            variant="ghost"
            size="icon-sm"
            title={t('step.open', {
              scheduler: SCHEDULER_NAMES[row.scheduler ?? 'dolphinscheduler'],
            })}
            aria-label={t('step.open', {
              scheduler: SCHEDULER_NAMES[row.scheduler ?? 'dolphinscheduler'],
            })}
          >
            <a href={row.link} target="_blank" rel="noreferrer" tabIndex={tabIndex}>
              <ExternalLink aria-hidden />
            </a>
          </Button>
        )}
        <VerbMenu ids={ids} label={t('step.more', { run })} tabIndex={tabIndex} />
      </div>
    </div>
  );
});
