import { z } from 'zod';
import { clockTime } from '@/lib/model/clock-time';
import { nameSchema } from '@/lib/model/person';

/** Why a form was not saved. Each is also the key of its message. */
export type Refusal =
  'invalid' | 'gone' | 'forbidden' | 'bad-deadline' | 'bad-offset' | 'no-name' | 'needs-itself';

export const MAX_DAYS_BACK = 31;

const key = z.string().min(1).max(1000);
const pair = { upstream: key, downstream: key };
const by = z
  .unknown()
  .refine((typed) => nameSchema.safeParse(typed).success, 'no-name')
  .pipe(nameSchema);

export const edgeRuleForm = z.discriminatedUnion('effect', [
  z.object({ effect: z.literal('undo'), ...pair }),
  z
    .object({ effect: z.literal('ignore'), ...pair, by })
    .transform((rule) => ({ ...rule, daysBack: null })),
  z
    .object({
      effect: z.literal('add'),
      ...pair,
      by,
      daysBack: z.preprocess(
        (typed) => (typed === '' ? null : Number(typed)),
        z.int('bad-offset').min(0, 'bad-offset').max(MAX_DAYS_BACK, 'bad-offset').nullable(),
      ),
    })
    .refine((rule) => rule.upstream !== rule.downstream || rule.daysBack !== 0, 'needs-itself'),
]);

export const tableForm = z.object({ table: key, confirmed: z.stringbool() });

export const policyForm = z.object({
  workflowCode: key,
  rerun: z.enum(['normal', 'never-unasked', 'latest-only']),
  deadline: clockTime('bad-deadline'),
});
