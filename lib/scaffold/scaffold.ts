import path from 'node:path/posix';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { loadSqlParser } from '../lineage/analyse';
import { groupBy } from '../model/collections';
import { depthsOf, withoutImplied } from './dag';
import type { FolderContents } from './folder';
import { linkScripts } from './links';
import { splitScript, type SplitScript } from './statements';
import { shownName, TableReader, type TableUses } from './tables';
import type { Finding, ReadingOptions, Scaffold, SqlTask } from './types';

/** DolphinScheduler 2.0 keeps 200 characters of a task's name, and its import adds 25. */
const MAX_PATH = 175;

/** macOS spells accents apart from their letters, and Windows shrugs at the case of `.SQL`. */
function idOf(file: string): string {
  return file.normalize().replace(/\.\w+$/, (extension) => extension.toLowerCase());
}

/** The shortest of the file's name, its path, and its path with the extension that is its alone. */
function namesOf(ids: string[]): Map<string, string> {
  const stem = (id: string): string => id.replace(/\.\w+$/, '');
  const names = new Map(ids.map((id) => [id, id]));
  for (const spell of [stem, (id: string) => path.basename(stem(id))]) {
    for (const [only, other] of groupBy(ids, (id) => spell(id).toLowerCase()).values()) {
      if (other === undefined) names.set(only!, spell(only!));
    }
  }
  return names;
}

function nameFindings(files: string[]): Finding[] {
  const twins = [...groupBy(files, idOf).values()].filter((group) => group.length > 1);
  const long = files.filter((file) => file.length > MAX_PATH);
  return [
    ...twins.map((group): Finding => ({ kind: 'same-name', files: group, detail: '' })),
    ...long.map((file): Finding => ({ kind: 'long-name', files: [file], detail: `${MAX_PATH}` })),
  ];
}

function tableFindings({ path: file, findings, ...tables }: TableUses): Finding[] {
  const isIdle = findings.length === 0 && Object.values(tables).every((list) => list.length === 0);
  return isIdle ? [{ kind: 'no-tables', files: [file], detail: '' }] : findings;
}

/** One task for each script, and the order among them. It yields, so that a server keeps answering. */
export async function scaffoldOf(
  contents: FolderContents,
  options: ReadingOptions,
): Promise<Scaffold> {
  const refusals = [...contents.findings, ...nameFindings(contents.files.map((it) => it.path))];
  if (refusals.length > 0)
    return { tasks: [], findings: refusals, inputs: [], unsetParameters: [] };

  await loadSqlParser();
  const reader = new TableReader(options);
  const splits = new Map<string, SplitScript>();
  for (const file of contents.files.toSorted((a, b) => (idOf(a.path) < idOf(b.path) ? -1 : 1))) {
    const split = splitScript(file, options.engine);
    splits.set(file.path, split);
    if (split.statements.length > 0) reader.add(file, split.statements);
    await nextTurn();
  }

  const scripts = reader.uses();
  const links = linkScripts(scripts);
  const parents = withoutImplied(links.parents);
  const depths = depthsOf(parents);
  const names = namesOf(scripts.map((script) => idOf(script.path)));
  const tasks = scripts.map(({ path: file, reads, writes, views, creates }): SqlTask => ({
    id: idOf(file),
    path: file,
    name: names.get(idOf(file))!,
    statements: splits.get(file)!.statements,
    reads: [...new Set(reads.map(shownName))].sort(),
    writes: [...new Set([...writes, ...views, ...creates].map(shownName))].sort(),
    after: parents.get(file)!.map(idOf).sort(),
    depth: depths.get(file)!,
  }));

  const findings = [
    ...links.findings,
    ...scripts.flatMap(tableFindings),
    ...[...splits.values()].flatMap((split) => split.findings),
  ];
  if (tasks.length === 0) findings.push({ kind: 'no-scripts', files: [], detail: '' });
  const used = new Set([...splits.values()].flatMap((split) => split.parameters));
  const isUnset = (name: string): boolean =>
    !name.startsWith('system.') && !Object.hasOwn(options.parameters, name);
  return {
    tasks,
    findings: [...new Map(findings.map((it) => [JSON.stringify(it), it])).values()],
    inputs: links.inputs,
    unsetParameters: [...used].filter(isUnset).sort(),
  };
}
