import { Play } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState, type FormEvent, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { MAX_NAME_LENGTH, nameSchema } from '@/lib/model/person';
import type { RunCommand } from '@/lib/plan/commands';
import { MAX_LANES } from '@/lib/plan/forecast';
import type { RunPreview } from '@/lib/server/plans/run-preview';
import { useRoom } from '../room/room-context';
import { CautionBadge, PreviewedSteps } from './previewed-steps';

const FIELD = 'grid gap-0.5 text-xs font-medium';
const HEADING = 'font-semibold';

interface RunFormProps {
  preview: RunPreview;
  busy: boolean;
  onConfirm(command: RunCommand): void;
  onClose(): void;
}

/** Everything that a confirmation allows. Steps with cautions begin unchosen. */
export function RunForm({ preview, busy, onConfirm, onClose }: RunFormProps): ReactNode {
  const t = useTranslations('execution');
  const { words, outbox, rows } = useRoom();
  const { steps, cautioned, leftOut, hidden, dataSources } = preview;
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  const count = steps.length + chosen.size;
  const ownsPlan = !rows.some((row) => row.readOnly);

  function toggle(id: string): void {
    const next = new Set(chosen);
    if (!next.delete(id)) next.add(id);
    setChosen(next);
  }

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const fields = new FormData(event.currentTarget);
    const name = nameSchema.safeParse(fields.get('name')).data;
    if (name) outbox.giveName(name);
    onConfirm({
      kind: 'run',
      stepIds: [...steps.map(({ id }) => id), ...chosen],
      despite: [...chosen],
      ...(ownsPlan && { lanes: Number(fields.get('lanes')), cap: Number(fields.get('cap')) }),
    });
  }

  return (
    <form onSubmit={submit} className="flex min-h-0 flex-col gap-3">
      <div className="-m-1 space-y-3 overflow-y-auto p-1">
        {preview.paused && <Notice tone="warning">{t('preview.paused')}</Notice>}
        {count + cautioned.length + leftOut.length + hidden === 0 && <p>{t('preview.nothing')}</p>}
        {steps.length > 0 && (
          <section className="space-y-1">
            <h3 className={HEADING}>{t('preview.steps', { count: steps.length })}</h3>
            <PreviewedSteps steps={steps} />
          </section>
        )}
        {cautioned.length > 0 && (
          <section className="space-y-1">
            <div className="flex items-start justify-between gap-2">
              <h3 className={HEADING}>{t('preview.cautioned', { count: cautioned.length })}</h3>
              <label className="flex shrink-0 items-center gap-1.5 font-medium">
                <input
                  type="checkbox"
                  checked={chosen.size === cautioned.length}
                  onChange={({ target }) =>
                    setChosen(new Set(target.checked ? cautioned.map(({ id }) => id) : []))
                  }
                />
                {t('preview.chooseAll')}
              </label>
            </div>
            <ul className="space-y-0.5 text-xs text-muted">
              {[...new Set(cautioned.flatMap(({ cautions }) => cautions))].map((caution) => (
                <li key={caution}>
                  <CautionBadge caution={caution} /> {t(`caution.${caution}.detail`)}
                </li>
              ))}
            </ul>
            <PreviewedSteps steps={cautioned} choice={{ chosen, toggle }} />
          </section>
        )}
        {leftOut.length + hidden > 0 && (
          <section className="space-y-1">
            <h3 className={HEADING}>{t('preview.leftOut', { count: leftOut.length + hidden })}</h3>
            {leftOut.length > 0 && (
              <PreviewedSteps steps={leftOut} noteOf={({ why }) => t(`preview.why.${why}`)} />
            )}
            {hidden > 0 && <p className="text-muted">{t('preview.hidden', { count: hidden })}</p>}
          </section>
        )}
        <div className="flex flex-wrap items-end gap-x-4 gap-y-2">
          {(['lanes', 'cap'] as const).map((limit) => (
            <label key={limit} className={FIELD}>
              {t(`preview.${limit}`)}
              <Input
                {...{ name: limit, type: 'number', min: 1, max: MAX_LANES, required: true }}
                defaultValue={preview[limit]}
                disabled={!ownsPlan}
                className="w-24 font-normal"
              />
            </label>
          ))}
          <p className="min-w-48 flex-1 text-xs wrap-anywhere text-muted">
            {dataSources.length > 0
              ? t('preview.dataSources', { names: words.list(dataSources) })
              : t('preview.noDataSources')}
          </p>
        </div>
      </div>
      <div className="flex flex-wrap items-end justify-end gap-2 border-t pt-3">
        {outbox.name === null && (
          <label className={FIELD}>
            {words.t('ask.name.label')}
            <Input
              {...{ name: 'name', autoComplete: 'name', required: true, pattern: '.*\\S.*' }}
              maxLength={MAX_NAME_LENGTH}
              className="w-40 font-normal"
            />
          </label>
        )}
        <p className="min-w-40 flex-1 self-center text-xs text-warning">
          {chosen.size < cautioned.length &&
            t('preview.unchosen', { count: cautioned.length - chosen.size })}
        </p>
        <div className="flex gap-2">
          <Button onClick={onClose}>{words.t('ask.cancel')}</Button>
          <Button type="submit" variant="primary" disabled={busy || count === 0}>
            <Play aria-hidden />
            {t('preview.confirm', { count })}
          </Button>
        </div>
      </div>
    </form>
  );
}
