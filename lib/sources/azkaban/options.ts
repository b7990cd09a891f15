import { z } from 'zod';
import type { Parameters } from '../../model/catalog';

const disabledJob = z.union([
  z.string(),
  z.object({
    id: z.string(),
    get children() {
      return z.array(disabledJob);
    },
  }),
]);

export type DisabledJob = z.infer<typeof disabledJob>;

export const textValues = z.record(z.string(), z.coerce.string());

/** The `executionOptions` of a schedule or an execution. */
export const optionsSchema = z.object({
  flowParameters: textValues.nullish().transform((it) => it ?? {}),
  disabled: z
    .array(disabledJob)
    .nullish()
    .transform((it) => it ?? []),
  concurrentOption: z.string().nullish(),
  pipelineLevel: z.number().nullish(),
  failureAction: z.string().nullish(),
  notifyOnFirstFailure: z.boolean().nullish(),
  notifyOnLastFailure: z.boolean().nullish(),
  failureEmailsOverride: z.boolean().nullish(),
  successEmailsOverride: z.boolean().nullish(),
  failureEmails: z.array(z.string()).nullish(),
  successEmails: z.array(z.string()).nullish(),
});

export type Options = z.infer<typeof optionsSchema>;

export const NO_OPTIONS: Options = { flowParameters: {}, disabled: [] };

/** Azkaban records no slot and has no idempotency key, so our executions carry them as parameters. */
export const LABELS = {
  order: 'rerunway.order',
  /** Epoch milliseconds. */
  slot: 'rerunway.slot',
  /** The id of the execution that this one repeats or continues. */
  follows: 'rerunway.follows',
} as const;

/** Azkaban drops these unless an administrator submits them, and they decide nothing about the work. */
const PLACEMENT = ['useExecutor', 'flowPriority'];

export function without(parameters: Parameters, names: (string | undefined)[]): Parameters {
  return Object.fromEntries(Object.entries(parameters).filter(([name]) => !names.includes(name)));
}

/** The parameters that tell the jobs what to do. */
export function workParameters({ flowParameters }: Options, dateName?: string): Parameters {
  return without(flowParameters, [...Object.values(LABELS), ...PLACEMENT, dateName]);
}

/** `path` leads through embedded flows to a job. Disabling a flow disables all that it holds. */
export function isDisabled(disabled: DisabledJob[], [id, ...rest]: string[]): boolean {
  return disabled.some((it) =>
    typeof it === 'string' ? it === id : it.id === id && isDisabled(it.children, rest),
  );
}

/** The list that disables exactly these jobs. */
export function disabling(paths: string[][]): DisabledJob[] {
  return [...new Set(paths.map(([id]) => id!))].map((id) => {
    const inner = paths.filter((it) => it[0] === id && it.length > 1).map((it) => it.slice(1));
    return inner.length === 0 ? id : { id, children: disabling(inner) };
  });
}

/** Whether Azkaban refuses to start it while the flow runs, as it does unless told otherwise. */
export function runsAlone({ concurrentOption }: Options): boolean {
  return (concurrentOption ?? 'skip') === 'skip';
}

const FAILURE_ACTIONS: Record<string, string> = {
  CANCEL_ALL: 'cancelImmediately',
  FINISH_ALL_POSSIBLE: 'finishPossible',
};

/** The same options as `executeFlow` takes them. It inherits none from the schedule. */
export function formOf(options: Options): Record<string, string> {
  const fields = {
    disabled: JSON.stringify(options.disabled),
    concurrentOption: options.concurrentOption ?? 'skip',
    pipelineLevel: options.pipelineLevel,
    failureAction: FAILURE_ACTIONS[options.failureAction ?? ''] ?? 'finishCurrent',
    notifyFailureFirst: options.notifyOnFirstFailure,
    notifyFailureLast: options.notifyOnLastFailure,
    failureEmailsOverride: options.failureEmailsOverride,
    successEmailsOverride: options.successEmailsOverride,
    failureEmails: options.failureEmails?.join(),
    successEmails: options.successEmails?.join(),
  };
  const overrides = Object.entries(options.flowParameters).map(
    ([name, value]) => [`flowOverride[${name}]`, value] as const,
  );
  return Object.fromEntries(
    [...Object.entries(fields), ...overrides].flatMap(([name, value]) =>
      value === null || value === undefined ? [] : [[name, String(value)]],
    ),
  );
}
