import { z } from 'zod';
import { byFrequency } from '../model/collections';
import { MINUTE } from '../model/time';
import { readFolder } from '../scaffold/folder';
import { checkedEnvironment, webAddress } from '../server/checked';
import { DsApi, DsApiError } from '../sources/dolphinscheduler/api/client';
import { formOf, type Definition } from '../sources/dolphinscheduler/definitions/definition';
import { differenceOf } from '../sources/dolphinscheduler/definitions/difference';
import { serialCodes } from '../sources/dolphinscheduler/definitions/import-file';
import {
  differs,
  emptyDefinition,
  merge,
  mergedParameters,
} from '../sources/dolphinscheduler/definitions/merge';
import { Project } from '../sources/dolphinscheduler/definitions/project';
import { dataSourceOf, type DataSourceRef } from '../sources/dolphinscheduler/definitions/sql-task';
import { updateWorkflow } from '../sources/dolphinscheduler/definitions/update';
import type { WorkflowFlags } from './workflow';
import { checkedScaffold, say, sayList, workflowName } from './workflow-report';

/** Saving a thousand tasks keeps the server busy for a while. */
const TIMEOUT = 5 * MINUTE;
const DEFAULT_FORM_LIMIT = 5_000_000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const environmentSchema = z.object({
  RERUNWAY_SOURCE_API: webAddress('http://host:12345/dolphinscheduler'),
  RERUNWAY_SOURCE_TOKEN: z.string({
    error: "must hold a token from DolphinScheduler's Security page",
  }),
});

/** The one that most of its SQL tasks have. */
function usualDataSource({ tasks }: Definition): DataSourceRef | undefined {
  const used = tasks.filter(({ taskType }) => taskType === 'SQL').map(dataSourceOf);
  const [commonest] = byFrequency(used.map(({ id }) => id).filter(Boolean));
  return used.find(({ id }) => id === commonest);
}

/** Ctrl-C, a cancelled job or a closed terminal only asks the work to wind up. */
async function uninterrupted(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  const interrupt = (): void => {
    controller.abort(new Error('Interrupted before anything was saved.'));
    say('Stopping as soon as all that was online is online again.');
  };
  const ignore = (): void => {};
  for (const signal of SIGNALS) process.on(signal, interrupt);
  // Ctrl-C also ends whatever the output is piped to.
  process.stdout.on('error', ignore);
  try {
    await work(controller.signal);
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}

function explained(error: unknown, definition: Definition): unknown {
  if (!(error instanceof DsApiError)) return error;
  const bytes = new URLSearchParams(formOf(definition) as Record<string, string>).toString().length;
  const hints = [
    error.problem.kind === 'no-reply' && 'It may have been saved all the same: --diff will tell.',
    bytes > DEFAULT_FORM_LIMIT &&
      `The request has ${bytes} bytes, and the API server takes ${DEFAULT_FORM_LIMIT} unless its server.jetty.max-http-form-post-size is raised.`,
  ];
  return new Error(['Saving failed.', error.message, ...hints.filter(Boolean)].join(' '));
}

export async function apply(folder: string, flags: WorkflowFlags): Promise<void> {
  const env = checkedEnvironment(environmentSchema, process.env);
  const name = workflowName(folder, flags);
  const contents = await readFolder(folder, flags.exclude);
  const api = new DsApi(env.RERUNWAY_SOURCE_API, { token: env.RERUNWAY_SOURCE_TOKEN }, TIMEOUT);
  const project = await Project.open(api, flags.project);
  const stored = await project.find(name);
  const current = stored?.definition ?? emptyDefinition(name);
  const dataSource =
    (flags.dataSource ? undefined : usualDataSource(current)) ??
    (await project.dataSource(flags.dataSource));

  const given = { parameters: flags.param ?? {}, force: flags.force ?? false };
  const reading = {
    engine: dataSource.type.toLowerCase(),
    database: flags.database,
    parameters: mergedParameters(current, given),
  };
  const { tasks: scripts } = await checkedScaffold(contents, reading, flags);
  const { definition, kept, conflicts } = await merge(
    current,
    { ...given, scripts, dataSource },
    flags.diff ? serialCodes : (count) => project.newCodes(count),
  );

  const title = `${stored ? 'Changes to' : 'A new workflow,'} ${current.name} in ${flags.project}:`;
  const isChanged = differs(current, definition);
  const lines = differenceOf(current, definition);
  sayList(title, isChanged && lines.length === 0 ? ["~ the stamps in tasks' descriptions"] : lines);
  sayList('Kept as it is in DolphinScheduler:', kept);
  sayList('Conflicts:', conflicts);
  if (conflicts.length > 0) throw new Error('\nNothing was changed.');
  if (!isChanged) return say(`\n${current.name} is up to date.`);
  if (flags.diff) return say('\nNothing was changed. --apply saves this.');

  say('');
  try {
    if (!stored) await project.create(definition);
    else
      await uninterrupted((signal) => updateWorkflow(project, stored, definition, { say, signal }));
  } catch (error) {
    throw explained(error, definition);
  }
  say(stored ? `Updated ${current.name}.` : `Created ${name}. It is offline, with no schedule.`);
}
