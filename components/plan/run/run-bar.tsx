import { clsx } from 'clsx';
import { Hand, Pause, Play, Square } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { isInFlight } from '@/lib/model/dispatch';
import { useRoom } from '../room/room-context';

/** Whether Rerunway is running the plan, and the buttons that start, pause and stop it. */
export function RunBar({ waiting }: { waiting: number }): ReactNode {
  const t = useTranslations('execution.bar');
  const { live, rows, stateOf, targets, act, outbox, words, demo, setRunChoice } = useRoom();
  const { execution, lanes } = live.data.details;
  const { outlook, fresh } = live.watch;
  const ids = rows.map(({ id }) => id);
  const states = ids.map(stateOf);
  const flying = states.filter(({ launch }) => isInFlight(launch?.state)).length;
  const queued = states.filter((it) => it.confirmed && !isInFlight(it.launch?.state)).length;
  const active = execution?.active ? execution : null;
  const unreached = states.find((it) => it.confirmed && it.launch?.state === 'unreachable');
  const mode =
    outlook?.executable === false ? 'off' : !active ? 'idle' : active.paused ? 'paused' : 'running';
  const trouble =
    mode === 'running' &&
    (!fresh
      ? t('stale')
      : unreached && t('unreachable', { message: unreached.launch!.message ?? '' }));

  function text(): string {
    if (mode === 'off') return t('off.text');
    if (!active) return t(demo ? 'idle.demo' : 'idle.text');
    if (!active.paused) return t('running.text', { lanes, cap: active.cap });
    return t('paused.text', { by: active.paused.by, time: words.time(active.paused.at) });
  }

  return (
    <section
      aria-label={t('label')}
      data-execution={mode}
      className="card flex flex-wrap items-center gap-x-3 gap-y-2 py-2 pr-2 pl-3"
    >
      <div className="min-w-56 flex-1">
        <p className="flex flex-wrap items-center gap-x-3">
          <span className="font-semibold tabular-nums">
            {t(`${mode}.title`, { flying, queued })}
          </span>
          {waiting > 0 && (
            <a
              href="#attention"
              className="flex items-center gap-1 font-medium text-warning underline underline-offset-2"
            >
              <Hand aria-hidden className="size-3.5" />
              {t('waiting', { count: waiting })}
            </a>
          )}
        </p>
        <p className={clsx('text-xs wrap-anywhere', trouble ? 'text-danger' : 'text-muted')}>
          {trouble || text()}
        </p>
      </div>
      <div className="flex flex-wrap gap-1.5">
        {targets('run', ids).length > 0 && (
          <Button variant={active ? 'secondary' : 'primary'} onClick={() => setRunChoice('all')}>
            <Play aria-hidden />
            {t(active ? 'runRest' : 'run')}
          </Button>
        )}
        {active && !rows.some((row) => row.readOnly) && (
          <Button
            variant={active.paused ? 'primary' : 'secondary'}
            onClick={() => outbox.send({ kind: active.paused ? 'resume' : 'pause' })}
          >
            {active.paused ? <Play aria-hidden /> : <Pause aria-hidden />}
            {t(active.paused ? 'resume' : 'pause')}
          </Button>
        )}
        {targets('cancel', ids).length > 0 && (
          <Button variant="danger" title={t('stopHint')} onClick={() => act('cancel', ids)}>
            <Square aria-hidden />
            {t('stop')}
          </Button>
        )}
      </div>
    </section>
  );
}
