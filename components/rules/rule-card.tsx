'use client';

import { useTranslations } from 'next-intl';
import { Fragment, type ReactNode } from 'react';
import { DecisionForm } from '@/components/dependencies/decision-form';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { Popover } from '@/components/ui/popover';
import { useTimeFormat } from '@/components/ui/use-time-format';
import type { RuleView } from '@/lib/server/follow-on-views';
import { submitRule } from './actions';
import { DayState, WorkflowName } from './day-state';
import { NameField } from './name-field';

interface ConfirmedProps {
  rule: RuleView;
  verb: 'on' | 'retry' | 'delete';
  children?: ReactNode;
}

function valuesOf({ targetCode, at }: RuleView, verb: string): Record<string, string> {
  return { verb, target: targetCode, at: String(at) };
}

/** A button that first says what it will do. */
function Confirmed({ rule, verb, children }: ConfirmedProps): ReactNode {
  const t = useTranslations('followOn');
  const { target, notBefore, limit, afresh, today } = rule;
  const startsNow = verb !== 'delete' && afresh === 'ready' && today.kind !== 'started';
  return (
    <Popover
      label={t(`${verb}.button`)}
      align="end"
      className="w-96 p-3"
      trigger={<Button size="sm">{t(`${verb}.button`)}</Button>}
    >
      <DecisionForm action={submitRule} values={valuesOf(rule, verb)}>
        <div className="grid gap-3">
          <p className="wrap-anywhere">
            {t(`${verb}.question`, { name: target.name, notBefore, limit })}
          </p>
          {startsNow && <Notice tone="warning">{t('startsNow')}</Notice>}
          {children}
          <Button type="submit" variant={verb === 'delete' ? 'danger' : 'primary'}>
            {t(`${verb}.confirm`)}
          </Button>
        </div>
      </DecisionForm>
    </Popover>
  );
}

function Controls({ rule, askName }: { rule: RuleView; askName: boolean }): ReactNode {
  const t = useTranslations('followOn');
  return (
    <div className="flex flex-wrap items-start gap-2">
      {rule.mayRetry && (
        <Confirmed rule={rule} verb="retry">
          {rule.today.kind === 'doubtful' && <Notice tone="warning">{t('retry.doubt')}</Notice>}
        </Confirmed>
      )}
      {rule.on && (
        <DecisionForm action={submitRule} values={valuesOf(rule, 'off')}>
          <Button type="submit" size="sm">
            {t('switchOff')}
          </Button>
        </DecisionForm>
      )}
      {!rule.on && rule.mayExecute && (
        <Confirmed rule={rule} verb="on">
          {askName && <NameField />}
        </Confirmed>
      )}
      <Confirmed rule={rule} verb="delete" />
    </div>
  );
}

export function RuleCard({ rule, askName }: { rule: RuleView; askName: boolean }): ReactNode {
  const t = useTranslations('followOn');
  const format = useTimeFormat();
  const { target, upstreams, notBefore, limit, on, today, recent } = rule;
  const standing = on !== null && rule.mayExecute;
  return (
    <li aria-label={target.name} className="card">
      <div className="flex flex-wrap items-start justify-between gap-2 border-b p-3">
        <div className="min-w-0 flex-1 basis-72 space-y-1">
          <h2 className="flex flex-wrap items-center gap-2 text-base">
            <WorkflowName workflow={target} />
            <Badge tone={standing ? 'success' : 'neutral'}>{t(on ? 'isOn' : 'isOff')}</Badge>
          </h2>
          <p>
            <span className="text-muted">{t('follows')} </span>
            {upstreams.map((workflow, index) => (
              <Fragment key={index}>
                {index > 0 && ' · '}
                <WorkflowName workflow={workflow} />
              </Fragment>
            ))}
          </p>
          <p className="text-xs text-muted wrap-anywhere">
            {[
              t('window', { notBefore, limit }),
              t('addedBy', { name: rule.by, time: format.dateTime(rule.at) }),
              ...(on ? [t('onBy', { name: on.by, time: format.dateTime(on.at) })] : []),
            ].join(' · ')}
          </p>
        </div>
        {rule.mayChange && <Controls rule={rule} askName={askName} />}
      </div>
      <div className="space-y-2 p-3">
        {!rule.mayExecute && <Notice tone={on ? 'warning' : 'neutral'}>{t('executionOff')}</Notice>}
        <div role="group" aria-label={t('today')} className="flex gap-3">
          <h3 className="w-20 shrink-0 text-muted">
            {t(standing || today.at ? 'today' : 'todayIfOn')}
          </h3>
          <DayState day={today} rule={rule} />
        </div>
        {recent.length > 0 && (
          <details>
            <summary className="cursor-pointer text-muted">{t('recent')}</summary>
            {recent.map((day) => (
              <div key={day.date} className="mt-2 flex gap-3">
                <span className="w-20 shrink-0 text-muted">{day.date.slice(5)}</span>
                <DayState day={day} rule={rule} />
              </div>
            ))}
          </details>
        )}
      </div>
    </li>
  );
}
