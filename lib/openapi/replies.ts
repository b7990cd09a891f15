import { z } from 'zod';
import { STATUSES } from '../model/run';
import { SCHEDULER_KINDS } from '../model/scheduler';

const instant = z.iso.datetime();
const epoch = z.number().describe('Milliseconds since 1970');
const count = z.int().min(0);
const names = z.array(z.string());
const problem = z.object({ code: z.string(), message: z.string() });
const fresh = z
  .boolean()
  .describe('Ready and recently read. Check it before taking "no failures" as good news.');

export const errorReply = z.object({ error: problem });

export const healthReply = z.object({
  ready: z.boolean().describe('Definitions, recent runs and lineage have been read'),
  sources: z
    .array(
      z.object({
        id: z.string(),
        kind: z.enum(SCHEDULER_KINDS),
        demo: z.boolean(),
        readAt: instant.nullable().describe('The last successful read'),
        fresh,
        silentSince: instant.nullable().describe('Since when it has fired nothing that was due'),
        lineage: z.object({ done: count, total: count }),
        error: problem.optional().describe('Only while reading fails'),
      }),
    )
    .optional()
    .describe('Left out for a caller who has not signed in'),
});

const run = z.object({
  id: z.string().describe('Stable across reruns, and the id of its step in a plan'),
  workflowCode: z.string(),
  workflow: z.string(),
  project: z.string(),
  slot: instant.nullable().describe('The schedule time; null for a manual start'),
  status: z.enum(STATUSES),
  instanceId: z.int().nullable(),
  startedAt: instant.nullable(),
  endedAt: instant.nullable(),
});

export const runsReply = z.object({
  date: z.iso.date(),
  zone: z.string(),
  counts: z.record(z.enum(STATUSES), count).describe('Of all pages, under the filters'),
  runs: z.array(
    run.extend({
      note: z.string().nullable().describe('Why, when the instance does not explain the status'),
      logicalDate: z.iso
        .datetime()
        .nullish()
        .describe('Only for a run of Airflow: what it processes'),
      stale: z.boolean().describe('It succeeded on bad input'),
      possiblyStale: z.boolean(),
      superseded: z.boolean().describe('It is bad, but a later success has overwritten it'),
    }),
  ),
  next: z.string().nullable().describe('The cursor of the next page; null on the last'),
});

export const cronReply = z.object({
  times: z.array(instant),
  description: z.string(),
  warnings: z.array(problem.loose()),
});

export const parametersReply = z.object({ output: z.string() });

const tableUse = z.looseObject({
  catalog: z.string(),
  name: z.string(),
  evidence: z.string().describe('An excerpt of the script, with credentials masked'),
});

export const lineageReply = z.object({
  reads: names.describe('Sorted, as lower-case database.table'),
  writes: names,
  unread: z.array(z.object({ reason: z.string(), detail: z.string() })),
  approximate: z.boolean().describe('Some tables were found in text that no parser accepted'),
  datesFromClock: z.boolean().describe('The clock, not a parameter, chooses its data'),
  sendsMail: z.boolean(),
  streaming: z.boolean(),
  catalogs: names,
  details: z.object({ reads: z.array(tableUse), writes: z.array(tableUse) }),
});

const action = z.enum(['recover', 'resume', 'rerun', 'backfill', 'wait']);

const step = run
  .extend({
    reason: z.enum(['failed', 'stopped', 'missed', 'stale', 'marked', 'unfinished', 'scheduled']),
    action,
    after: names.describe('Ids of the steps that come first'),
    anyOf: z.array(names).describe('Groups within `after` of which one is enough'),
    wave: z.int(),
    covers: z.array(instant).describe('Earlier slots that do the same work'),
    causes: names.describe('Run ids, from its input up to the root cause'),
    warnings: names,
    seconds: z.number().nullable().describe('Its usual working time'),
  })
  .loose();

export const previewReply = z.object({
  steps: z.array(step).describe('In checklist order'),
  forecast: z.object({
    seconds: z.number(),
    finish: instant,
    criticalPath: names,
    guesses: count.describe('Steps with no history to time them by'),
  }),
  offers: z.array(z.object({ why: z.enum(['possibly-stale', 'fails-daily']), step })),
  cycles: z.array(z.looseObject({ workflows: names })),
  blindSpots: z.array(z.looseObject({ workflow: z.string(), reason: z.string() })),
  sharedTables: names.describe('Tables with too many writers to make edges'),
  unknownSlots: count,
  lacks: names.describe('What a source that is a partial copy does not hold'),
  fresh,
});

export const choicesReply = z.object({
  choices: z.array(
    z.looseObject({ key: z.string(), name: z.string(), place: z.string().optional() }),
  ),
});

export const logReply = z.object({
  entries: z.array(
    z.looseObject({
      kind: z.string(),
      at: epoch,
      by: z.string().nullable(),
      revision: z.int(),
      stepIds: names.describe('The first few'),
      count,
    }),
  ),
});

export const stepReply = z.looseObject({
  step: z.looseObject({ id: z.string(), workflowCode: z.string(), slot: epoch.nullable() }),
  link: z.string().nullable().describe('Into the scheduler'),
  dates: z.looseObject({}).nullable().describe('What its time parameters will come to'),
  hazards: z.array(z.looseObject({ kind: z.string() })),
});

export const madePlanReply = z.object({ id: z.string() });

const revision = z.int().describe('Give it as `seen` with a command');
const stepName = step.pick({ id: true, workflow: true, project: true, slot: true, action: true });

export const planReply = z.object({
  id: z.string(),
  revision,
  tally: z.record(z.string(), count),
  lanes: count,
  fresh,
  outcome: z.string(),
  execution: z.enum(['idle', 'paused', 'running']),
  additions: count.nullable().describe('Bad runs that were found after the plan was made'),
  steps: z.array(
    stepName.extend({
      ...step.pick({ workflowCode: true, reason: true, after: true }).shape,
      phase: z.string(),
      verdict: z.string().nullable().describe('What the scheduler shows of it now'),
      confirmedBy: z.string().nullable(),
      launch: z
        .object({ state: z.string(), at: instant, message: z.string().nullable() })
        .nullable(),
      attention: z.string().nullable().describe('Why it waits for a person'),
    }),
  ),
});

const startable = stepName.extend({
  businessDate: z.string().nullable(),
  ready: z.boolean().describe('No step before it is open'),
  cautions: names,
});

export const runPreviewReply = z.object({
  revision,
  lanes: count,
  cap: count.describe('How many started runs may use one data source at once'),
  paused: z.boolean(),
  steps: z.array(startable),
  cautioned: z.array(startable).describe('These start only if also named in `despite`'),
  leftOut: z.array(startable.extend({ why: z.string() })),
  hidden: count.describe('Steps in projects that the caller may not read'),
  dataSources: names,
});

export const commandReply = z.object({
  revision,
  conflicts: z
    .array(z.object({ stepId: z.string(), by: z.string() }))
    .describe('Steps left alone, because someone else changed them after `seen`'),
});
