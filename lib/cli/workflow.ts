import { setFlagsFromString } from 'node:v8';
import { Command, InvalidArgumentError, Option } from 'commander';
import type { Parameters } from '../model/catalog';

export interface WorkflowFlags {
  name?: string;
  out?: string;
  type?: string;
  dataSource?: string;
  database?: string;
  param?: Parameters;
  exclude?: string[];
  acceptUnread?: boolean;
  apply?: boolean;
  diff?: boolean;
  project?: string;
  force?: boolean;
}

function withParameter(given: string, earlier: Parameters = {}): Parameters {
  const [, name, value = ''] = /^([^=\s]+)=([^]*)$/.exec(given) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  return { ...earlier, [name]: value };
}

export function workflowCommand(): Command {
  const fileOnly = (flags: string, description: string): Option =>
    new Option(flags, description).conflicts(['apply', 'diff']);
  return new Command('workflow')
    .description('turn a folder of SQL scripts into a DolphinScheduler workflow')
    .argument('<folder>', 'its .sql and .hql files become one task each')
    .option('--name <name>', "the workflow's name (the folder's)")
    .addOption(fileOnly('--out <file>', 'the file to write (NAME.workflow.json)'))
    .addOption(fileOnly('--type <type>', "the data source's type, such as POSTGRESQL (HIVE)"))
    .option('--data-source <id or name>', 'where the SQL runs; for a file, its id')
    .option('--database <name>', 'the database or schema of tables that are named without one')
    .option('--param <name=value>', 'a workflow parameter; may be repeated', withParameter)
    .option(
      '--exclude <pattern>',
      'files to leave out, as in .gitignore; may be repeated',
      (pattern: string, earlier: string[] = []) => [...earlier, pattern],
    )
    .option('--accept-unread', 'go on although some scripts could not be read in full')
    .option('--apply', 'show the difference, then create or update the workflow through the API')
    .option('--diff', 'show the difference, and change nothing')
    .option('--project <name>', 'the project, for --apply and --diff')
    .option('--force', 'replace an unrelated file, or SQL, edges and values set in the scheduler')
    .addHelpText(
      'after',
      '\n--apply and --diff need RERUNWAY_SOURCE_API and RERUNWAY_SOURCE_TOKEN in the environment.',
    )
    .action(async (folder: string, flags: WorkflowFlags) => {
      // Optimising the SQL parser's WebAssembly costs more than one folder can pay back.
      setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
      if (flags.apply || flags.diff) await (await import('./workflow-apply')).apply(folder, flags);
      else await (await import('./workflow-file')).writeImportFile(folder, flags);
    });
}
