import { structuredPatch } from 'diff';
import { maskCredentials } from '../../../lineage/mask';
import { parentsIn, valuesOf, type Definition, type TaskJson } from './definition';
import { dataSourceOf, scriptOf, stampOf } from './sql-task';

/** Beyond this many changed lines, a script counts as rewritten. */
const MAX_EDITS = 400;

function sqlChanges(before: TaskJson, after: TaskJson): string[] {
  const [old, fresh] = [scriptOf(before.taskParams), scriptOf(after.taskParams)];
  if (old === fresh) return [];
  // Masked whole, since a secret may be on the line after its name.
  const [from, to] = [maskCredentials(old), maskCredentials(fresh)];
  if (from === to) return ['(a value that is hidden here)'];
  const patch = structuredPatch('', '', from, to, '', '', { context: 1, maxEditLength: MAX_EDITS });
  return patch?.hunks.flatMap(({ lines }) => lines) ?? ['(rewritten)'];
}

function taskChanges(before: TaskJson, after: TaskJson): string[] {
  const [from, to] = [stampOf(before)?.file, stampOf(after)?.file];
  const sql = sqlChanges(before, after);
  const changes = [
    from !== to && (from ? `moved from ${from} to ${to}` : `now follows ${to}`),
    dataSourceOf(before).id !== dataSourceOf(after).id && 'data source',
    sql.length > 0 && 'SQL',
  ].filter(Boolean);
  if (changes.length === 0) return [];
  return [`~ task ${after.name}: ${changes.join(', ')}`, ...sql.map((line) => `    ${line}`)];
}

function edgesIn(definition: Definition): Map<string, string> {
  const names = new Map(definition.tasks.map(({ code, name }) => [String(code), name]));
  return new Map(
    [...parentsIn(definition)].flatMap(([code, parents]) =>
      parents.map((it) => [`${it} ${code}`, `${names.get(it)} → ${names.get(code)}`] as const),
    ),
  );
}

function onlyIn<K, V>(these: Map<K, V>, those: Map<K, V>): V[] {
  return [...these].flatMap(([key, value]) => (those.has(key) ? [] : [value]));
}

/** What saving `next` would do, a line each. Credentials and parameters' values are not shown. */
export function differenceOf(current: Definition, next: Definition): string[] {
  const byCode = ({ tasks }: Definition): Map<number, TaskJson> =>
    new Map(tasks.map((task) => [task.code, task]));
  const [before, after] = [byCode(current), byCode(next)];
  const [oldEdges, newEdges] = [edgesIn(current), edgesIn(next)];
  const oldValues = valuesOf(current.globalParams);
  return [
    ...onlyIn(after, before).map(({ name }) => `+ task ${name}`),
    ...onlyIn(before, after).map(({ name }) => `- task ${name}`),
    ...next.tasks.flatMap((task) => taskChanges(before.get(task.code) ?? task, task)),
    ...onlyIn(newEdges, oldEdges).map((edge) => `+ edge ${edge}`),
    ...onlyIn(oldEdges, newEdges).map((edge) => `- edge ${edge}`),
    ...Object.entries(valuesOf(next.globalParams))
      .filter(([name, value]) => oldValues[name] !== value)
      .map(([name]) => `${Object.hasOwn(oldValues, name) ? '~' : '+'} parameter ${name}`),
  ];
}
