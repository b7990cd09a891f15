import type { Cell, Sheet } from '@/lib/export/sheet';
import {
  adviceFor,
  isContradicted,
  isDone,
  isRejection,
  outcomeOf,
  progressOf,
} from '@/lib/plan/progress';
import type { LogEntry, Plan, PlanWatch, SavedStep, StepStates } from '@/lib/plan/room-types';
import type { Step } from '@/lib/plan/types';
import { actionKey, type PlanWords } from './plan-words';

export interface PlanRecord {
  plan: Plan;
  steps: readonly SavedStep[];
  byId: ReadonlyMap<string, SavedStep>;
  states: StepStates;
  log: readonly LogEntry[];
}

const COLUMNS = {
  order: 6,
  wave: 6,
  project: 18,
  workflow: 34,
  code: 20,
  slot: 30,
  businessDate: 13,
  action: 10,
  state: 18,
  standing: 40,
  claim: 12,
  why: 70,
  after: 14,
  notes: 40,
  link: 30,
};

type Fields = Record<Exclude<keyof typeof COLUMNS, 'link'>, Cell>;

function describe(
  { steps, byId, states }: PlanRecord,
  words: PlanWords,
): (step: SavedStep) => Fields {
  const { t } = words;
  const progress = progressOf(steps, states);
  return (step) => {
    const state = states.get(step.id) ?? {};
    const standing = progress.get(step.id)!;
    const { verdict } = state;
    return {
      order: step.position + 1,
      wave: step.wave,
      project: step.project,
      workflow: step.workflow,
      code: step.workflowCode,
      slot: words.when(step, step.slot === null ? undefined : words.format.full(step.slot)),
      businessDate: state.businessDate ?? null,
      action: t(`${actionKey(adviceFor(step, state).action, step.scheduler)}.label`),
      state: t(`phase.${isContradicted(state) ? 'contradicted' : standing.phase}`),
      standing: words.sentences([
        isRejection(verdict) && words.verdict(verdict),
        words.standing(standing, state, (id) => byId.get(id)),
      ]),
      claim: state.claim?.by ?? null,
      why: words.why(step),
      after: step.after.map((id) => `#${byId.get(id)!.position + 1}`).join(' '),
      notes: (state.notes ?? [])
        .map((note) => t('standing.marked', { by: note.by, text: note.text }))
        .join('\n'),
    };
  };
}

/** A row per step. It is made at once, since the plan may change while it downloads. */
export function planSheet(
  record: PlanRecord,
  words: PlanWords,
  linkOf: (step: Step) => string | null,
): Omit<Sheet, 'name'> {
  const keys = Object.keys(COLUMNS) as (keyof typeof COLUMNS)[];
  const fieldsOf = describe(record, words);
  return {
    columns: keys.map((key) => ({
      header: words.t(`export.${key}`, { zone: words.format.zone }),
      width: COLUMNS[key],
    })),
    rows: record.steps.map((step) => {
      const fields = { ...fieldsOf(step), link: linkOf(step) };
      return keys.map((key) => fields[key]);
    }),
  };
}

/** Names and notes stay text. An underscore inside a word means nothing, and is left readable. */
function escaped(text: Cell): string {
  return String(text)
    .replace(/\s+/g, ' ')
    .replace(/[\\`*[\]<>|~&]|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu, '\\$&');
}

/** To paste into a chat or a post-mortem. */
export function planMarkdown(record: PlanRecord, watch: PlanWatch, words: PlanWords): string {
  const { plan, steps, states, byId, log } = record;
  const { t } = words;
  const { title, scope, closed, caveats } = plan.details;
  const outcome = words.outcome(
    outcomeOf(plan.tally, watch, { closed, ...caveats }),
    plan.tally,
    watch,
    closed,
  );
  const fieldsOf = describe(record, words);
  const item = (step: SavedStep): string[] => {
    const { action, state, standing, why, notes } = fieldsOf(step);
    const box = isDone(states.get(step.id) ?? {}) ? '[x]' : '[ ]';
    const facts = [words.when(step), step.project, action, state, standing].filter(Boolean);
    const number = `${step.position + 1}. `;
    return [
      `${number}${box} **${escaped(step.workflow.trim())}** · ${escaped(facts.join(' · '))}`,
      ...[why, notes]
        .filter(Boolean)
        .map((line) => `${' '.repeat(number.length)}- ${escaped(line)}`),
    ];
  };
  const limits = [
    caveats.unknownSlots > 0 && t('caveats.unknownSlots', { count: caveats.unknownSlots }),
    ...(['cycles', 'blindSpots', 'sharedTables'] as const).map(
      (kind) => caveats[kind].length > 0 && t(`caveats.${kind}`, { count: caveats[kind].length }),
    ),
  ].flatMap((line) => (line ? `- ${line}` : []));
  return [
    `# ${escaped(words.title(title))}`,
    `${escaped(words.about(plan, scope))} · ${t('export.zone', { zone: words.format.zone })}`,
    `**${outcome.title}** · ${escaped(outcome.text)}`,
    `## ${t('export.steps')}`,
    steps.flatMap(item).join('\n'),
    ...(limits.length > 0 ? [`## ${t('caveats.title')}`, limits.join('\n')] : []),
    `## ${t('log.title')}`,
    `${log.map((entry) => `- ${words.time(entry.at)} ${escaped(words.entry(entry, (id) => byId.get(id)))}`).join('\n')}\n`,
  ].join('\n\n');
}
