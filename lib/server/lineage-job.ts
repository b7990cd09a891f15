import { createHash } from 'node:crypto';
import { ANALYSER_VERSION, analyseTask } from '../lineage/analyse';
import { parametersUsed } from '../lineage/scheduler-parameters';
import type { Analysis, AnalysisContext, Script } from '../lineage/types';
import type { Parameters } from '../model/catalog';
import type { ScriptsFolder } from './lineage-folder';
import { log } from './log';

/** One task's scripts, to be read. */
export interface Job {
  scripts: Script[];
  parameters: Parameters;
}

export interface Result {
  analysis: Analysis;
  /** Each file that was asked for, with the hash of its text; null if it was not found. */
  files: [string, string | null][];
}

export type Aliases = AnalysisContext['aliases'];

const NONE: never[] = [];

function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url');
}

/** Equal for two jobs that have the same result, given the same files. */
export function keyOf({ scripts, parameters }: Job, aliases: Aliases): string {
  const text = JSON.stringify(scripts);
  const used = scripts.some((script) => script.file)
    ? parameters
    : parametersUsed([text], parameters);
  return hashOf(JSON.stringify([ANALYSER_VERSION, aliases, used]) + text);
}

/** The result as JSON, in which short names do not keep whole scripts in memory. */
export function readJob(
  { scripts, parameters }: Job,
  folder: ScriptsFolder,
  aliases: Aliases,
): string {
  const texts = new Map<string, string | null>();
  const readFile = (path: string): string | null => {
    if (!texts.has(path)) texts.set(path, folder.read(path));
    return texts.get(path) ?? null;
  };
  const context = { parameters, aliases, readFile };
  let analysis: Analysis;
  try {
    analysis = analyseTask(scripts, context);
  } catch (error) {
    // One script must not cost the lineage of all the others.
    log.error({ err: error }, 'Reading a script failed');
    analysis = {
      ...analyseTask([], context),
      unread: [{ reason: 'unparsed', detail: scripts[0]?.taskType ?? '' }],
    };
  }
  const files = [...texts].map(([path, text]) => [path, text && hashOf(text)]);
  return JSON.stringify({ analysis, files });
}

export function parseResult(json: string): Result {
  const { analysis, files } = JSON.parse(json) as Result;
  // Most lists are empty, and there may be a hundred thousand results.
  for (const list of ['reads', 'writes', 'unread'] as const)
    if (analysis[list].length === 0) analysis[list] = NONE;
  return { analysis, files: files.length > 0 ? files : NONE };
}

/** The files that it rests on are as they were. */
export function isCurrent({ files }: Result, folder: ScriptsFolder): boolean {
  return files.every(([path, hash]) => {
    const text = folder.read(path);
    return (text && hashOf(text)) === hash;
  });
}
