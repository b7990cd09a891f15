import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { Select } from '@/components/ui/select';
import { useTimeFormat } from '@/components/ui/use-time-format';
import { edgesOn, type Ends } from '@/lib/graph/pairs';
import { MAX_NAME_LENGTH } from '@/lib/model/person';
import { mayRule } from '@/lib/server/access/decision-rights';
import type { Viewer } from '@/lib/server/access/viewer';
import { saveEdgeRule } from './actions';
import { DecisionForm } from './decision-form';
import { EdgeEvidence } from './edge-evidence';
import { MAX_DAYS_BACK } from './forms';
import { dependenciesHref, withoutPanel } from './href';
import { WorkflowChain } from './parts';
import type { ViewProps } from './query';
import { UrlPanel } from './url-panel';

interface PairPanelProps extends ViewProps {
  upstream: string;
  downstream: string;
  viewer: Viewer;
}

/** Why one workflow depends on another, and the way to say otherwise. */
export function PairPanel({
  snapshot,
  query,
  upstream,
  downstream,
  viewer,
}: PairPanelProps): ReactNode {
  const t = useTranslations('dependencies');
  const format = useTimeFormat();
  const { graph, decisions } = snapshot;
  const isPair = (it: Ends): boolean => it.upstream === upstream && it.downstream === downstream;
  const edges = [...edgesOn(graph, downstream, 'upstream'), ...graph.ignored].filter(isPair);
  const rule = decisions.edgeRules.find(isPair);
  const found = edges.some((edge) => edge.kind !== 'manual');
  const ignored = rule?.effect === 'ignore';
  const editable = mayRule(viewer, snapshot, { upstream, downstream });

  return (
    <UrlPanel
      closeHref={dependenciesHref(withoutPanel(query))}
      title={t('pair.title')}
      subtitle={<WorkflowChain snapshot={snapshot} codes={[upstream, downstream]} />}
    >
      {rule && (
        <DecisionForm
          key={rule.at}
          action={saveEdgeRule}
          values={{ upstream, downstream, effect: 'undo' }}
          className="mb-3"
        >
          <Notice
            tone={ignored ? 'warning' : 'info'}
            action={
              editable && (
                <Button type="submit" size="sm">
                  {t('pair.undo')}
                </Button>
              )
            }
          >
            {t(ignored ? 'pair.ignoredBy' : 'pair.setBy', {
              name: rule.by,
              time: format.dateTime(rule.at),
            })}
          </Notice>
        </DecisionForm>
      )}
      {edges.length === 0 ? (
        <p className="text-muted">{t('pair.none')}</p>
      ) : (
        <ul className="space-y-3">
          {edges.map((edge, index) => (
            <EdgeEvidence key={index} snapshot={snapshot} edge={edge} />
          ))}
        </ul>
      )}
      {editable && !ignored && (
        <DecisionForm
          key={`${upstream} ${downstream}`}
          action={saveEdgeRule}
          values={{ upstream, downstream }}
        >
          <div className="mt-4 grid gap-3 border-t pt-4">
            <label className="grid gap-1">
              {t('edge.window')}
              <Select
                key={rule?.at}
                name="daysBack"
                defaultValue={rule?.daysBack ?? (found ? 0 : '')}
              >
                {!found && <option value="">{t('window.usual')}</option>}
                {Array.from({ length: MAX_DAYS_BACK + 1 }, (_, count) => (
                  <option key={count} value={count}>
                    {t('window.daysBack', { count })}
                  </option>
                ))}
              </Select>
            </label>
            <label className="grid gap-1" hidden={viewer.signedIn}>
              {t('pair.name')}
              <Input
                name="by"
                required
                maxLength={MAX_NAME_LENGTH}
                autoComplete="name"
                defaultValue={viewer.name ?? ''}
              />
            </label>
            <div className="flex flex-wrap gap-2">
              <Button
                type="submit"
                name="effect"
                value="add"
                variant={edges.length === 0 ? 'primary' : 'secondary'}
              >
                {t(edges.length === 0 ? 'pair.add' : 'pair.offset')}
              </Button>
              {found && (
                <Button type="submit" name="effect" value="ignore" variant="danger">
                  {t('pair.ignore')}
                </Button>
              )}
            </div>
            <p className="text-xs text-muted">{t('pair.scope')}</p>
          </div>
        </DecisionForm>
      )}
    </UrlPanel>
  );
}
