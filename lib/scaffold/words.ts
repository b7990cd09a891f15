import type { Finding, Scaffold } from './types';

/** The values for the message `summary`, which the command and the page share. */
export function summaryValues({
  tasks,
  inputs,
}: Scaffold): Record<'tasks' | 'edges' | 'roots' | 'depth' | 'inputs', number> {
  return {
    tasks: tasks.length,
    edges: tasks.reduce((sum, { after }) => sum + after.length, 0),
    roots: tasks.filter(({ after }) => after.length === 0).length,
    depth: Math.max(0, ...tasks.map(({ depth }) => depth)),
    inputs: inputs.length,
  };
}

/** The values for the message `findings.<kind>`. */
export function findingValues({
  kind,
  files,
  detail,
}: Finding): Record<'file' | 'other' | 'files' | 'detail', string> {
  const [file = '', other = ''] = files;
  return { file, other, files: files.join(kind === 'cycle' ? ' → ' : ', '), detail };
}
