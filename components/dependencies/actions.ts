'use server';

import { refresh } from 'next/cache';
import type { z } from 'zod';
import type { Snapshot } from '@/lib/day/types';
import { MAX_NAME_LENGTH } from '@/lib/model/person';
import { mayConfirm, mayRule, maySetPolicy } from '@/lib/server/access/decision-rights';
import { rememberName } from '@/lib/server/access/remember-name';
import type { Rights } from '@/lib/server/access/rights';
import { currentViewer } from '@/lib/server/access/viewer';
import { now } from '@/lib/server/clock';
import { monitor } from '@/lib/server/monitor';
import { confirmTable, removeEdgeRule, setEdgeRule, setPolicy } from '@/lib/store/decisions';
import { store, type Store } from '@/lib/store/store';
import { edgeRuleForm, policyForm, tableForm, type Refusal } from './forms';

export type Outcome = 'saved' | Refusal;

/** Stores a decision about something that exists, and redraws the page with it in force. */
async function decide<T>(
  form: FormData,
  schema: z.ZodType<T>,
  allowed: (rights: Rights, snapshot: Snapshot, input: T) => boolean,
  exists: (snapshot: Snapshot, input: T) => boolean,
  write: (into: Store, sourceId: string, input: T) => Promise<void>,
): Promise<Outcome> {
  const viewer = await currentViewer();
  const input = schema.safeParse(Object.fromEntries(form), { error: () => 'invalid' });
  if (!input.success) return input.error.issues[0]!.message as Refusal;
  const snapshot = await monitor().snapshot();
  if (snapshot && !allowed(viewer, snapshot, input.data)) return 'forbidden';
  if (!snapshot || !exists(snapshot, input.data)) return 'gone';
  await write(await store(), monitor().sourceId, input.data);
  await monitor().reloadDecisions();
  refresh();
  return 'saved';
}

export async function saveEdgeRule(form: FormData): Promise<Outcome> {
  const { name, signedIn } = await currentViewer();
  // What a signed-in person types is not their name.
  if (signedIn) form.set('by', name!.slice(0, MAX_NAME_LENGTH));
  return decide(
    form,
    edgeRuleForm,
    mayRule,
    ({ catalog }, { effect, upstream, downstream }) =>
      effect === 'undo' || (catalog.workflows.has(upstream) && catalog.workflows.has(downstream)),
    async (into, sourceId, rule) => {
      if (rule.effect === 'undo') return removeEdgeRule(into, sourceId, rule);
      await setEdgeRule(into, sourceId, { ...rule, at: now() });
      if (!signedIn) await rememberName(rule.by);
    },
  );
}

export async function saveTableConfirmation(form: FormData): Promise<Outcome> {
  return decide(
    form,
    tableForm,
    mayConfirm,
    ({ graph }, { table }) => graph.tables.has(table),
    (into, sourceId, { table, confirmed }) => confirmTable(into, sourceId, table, confirmed),
  );
}

export async function savePolicy(form: FormData): Promise<Outcome> {
  return decide(
    form,
    policyForm,
    maySetPolicy,
    ({ catalog }, { workflowCode }) => catalog.workflows.has(workflowCode),
    (into, sourceId, { workflowCode, ...policy }) =>
      setPolicy(into, sourceId, workflowCode, policy),
  );
}
