'use client';

import { memo, useCallback, useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { useSource } from '@/components/shell/source-context';
import { attentionsOf } from '@/lib/plan/execution';
import type { StepFilter } from '@/lib/plan/filter';
import type { Plan, PlanUpdate, PlanWatch } from '@/lib/plan/room-types';
import { ForecastPanel } from '../forecast-panel';
import { PlanCaveats } from '../plan-caveats';
import { AttentionCard } from '../run/attention-card';
import { RunBar } from '../run/run-bar';
import { RunDialog } from '../run/run-dialog';
import { usePlanWords } from '../use-plan-words';
import { Checklist } from './checklist';
import { HiddenSteps } from './hidden-steps';
import { News, Offers } from './news';
import { OutcomeBand } from './outcome-band';
import { PlanLog } from './plan-log';
import { ReadyQueue } from './ready-queue';
import { RoomContext, useRoomView } from './room-context';
import { RoomHeader } from './room-header';
import { SaveStatus } from './save-status';
import { StepPanel } from './step-panel';
import { Questions } from './text-dialog';
import { useForecast } from './use-forecast';
import { useLivePlan } from './use-live-plan';
import { useOutbox } from './use-outbox';
import { BulkBar } from './verbs';

const Forecast = memo(ForecastPanel);

interface PlanRoomProps extends Pick<Plan, 'id' | 'createdAt' | 'createdBy'> {
  /** A `PlanUpdate`. React is many times slower at sending thousands of steps as objects. */
  json: string;
  watch: PlanWatch;
  name: string | null;
  signedIn: boolean;
}

/** One plan, worked by several people at once. */
export function PlanRoom({ id: planId, json, watch, name, ...made }: PlanRoomProps): ReactNode {
  const [initial] = useState((): PlanUpdate => JSON.parse(json));
  const live = useLivePlan(planId, initial, watch);
  const outbox = useOutbox(planId, live, name);
  const words = usePlanWords(initial.details.title.dates[1]);
  const room = useRoomView({ planId, live, outbox, words, demo: useSource().status.demo });
  const { input, finish, rankOf } = useForecast(room);
  const [filter, setFilter] = useState<StepFilter>({ text: '', view: 'all' });
  const { outlook } = live.watch;
  const working = room.rows.length > 0 && !live.data.details.closed;
  const attentions = useMemo(() => attentionsOf(room.rows, room.states), [room.rows, room.states]);

  // The same function every time, so that a tick does not wait for the chart to be drawn again.
  const latest = useRef(outbox);
  useEffect(() => void (latest.current = outbox));
  const setLanes = useCallback(
    (lanes: number) => latest.current.send({ kind: 'lanes', lanes }),
    [],
  );

  function showAllReady(): void {
    setFilter({ text: '', view: 'ready' });
    document.getElementById('checklist')?.scrollIntoView();
  }

  return (
    <RoomContext value={room}>
      <RoomHeader {...made} />
      <div className="grid grid-cols-1 items-start gap-3 pb-16 lg:grid-cols-[minmax(0,1fr)_22rem] lg:grid-rows-[auto_1fr]">
        <div className="space-y-3">
          <HiddenSteps />
          <OutcomeBand finish={finish} />
          {working && <RunBar waiting={attentions.size} />}
          {working && <ReadyQueue rankOf={rankOf} onShowAll={showAllReady} />}
        </div>
        <div
          id="overview"
          className="space-y-3 max-lg:order-last lg:sticky lg:top-15 lg:row-span-2 lg:max-h-[calc(100dvh-4.5rem)] lg:overflow-y-auto"
        >
          {working && <AttentionCard attentions={attentions} />}
          {outlook && <News outlook={outlook} />}
          {working && <Forecast {...input} since={made.createdAt} onLanesChange={setLanes} />}
          {outlook && <Offers offers={outlook.offers} />}
          <PlanCaveats caveats={live.data.content.caveats} />
          <PlanLog />
        </div>
        {room.rows.length > 0 && <Checklist filter={filter} onFilter={setFilter} />}
      </div>
      <div className="pointer-events-none fixed inset-x-2 bottom-3 z-40 flex flex-col items-center gap-2 *:pointer-events-auto max-sm:z-50">
        <SaveStatus />
        <BulkBar />
      </div>
      <StepPanel />
      <Questions />
      {room.runChoice && <RunDialog choice={room.runChoice} />}
    </RoomContext>
  );
}
