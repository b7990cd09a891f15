import { useTranslations } from 'next-intl';
import Form from 'next/form';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import type { Snapshot } from '@/lib/day/types';
import { javaId } from '@/lib/schedule/java-zones';
import { delayOfDag } from '@/lib/timeline/dag-delay';
import { DelayWords } from './delay-words';
import { CodeInput, Labelled } from './fields';
import { TimetableChecker } from './timetable-checker';

const DAG_LIST = 'dags';

/** Nothing unless some source is an Airflow. */
export function DagChecker({ snapshot, asked }: { snapshot: Snapshot; asked: string }): ReactNode {
  const t = useTranslations('airflow');
  const dags = [...snapshot.catalog.workflows.values()].filter(({ dag }) => dag);
  if (dags.length === 0) return null;
  const found = dags.filter(({ name }) => name === asked);
  return (
    <section
      aria-labelledby="why"
      className="card grid gap-x-6 gap-y-3 p-4 lg:col-span-2 lg:grid-cols-2"
    >
      <h2 id="why" className="text-base font-semibold lg:col-span-2">
        {t('why')}
      </h2>
      <div className="min-w-0 space-y-3">
        <Form action="/checker" prefetch={false} className="flex items-end gap-2">
          <Labelled label={t('checker.dag')} className="flex-1">
            <CodeInput name="dag" list={DAG_LIST} defaultValue={asked} required />
          </Labelled>
          <Button type="submit">{t('checker.ask')}</Button>
        </Form>
        <datalist id={DAG_LIST}>
          {[...new Set(dags.map(({ name }) => name))].map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        {asked && found.length === 0 && <Notice tone="warning">{t('checker.noSuchDag')}</Notice>}
        {found.map((dag) => (
          <Notice key={dag.code} tone="info" title={`${dag.project.name} · ${dag.name}`}>
            <DelayWords delay={delayOfDag(snapshot, dag)} />
          </Notice>
        ))}
        <p className="text-muted">{t('checker.primer')}</p>
      </div>
      <TimetableChecker now={snapshot.now} zone={javaId(snapshot.zone)} />
    </section>
  );
}
