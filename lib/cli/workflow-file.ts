import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { readFolder } from '../scaffold/folder';
import {
  DATA_SOURCE_TYPES,
  DEFAULT_TYPE,
} from '../sources/dolphinscheduler/definitions/data-source-types';
import { importFile, isImportFileOf } from '../sources/dolphinscheduler/definitions/import-file';
import type { DataSourceRef } from '../sources/dolphinscheduler/definitions/sql-task';
import type { WorkflowFlags } from './workflow';
import { checkedScaffold, say, sayList, workflowName } from './workflow-report';

function dataSourceIn({
  dataSource = '0',
  type: given = DEFAULT_TYPE,
}: WorkflowFlags): DataSourceRef {
  const type = DATA_SOURCE_TYPES.find((known) => known === given.toUpperCase());
  if (!type) throw new Error(`--type must be one of ${DATA_SOURCE_TYPES.join(', ')}.`);
  if (!/^\d{1,9}$/.test(dataSource))
    throw new Error('For a file, --data-source must be an id. Only --apply can look up a name.');
  return { id: Number(dataSource), type };
}

function save(file: string, text: string, mayReplace: (present: string) => boolean): void {
  let isFree: boolean;
  try {
    isFree = !existsSync(file) || mayReplace(readFileSync(file, 'utf8'));
    if (isFree) writeFileSync(file, text);
  } catch (error) {
    throw new Error(`Cannot write ${file} (${(error as NodeJS.ErrnoException).code}).`);
  }
  if (!isFree) throw new Error(`${file} holds something else. Choose another --out, or --force.`);
}

export async function writeImportFile(folder: string, flags: WorkflowFlags): Promise<void> {
  if (flags.project) throw new Error('--project goes with --apply or --diff.');
  const name = workflowName(folder, flags);
  const dataSource = dataSourceIn(flags);
  const { param: parameters = {}, database, force = false } = flags;
  const { tasks: scripts } = await checkedScaffold(
    await readFolder(folder, flags.exclude),
    { engine: dataSource.type.toLowerCase(), database, parameters },
    flags,
  );
  const file = flags.out ?? `${name.replace(/[\\/:*?"<>|]/g, '_')}.workflow.json`;
  const text = await importFile(name, { scripts, dataSource, parameters, force });
  save(file, text, (present) => force || isImportFileOf(name, present));

  say(`\nWrote ${file}, for Import Workflow in DolphinScheduler 2.0 to 3.4.0.`);
  say('Later releases have no import: use --apply.');
  const needs = [
    dataSource.id === 0 &&
      'A data source, without which no task can run. Pass --data-source ID, or import the file and then run --apply --project NAME --data-source NAME.',
    !flags.type && `The data source's --type, unless it is ${DEFAULT_TYPE}.`,
    'A schedule. The workflow is imported offline.',
  ];
  sayList(
    'Still needed:',
    needs.filter((need) => need !== false),
  );
}
