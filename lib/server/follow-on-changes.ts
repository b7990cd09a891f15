/** What people do to follow-on rules. Each change is checked here, whatever the page offered. */
import { z } from 'zod';
import type { Evidence } from '../follow-on/decide';
import { loopOf } from '../follow-on/loops';
import { clockTime } from '../model/clock-time';
import { dateOf } from '../model/time';
import { addFollowOn, readFollowOns, removeFollowOn, switchFollowOn } from '../store/follow-ons';
import type { Rights } from './access/rights';
import { evidenceIn, FollowOnRunner, type RuleSurroundings } from './follow-on-runner';
import { named, rightsOver } from './follow-on-views';

const MAX_UPSTREAMS = 100;

/** Each is also the key of its message. */
export interface RuleRefusal {
  why:
    | 'invalid'
    | 'incomplete'
    | 'too-many'
    | 'bad-time'
    | 'bad-window'
    | 'no-name'
    | 'gone'
    | 'forbidden'
    | 'itself'
    | 'loop'
    | 'has-rule'
    | 'execution-off';
  /** The names around a loop. */
  loop?: string[];
}

const code = z.string().min(1, 'incomplete').max(1000);
const time = clockTime('bad-time');

const changeSchema = z.discriminatedUnion('verb', [
  z
    .object({
      verb: z.literal('add'),
      target: code,
      upstreams: z.array(code).min(1, 'incomplete').max(MAX_UPSTREAMS, 'too-many'),
      notBefore: time.transform((it) => it ?? '00:00'),
      limit: time.pipe(z.string('bad-time')),
    })
    .refine(({ notBefore, limit }) => notBefore < limit, 'bad-window'),
  z.object({
    verb: z.enum(['on', 'off', 'retry', 'delete']),
    target: code,
    /** Tells the rule that was on the page from one that has since taken its place. */
    at: z.coerce.number(),
  }),
]);

type Change = z.infer<typeof changeSchema>;
type Person = Rights & { name: string | null };

async function add(
  { store, monitor }: RuleSurroundings,
  evidence: Evidence,
  person: Person,
  { target, notBefore, limit, ...given }: Extract<Change, { verb: 'add' }>,
): Promise<RuleRefusal | null> {
  const { snapshot, now } = evidence;
  const upstreams = [...new Set(given.upstreams)];
  if (!upstreams.every((it) => rightsOver(person, evidence, it).read)) return { why: 'forbidden' };
  if (![target, ...upstreams].every((it) => snapshot.catalog.workflows.has(it)))
    return { why: 'gone' };
  if (upstreams.includes(target)) return { why: 'itself' };
  const nameOf = (it: string): string => named(person, evidence, it).name;
  const others = await readFollowOns(store, monitor.sourceId);
  const loop = loopOf({ target, upstreams }, others, snapshot.graph);
  if (loop) return { why: 'loop', loop: loop.map(nameOf) };
  if (!person.name) return { why: 'no-name' };
  const names = Object.fromEntries([target, ...upstreams].map((it) => [it, nameOf(it)]));
  const rule = { target, upstreams, names, notBefore, limit, by: person.name, at: now };
  return (await addFollowOn(store, monitor.sourceId, rule)) ? null : { why: 'has-rule' };
}

async function alter(
  around: RuleSurroundings,
  { snapshot, now }: Evidence,
  { name }: Person,
  { verb, target, at }: Exclude<Change, { verb: 'add' }>,
): Promise<RuleRefusal | null> {
  const { store, monitor } = around;
  const rules = await readFollowOns(store, monitor.sourceId);
  const rule = rules.find((it) => it.target === target && it.at === at);
  if (!rule) return { why: 'gone' };
  if (verb === 'delete') await removeFollowOn(store, monitor.sourceId, rule);
  else if (verb === 'off') await switchFollowOn(store, monitor.sourceId, rule, null);
  else {
    if (!monitor.mayExecute(target)) return { why: 'execution-off' };
    if (verb === 'on' && !name) return { why: 'no-name' };
    const today = dateOf(now, snapshot.zone);
    await new FollowOnRunner(around).reopen(rule, today, { dismiss: verb === 'retry' });
    if (verb === 'on') await switchFollowOn(store, monitor.sourceId, rule, { by: name!, at: now });
  }
  return null;
}

/** Null when it is done, and in force. Every change needs write access to the target. */
export async function changeRule(
  around: RuleSurroundings,
  person: Person,
  input: unknown,
): Promise<RuleRefusal | null> {
  const { data: change, error } = changeSchema.safeParse(input, { error: () => 'invalid' });
  if (!change) return { why: error.issues[0]!.message as RuleRefusal['why'] };
  const evidence = await evidenceIn(around);
  if (!evidence) return { why: 'gone' };
  if (!rightsOver(person, evidence, change.target).write) return { why: 'forbidden' };
  const refusal = await (change.verb === 'add'
    ? add(around, evidence, person, change)
    : alter(around, evidence, person, change));
  if (!refusal) await around.monitor.reloadDecisions();
  return refusal;
}
